"""Text or a logo as a height map whose contour, at the lowest threshold, is its true outline.

The heights follow the distance to the outline. Close to it, that is measured on the picture's own pixels, so the shape
is sharp at every size. Further away it is smooth, and is measured once on a small grid.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Integers, cropped, resized, smoothstep, strips
from metaballs_cli.engine.distance import signed_distance, smooth_distance, with_hairlines_kept
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.model import Scene

DEFAULT_PLACE = (0.12, 0.2, 0.76, 0.6)  # of the stage
PULL = 0.085  # how far the field reaches beyond the outline, in shorter sides
SMALL_GRID_SIDE = 360  # its shorter side, whatever the picture's size
LONGEST_SMALL_GRID_SIDE = 2048
SMALL_GRID_STEP = 4  # its sides are multiples of this, so that 854x480 is laid out as 16:9 is
NEAR = 3  # pixels from the outline

PEAK = 250
LEVEL_MARGIN = 5  # the outline's level keeps this far from 0 and from the peak
STROKE_MIDDLE = 0.4  # of the greatest depth: balls gather at least that far inside
DEPTH_QUANTILE = 0.9  # of the ink: about the middle of an ordinary stroke
RISE_OF_DEPTH = 0.21  # the field rises over this share of that depth...
RISE_OF_REACH = 0.25  # ...but over no more than this share of the reach
FINE_PRINT_DEPTH = 2.2  # pixels; shallower strokes have no room for bands, and are all of the innermost colour
FINE_PRINT_RISE = 0.15  # pixels
SKIRT = 0.5  # of the outline's level
LARGEST_EXPONENT = 50  # keeps the logistic curve from overflowing
MISJUDGED = 0.15  # of a pixel's coverage


class Details(NamedTuple):
    """Pixels where strokes or gaps are too thin for the field's slope to say how much of them is inked."""

    x: Integers
    y: Integers
    inked: Floats  # the true share
    levels: Floats  # that the shape alone gives them
    leeway: float  # levels by which the buffer may differ from that, before a ball is taken to have moved the outline
    is_fine_print: bool  # the ink passes every threshold, and not only the lowest


class Relief(NamedTuple):
    """The shape on one grid."""

    box: Box
    levels: Floats
    details: Details


def _place(scene: Scene) -> tuple[Floats, Floats]:
    """The corner and the size of the box that the artwork fits in, as shares of the picture."""
    corner, size = np.reshape(scene.place or DEFAULT_PLACE, (2, 2))
    if scene.place:
        return corner, size
    stage = Stage.of(scene)
    return stage.to_picture(corner), stage.shares * size


def _small_grid(scene: Scene) -> Floats:
    """A size that depends only on the picture's shape."""
    grid = np.array(scene.sides) * min(SMALL_GRID_SIDE, LONGEST_SMALL_GRID_SIDE / max(scene.sides))
    steps: Floats = np.maximum(np.rint(grid / SMALL_GRID_STEP), 1)
    return steps * SMALL_GRID_STEP


def _heights(distance: Floats, *, edge: float, rise: float, reach: float) -> Floats:
    """Levels that pass `edge` at the outline, and are 0 from `reach` outside it."""
    exponent = (distance * (-1 / rise)).clip(-LARGEST_EXPONENT, LARGEST_EXPONENT)
    logistic = PEAK / (1 + np.exp(exponent) * (PEAK / edge - 1))
    nearness = (1 + distance * (1 / reach)).clip(0, 1)
    body = logistic * smoothstep(0, 0.5, nearness)
    skirt = edge * SKIRT * nearness * nearness  # long and low, it makes passing balls reach out before they touch
    heights: Floats = np.maximum(body, skirt)
    return heights


def _misjudged(distance: Floats, coverage: Floats) -> tuple[Integers, Integers]:
    """The rows and columns where the slope of `distance` would give the wrong coverage."""
    rows, columns = np.nonzero(np.abs(distance[1:-1, 1:-1]) < 1)
    down = distance[rows + 2, columns + 1] - distance[rows, columns + 1]
    across = distance[rows + 1, columns + 2] - distance[rows + 1, columns]
    rows += 1
    columns += 1
    slope = np.hypot(across, down) / 2 + 1e-6
    judged = (0.5 + distance[rows, columns] / slope).clip(0, 1)
    wrong = np.abs(judged - coverage[rows, columns]) > MISJUDGED
    return rows[wrong], columns[wrong]


