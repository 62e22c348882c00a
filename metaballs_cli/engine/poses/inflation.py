"""A pose blown up like a balloon, by solving Poisson's equation inside its outline."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, smoothstep
from metaballs_cli.engine.poses.blur import blurred

PRESSURE = 3  # with 2 a stroke would be half a cylinder, and with 4 a disc would be a hemisphere
TOLERANCE = 1e-3  # of the first residual
NEAREST_WALL = 0.05  # pixels; any nearer would only slow the solver
RIM_WIDTH = 2  # pixels inside the outline, where the slope is measured
CARRYING = (2, 8)  # the spreads of the blurs that carry that slope outward, in pixels
FAINT = 1e-3  # the weight of each wider mean, so that it counts only where the narrower has nothing
SMOOTHING = 1.1  # pixels of blur, which hides the grid
SKIRT_OF_DEPTH = 1.4  # how far outside the outline the pose fades away
SKIRT_OF_REACH = (0.3, 0.55)  # the least and most of that


class Inflation(NamedTuple):
    """Over a pose's box on the small grid, and in its pixels."""

    squared_height: Floats  # it passes smoothly through 0 at the outline
    slope: Floats  # of that, at the nearest part of the outline
    skirt: Floats  # 1 inside, fading to 0 within the box


def _diagonal(distance: Floats) -> Floats:
    """A wall counts for more the nearer it is, which places the outline to a fraction of a pixel."""
    diagonal = np.zeros_like(distance)
    for axis in (0, 1):
        for step in (1, -1):
            beside = np.roll(distance, step, axis)
            crosses = (distance > 0) & (beside <= 0)
            to_wall = np.divide(distance, distance - beside, out=np.ones_like(distance), where=crosses)
            diagonal += 1 / np.maximum(to_wall, NEAREST_WALL)
    return diagonal


def _solved(distance: Floats) -> Floats:
    """laplacian(u) = -PRESSURE where `distance` is above 0, and u = 0 elsewhere, by conjugate gradients."""
    places = np.flatnonzero(distance > 0)
    count = len(places)
    numbers = np.full(distance.size, count)  # every place outside is one last entry, which stays 0
    numbers[places] = np.arange(count)
    width = distance.shape[1]
    neighbours = numbers.take(places + np.array([[-1], [1], [-width], [width]]), mode="clip")
    diagonal = _diagonal(distance).take(places)

    heights = np.zeros(count)
    residual = np.full(count, float(PRESSURE))
    padded_direction = np.append(residual / diagonal, 0)
    direction = padded_direction[:-1]
    error = (residual * direction).sum()
    small_enough = error * TOLERANCE**2
    while error > small_enough:
        change = diagonal * direction - padded_direction.take(neighbours).sum(axis=0)
        stride = error / (direction * change).sum()
        heights += stride * direction
        residual -= stride * change
        scaled = residual / diagonal
        last_error = error
        error = (residual * scaled).sum()
        direction *= error / last_error
        direction += scaled
    solved: Floats = np.append(heights, 0).take(numbers).reshape(distance.shape).astype(np.float32)
    return solved


def _rim_slope(inside: Floats, distance: Floats) -> Floats:
    on_rim = (distance > 0) & (distance < RIM_WIDTH)
    rise_and_run = np.stack([inside * on_rim, distance * on_rim])
    sums = rise_and_run.mean(axis=(1, 2), keepdims=True) + np.float32(FAINT**2)
    for spread in reversed(CARRYING):
        sums = blurred(rise_and_run, spread).clip(min=0) + FAINT**0.5 * sums
    slope: Floats = sums[0] / sums[1]
    return slope


def inflation(distance: Floats, *, depth: float, reach: float) -> Inflation:
    """`distance` is to the outline, and is known to `reach` outside it. `depth` is that of an ordinary stroke."""
    inside = _solved(distance)
    slope = _rim_slope(inside, distance)
    outside = distance.clip(max=0)
    least, most = SKIRT_OF_REACH
    skirt_width = min(max(SKIRT_OF_DEPTH * depth, least * reach), most * reach)
    # Between two strokes the distance has a ridge, which a ball passing over them would show.
    away = -blurred(distance + reach, skirt_width / 4) + reach
    skirt = np.exp(-((away.clip(min=0) / skirt_width) ** 3)) * smoothstep(0.95 * reach, 0.6 * reach, away)
    beyond = outside * slope
    softer = blurred(beyond, skirt_width / 4)
    beyond += (softer - beyond) * smoothstep(0, skirt_width / 2, -outside)
    return Inflation(blurred(inside + beyond, SMOOTHING), slope, skirt)
