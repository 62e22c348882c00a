"""The named brushes. Each takes coordinates in which the ball's rim is at distance 1, and gives heights from 0 to 1."""

import math
from collections.abc import Callable

import numpy as np

from metaballs_cli.arrays import Floats, Mask

type Formula = Callable[[Floats, Floats], Floats]

GAUSSIAN_FALL = 4.5  # half of 3 squared: the rim is three standard deviations out
INVERSE_SQUARE_FALL = 9  # half height at a third of the radius
CORNER = 2**0.5  # how far a square's corner is from its middle


def distance(x: Floats, y: Floats, rim: float = 1) -> Floats:
    """From the centre, and at most `rim`."""
    squared = x * x + y * y
    squared.clip(0, rim * rim, out=squared)
    return np.sqrt(squared, out=squared)


def _on_square(x: Floats, y: Floats) -> Mask:
    return (np.abs(x) <= 1) & (np.abs(y) <= 1)


def cubed(values: Floats) -> Floats:
    return values * values * values  # many times as fast as a power


def cone(x: Floats, y: Floats) -> Floats:
    return 1 - distance(x, y)


def cosine(x: Floats, y: Floats) -> Floats:
    heights = distance(x * np.pi, y * np.pi, rim=np.pi)
    np.cos(heights, out=heights)
    heights += 1
    heights *= 0.5
    return heights


def cubic(x: Floats, y: Floats) -> Floats:
    return cubed((1 - x * x - y * y).clip(0, 1))


def gaussian(x: Floats, y: Floats) -> Floats:
    squared = (x * x + y * y).clip(0, 2)  # further out, the exponential would underflow
    at_rim = math.exp(-GAUSSIAN_FALL)
    lowered: Floats = (np.exp(-GAUSSIAN_FALL * squared) - at_rim) / (1 - at_rim)
    return lowered.clip(0, 1)


def inverse_square(x: Floats, y: Floats) -> Floats:
    squared: Floats = (x * x + y * y).clip(0, 1)
    fade = 1 - squared * squared
    return fade * fade / (1 + INVERSE_SQUARE_FALL * squared)


def square_cone(x: Floats, y: Floats) -> Floats:
    return cone(x / CORNER, y / CORNER) * _on_square(x, y)


def square_cosine(x: Floats, y: Floats) -> Floats:
    heights: Floats = np.cos(np.pi * distance(x / CORNER, y / CORNER)).clip(0, 1)
    return heights * _on_square(x, y)