class Shape:
    def __init__(self, scene: Scene) -> None:
        from metaballs_cli.scene.artwork import artwork_of

        corner, room = _place(scene)
        room_width, room_height = room * scene.sides
        self._scene = scene
        self._artwork = artwork_of(scene, aspect=room_width / room_height)
        extent = self._artwork.extent
        scale = min(room_width / extent.width, room_height / extent.height)
        self._size = np.array([extent.width, extent.height]) * scale / scene.sides  # in shares of the picture
        self._corner = corner + (room - self._size) / 2
        self.notes = self._artwork.notes
        self._grid = _small_grid(scene)
        self._reach = max(2, round(PULL * min(self._grid)))

    def _ink(self, grid: Floats, margin: int) -> tuple[Box, Floats]:
        """Its coverage in a picture whose size is `grid`, with a margin all round."""
        left, top = np.rint(self._corner * grid).astype(int).tolist()
        right, bottom = np.rint((self._corner + self._size) * grid).astype(int).tolist()
        box = Box(left, top, max(right, left + 1), max(bottom, top + 1))
        coverage = self._artwork.coverage(box.size).astype(np.float32, copy=False)
        return box.grown(margin), with_hairlines_kept(np.pad(coverage, margin))

    @cached_property
    def _far(self) -> tuple[Box, Floats]:
        """The distance to the outline on the small grid."""
        box, coverage = self._ink(self._grid, margin=self._reach + 2)
        return box, smooth_distance(coverage, self._reach)

    def targets(self, count: int) -> list[tuple[float, float]]:
        """Points spread along the middles of the strokes, as shares of the stage."""
        box, distance = self._far
        depth = distance.T
        spots = np.argwhere(depth >= min(depth.max() * STROKE_MIDDLE, depth.max()))
        chosen = spots[((np.arange(count) + 0.5) / count * len(spots)).astype(int)]
        on_stage = Stage.of(self._scene).from_picture((chosen + 0.5 + (box.left, box.top)) / self._grid)
        return [(x, y) for x, y in on_stage.round(4).tolist()]

    def _far_on(self, grid: Floats) -> tuple[Box, Floats]:
        """That distance, resampled and in the pixels of another grid."""
        small, distance = self._far
        across, down = (grid / self._grid).tolist()
        box = Box(
            left=math.ceil(small.left * across),
            top=math.ceil(small.top * down),
            right=math.floor(small.right * across),
            bottom=math.floor(small.bottom * down),
        )
        if not box:
            return Box(), np.zeros((0, 0), np.float32)
        source = (
            max(box.left / across - small.left, 0),
            max(box.top / down - small.top, 0),
            min(box.right / across, small.right) - small.left,
            min(box.bottom / down, small.bottom) - small.top,
        )
        return box, resized(distance * min(across, down), box.size, source)

    def relief(self, scale: float) -> Relief | None:
        """On a grid with `scale` pixels to each of the picture's."""
        grid = np.array(self._scene.size) * scale
        far_box, far = self._far_on(grid)
        if not far_box:
            return None
        reach = self._reach * min(grid / self._grid)
        ink_box, coverage = self._ink(grid, margin=NEAR + 1)
        near = signed_distance(coverage, NEAR)
        box = far_box | ink_box
        distance = cropped(far, far_box, box, outside=-math.ceil(reach)).copy()
        beyond_near = (np.abs(distance[ink_box.within(box)]) - NEAR).clip(min=0)
        distance[ink_box.within(box)] = near + np.sign(near) * beyond_near * (np.abs(near) - (NEAR - 1)).clip(0, 1)

        inside = distance[distance > 0]
        depth = float(np.quantile(inside, DEPTH_QUANTILE)) if inside.size else 0
        is_fine_print = depth < FINE_PRINT_DEPTH
        rise = FINE_PRINT_RISE if is_fine_print else min(depth * RISE_OF_DEPTH, reach * RISE_OF_REACH)
        lowest = min(level.mean for level in bands_of(self._scene).levels)
        edge = min(max(lowest, LEVEL_MARGIN), PEAK - LEVEL_MARGIN)
        levels = np.empty(box.shape, np.float32)
        for rows in strips(box.shape):
            levels[rows] = _heights(distance[rows], edge=edge, rise=rise, reach=max(reach, 1))

        y, x = np.nonzero((near > -1.5) | (coverage > 0)) if is_fine_print else _misjudged(near, coverage)
        details = Details(
            x=x + ink_box.left,
            y=y + ink_box.top,
            inked=coverage[y, x],
            levels=levels[ink_box.within(box)][y, x],
            leeway=edge * min(SKIRT, MISJUDGED / rise),
            is_fine_print=is_fine_print,
        )
        return Relief(box, levels, details)
