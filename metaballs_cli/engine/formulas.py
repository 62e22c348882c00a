import math
from collections.abc import Callable

import numpy as np

from metaballs_cli.arrays import Array

Formula = Callable[[Array, Array], Array]


def _distance(x: Array, y: Array, rim: float = 1) -> Array:
    squared: Array = x * x + y * y
    return np.asarray(np.sqrt(squared.clip(0, rim * rim, out=squared), out=squared))


def _on_square(x: Array, y: Array) -> Array:
    return np.asarray((np.abs(x) <= 1) & (np.abs(y) <= 1))


def _cubed(values: Array) -> Array:
    return np.asarray(values * values * values)


def cone(x: Array, y: Array) -> Array:
    return 1 - _distance(x, y)


def cosine(x: Array, y: Array) -> Array:
    heights = _distance(x * np.pi, y * np.pi, np.pi)
    np.cos(heights, out=heights)
    heights += 1
    heights *= 0.5
    return heights


def cubic(x: Array, y: Array) -> Array:
    return _cubed((1 - x * x - y * y).clip(0, 1))


def gaussian(x: Array, y: Array) -> Array:
    rim = math.exp(-4.5)  # the rim is three standard deviations out
    return np.asarray(((np.exp(-4.5 * (x * x + y * y).clip(0, 2)) - rim) / (1 - rim)).clip(0, 1))


def inverse_square(x: Array, y: Array) -> Array:
    squared = (x * x + y * y).clip(0, 1)
    fade = 1 - squared * squared
    return np.asarray(fade * fade / (1 + 9 * squared))


def square_cone(x: Array, y: Array) -> Array:
    return np.asarray((1 - _distance(x / 2**0.5, y / 2**0.5)) * _on_square(x, y))


def square_cosine(x: Array, y: Array) -> Array:
    return np.asarray(np.cos(np.pi * _distance(x / 2**0.5, y / 2**0.5)).clip(0, 1) * _on_square(x, y))


def _tint(x: Array, y: Array, core: float) -> Array:
    """How strongly a ball's colour counts in the mix style.

    Beyond `core` it falls as a power of the distance, so the nearest ball leads however closely they are packed.
    """
    squared = x * x + y * y
    fade = (1 - squared).clip(0, 1)
    return _cubed(fade * fade / (1 + squared * (1 / core**2)))
