"""Text or a logo as a height map whose contour, at the lowest threshold, is its true outline."""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, Box, Size, resized, smoothstep
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.tables import Point

DEFAULT_PLACE = (0.12, 0.2, 0.76, 0.6)  # of the stage
PULL = 0.085  # how far the field reaches beyond the outline, in shorter sides
WORKING_SIDES = (360, 900)  # distances are smooth, so they are found at a moderate size and resampled
LONGEST_WORKING_SIDE = 4096
LAYOUT_SIDE = 360  # balls find their places on a grid with this shorter side, whatever the picture's size
LAYOUT_STEP = 4  # its sides are multiples of this, so that 854x480 is laid out as 16:9 is
PEAK = 250


def _distance_along_rows(coverage: Array, reach: int) -> Array:
    """The distance to the nearest point where the outline crosses a row."""
    before, after = coverage[:, :-1] - 0.5, coverage[:, 1:] - 0.5
    crosses = (before < 0) != (after < 0)
    columns = np.arange(coverage.shape[1], dtype=np.float32)
    crossing = columns[:-1] + before / np.where(crosses, before - after, 1)
    along = np.full(coverage.shape, reach, np.float32)
    along[:, 1:] = columns[1:] - np.maximum.accumulate(np.where(crosses, crossing, -reach), axis=1)
    next_crossing = np.minimum.accumulate(np.where(crosses, crossing, len(columns) + reach)[:, ::-1], axis=1)[:, ::-1]
    np.minimum(along[:, :-1], next_crossing - columns[:-1], out=along[:, :-1])
    along = np.square(along.clip(0, reach))
    nearest = along.copy()
    for rows in range(1, reach):
        np.minimum(nearest[rows:], along[:-rows] + rows * rows, out=nearest[rows:])
        np.minimum(nearest[:-rows], along[rows:] + rows * rows, out=nearest[:-rows])
    return np.asarray(np.sqrt(nearest))


def _softened(values: Array) -> Array:
    padded = np.pad(values, 1, mode="edge")
    across = (padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]) / 4
    return np.asarray((across[:-2] + 2 * across[1:-1] + across[2:]) / 4)


def _signed_distance(coverage: Array, reach: int) -> Array:
    """Pixels to the outline, positive inside."""
    coverage = _softened(coverage)
    distance = np.minimum(_distance_along_rows(coverage, reach), _distance_along_rows(coverage.T.copy(), reach).T)
    exact = smooth = _softened(np.where(coverage >= 0.5, distance, -distance))
    for _ in range(reach // 6):  # away from the outline, lighting would show the pixel grid as streaks
        smooth = _softened(smooth)
    return np.asarray(exact + (smooth - exact) * smoothstep(0.5, 6, distance))


class Outline(NamedTuple):
    """The signed distance to the artwork, over a part of some grid."""

    distance: Array
    corner: Array  # of that part, in the grid's pixels
    reach: int  # the largest distance that is measured


def _outline(mask: Array, scene: Scene, grid: Array) -> Outline:
    """The mask in its place, in a picture whose size is `grid`."""
    place = np.reshape(scene.place or DEFAULT_PLACE, (2, 2))
    if not scene.place:
        corner, size = np.reshape(Stage.of(scene).region, (2, 2))
        place = np.array([corner + size * place[0], size * place[1]])
    fitted = np.array(mask.shape[::-1]) * min(place[1] * grid / mask.shape[::-1])
    width, height = (max(1, round(side)) for side in fitted)
    reach = max(2, round(PULL * min(grid)))
    padding = reach + 2
    corner = (place[0] + place[1] / 2) * grid - np.array([width, height]) / 2 - padding
    return Outline(_signed_distance(np.pad(resized(mask, (width, height)), padding), reach), corner, reach)


def _working_scale(size: Size) -> float:
    shorter = min(max(min(size), WORKING_SIDES[0]), WORKING_SIDES[1])
    return min(shorter / min(size), LONGEST_WORKING_SIDE / max(size))


def _layout_grid(scene: Scene) -> Array:
    """A size that depends only on the picture's shape."""
    grid = np.array(scene.sides) * min(LAYOUT_SIDE, LONGEST_WORKING_SIDE / max(scene.sides))
    return np.asarray(np.maximum(np.rint(grid / LAYOUT_STEP), 1) * LAYOUT_STEP)


class Shape:
    def __init__(self, scene: Scene) -> None:
        from metaballs_cli.scene.artwork import artwork_mask

        self._mask, self._scene = artwork_mask(scene), scene
        self._scale = _working_scale(scene.size)
        self._grid = np.array(scene.size) * self._scale
        self._outline = _outline(self._mask, scene, self._grid)

    def targets(self, count: int) -> list[Point]:
        """Points spread along the middles of the strokes, as shares of the stage."""
        grid = _layout_grid(self._scene)
        outline = self._outline if np.array_equal(grid, self._grid) else _outline(self._mask, self._scene, grid)
        depth = outline.distance.T
        spots = np.argwhere(depth >= min(depth.max() * 0.4, depth.max()))
        chosen = spots[((np.arange(count) + 0.5) / count * len(spots)).astype(int)]
        corner, size = np.reshape(Stage.of(self._scene).region, (2, 2))
        return [(x, y) for x, y in (((chosen + 0.5 + outline.corner) / grid - corner) / size).round(4).tolist()]

    def levels(self, scale: float) -> tuple[Box, Array]:
        """Its heights in levels, on a grid with `scale` pixels to each of the picture's."""
        zoom = scale / self._scale
        measured, corner, reach = self._outline
        rows, columns = measured.shape
        (left, top), (right, bottom) = corner * zoom, (corner + np.array([columns, rows])) * zoom
        box = Box(math.ceil(left), math.ceil(top), math.floor(right), math.floor(bottom))
        if not box:
            return Box(), np.zeros((0, 0), np.float32)
        x0, y0, x1, y1 = ((edge - start) / zoom for edge, start in zip(box, (left, top, left, top), strict=True))
        distance = resized(measured, box.size, (x0, y0, min(x1, columns), min(y1, rows)))
        edge = min(max(min(level.mean for level in bands_of(self._scene).levels), 5), PEAK - 5)
        softness = min(max(float(measured.max()) * 0.21, 0.5), reach * 0.25)
        rising = 1 / (1 + np.exp(np.clip(-distance / softness, -50, 50)) * (PEAK / edge - 1))
        # A long, low skirt makes passing balls reach out before they touch.
        skirt = edge * 0.5 * np.square((1 + distance / reach).clip(0, 1))
        return box, np.maximum(PEAK * rising * smoothstep(-1, -0.5, distance / reach), skirt).astype(np.float32)
