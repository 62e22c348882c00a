"""Text or a logo as a height map whose contour, at the lowest threshold, is its true outline."""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Size, resized, smoothstep
from metaballs_cli.engine.distance import signed_distance
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.model import Scene

DEFAULT_PLACE = (0.12, 0.2, 0.76, 0.6)  # of the stage
PULL = 0.085  # how far the field reaches beyond the outline, in shorter sides
WORKING_SIDES = (360, 900)  # distances are smooth, so they are found at a moderate size and resampled
LONGEST_WORKING_SIDE = 4096
LAYOUT_SIDE = 360  # balls find their places on a grid with this shorter side, whatever the picture's size
LAYOUT_STEP = 4  # its sides are multiples of this, so that 854x480 is laid out as 16:9 is
PEAK = 250
LEVEL_MARGIN = 5  # the outline's level keeps this far from 0 and from the peak
STROKE_MIDDLE = 0.4  # of the greatest depth: balls gather at least that far inside
RISE_OF_DEPTH = 0.21  # the field rises over this share of the greatest depth...
RISE_OF_REACH = 0.25  # ...but over no more than this share of the reach...
LEAST_RISE = 0.5  # ...and no fewer pixels than this
SKIRT = 0.5  # of the outline's level
LARGEST_EXPONENT = 50  # keeps the logistic curve from overflowing


class Outline(NamedTuple):
    """The signed distance to the artwork, over a part of some grid."""

    distance: Floats
    corner: Floats  # of that part, in the grid's pixels
    reach: int  # the largest distance that is measured


def _place(scene: Scene) -> tuple[Floats, Floats]:
    """The corner and the size of the box that the artwork fits in, as shares of the picture."""
    corner, size = np.reshape(scene.place or DEFAULT_PLACE, (2, 2))
    if scene.place:
        return corner, size
    stage = Stage.of(scene)
    return stage.to_picture(corner), stage.shares * size


def _outline(mask: Floats, scene: Scene, grid: Floats) -> Outline:
    """The mask in its place, in a picture whose size is `grid`."""
    corner, room = _place(scene)
    mask_size = np.array(mask.shape[::-1])
    fitted = mask_size * min(room * grid / mask_size)
    size = max(1, round(fitted[0])), max(1, round(fitted[1]))
    reach = max(2, round(PULL * min(grid)))
    padding = reach + 2
    middle = (corner + room / 2) * grid
    distance = signed_distance(np.pad(resized(mask, size), padding), reach)
    return Outline(distance, corner=middle - np.array(size) / 2 - padding, reach=reach)


def _working_scale(size: Size) -> float:
    least, most = WORKING_SIDES
    shorter = min(max(min(size), least), most)
    return min(shorter / min(size), LONGEST_WORKING_SIDE / max(size))


def _layout_grid(scene: Scene) -> Floats:
    """A size that depends only on the picture's shape."""
    grid = np.array(scene.sides) * min(LAYOUT_SIDE, LONGEST_WORKING_SIDE / max(scene.sides))
    steps: Floats = np.maximum(np.rint(grid / LAYOUT_STEP), 1)
    return steps * LAYOUT_STEP


def _heights(distance: Floats, outline: Outline, edge: float) -> Floats:
    """Levels that pass `edge` at the outline."""
    rise = min(max(float(outline.distance.max()) * RISE_OF_DEPTH, LEAST_RISE), outline.reach * RISE_OF_REACH)
    exponent = np.clip(-distance / rise, -LARGEST_EXPONENT, LARGEST_EXPONENT)
    logistic = 1 / (1 + np.exp(exponent) * (PEAK / edge - 1))
    body = PEAK * logistic * smoothstep(-1, -0.5, distance / outline.reach)  # down to 0 where distances end
    # A long, low skirt makes passing balls reach out before they touch.
    skirt = edge * SKIRT * np.square((1 + distance / outline.reach).clip(0, 1))
    heights: Floats = np.maximum(body, skirt).astype(np.float32)
    return heights


class Shape:
    def __init__(self, scene: Scene) -> None:
        from metaballs_cli.scene.artwork import artwork_mask

        self._scene = scene
        self._mask = artwork_mask(scene)
        self._scale = _working_scale(scene.size)
        self._grid = np.array(scene.size) * self._scale
        self._outline = _outline(self._mask, scene, self._grid)

    def targets(self, count: int) -> list[tuple[float, float]]:
        """Points spread along the middles of the strokes, as shares of the stage."""
        grid = _layout_grid(self._scene)
        outline = self._outline if np.array_equal(grid, self._grid) else _outline(self._mask, self._scene, grid)
        depth = outline.distance.T
        spots = np.argwhere(depth >= min(depth.max() * STROKE_MIDDLE, depth.max()))
        chosen = spots[((np.arange(count) + 0.5) / count * len(spots)).astype(int)]
        on_stage = Stage.of(self._scene).from_picture((chosen + 0.5 + outline.corner) / grid)
        return [(x, y) for x, y in on_stage.round(4).tolist()]

    def levels(self, scale: float) -> tuple[Box, Floats]:
        """Its heights in levels, on a grid with `scale` pixels to each of the picture's."""
        zoom = scale / self._scale
        outline = self._outline
        rows, columns = outline.distance.shape
        left, top = outline.corner * zoom
        right, bottom = (outline.corner + np.array([columns, rows])) * zoom
        box = Box(math.ceil(left), math.ceil(top), math.floor(right), math.floor(bottom))
        if not box:
            return Box(), np.zeros((0, 0), np.float32)
        source = (
            (box.left - left) / zoom,
            (box.top - top) / zoom,
            min((box.right - left) / zoom, columns),
            min((box.bottom - top) / zoom, rows),
        )
        lowest = min(level.mean for level in bands_of(self._scene).levels)
        edge = min(max(lowest, LEVEL_MARGIN), PEAK - LEVEL_MARGIN)
        return box, _heights(resized(outline.distance, box.size, source), outline, edge)
