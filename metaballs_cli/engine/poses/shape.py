"""Text or a logo as a height map whose contour, at the lowest threshold, is its true outline.

The heights follow the distance to the outline. Close to it, that is measured on the picture's own pixels, so the shape
is sharp at every size. Further away it is smooth, and is measured once on a small grid.
"""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Integers, cropped, resized, smoothstep, strips
from metaballs_cli.assets.artwork import Artwork, Extent
from metaballs_cli.engine.poses.blur import BLUR_REACH, blurred
from metaballs_cli.engine.poses.distance import signed_distance, smooth_distance, with_hairlines_kept
from metaballs_cli.engine.poses.inflation import Inflation, inflation
from metaballs_cli.engine.recent import recent
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.model import Scene

PULL = 0.085  # how far the field reaches beyond the outline, in shorter sides
SMALL_GRID_SIDE = 360  # its shorter side, whatever the picture's size
LONGEST_SMALL_GRID_SIDE = 2048
SMALL_GRID_STEP = 4  # its sides are multiples of this, so that 854x480 is laid out as 16:9 is
NEAR = 3  # pixels from the outline

PEAK = 250
LEVEL_MARGIN = 5  # the outline's level keeps this far from 0 and from the peak
ROUNDING = 0.95  # the widest blur that rounds corners, in depths; a wider one would melt the strokes away
DEPTH_QUANTILE = 0.9  # of the ink: about the middle of an ordinary stroke
RISE_OF_DEPTH = 0.21  # the field rises over this share of that depth...
RISE_OF_REACH = 0.25  # ...but over no more than this share of the reach
FINE_PRINT_DEPTH = 2.2  # pixels; shallower strokes have no room for bands, and are all of the innermost colour
FINE_PRINT_RISE = 0.15  # pixels
FINE_PRINT_FRINGE = 1.5  # pixels outside its outline that could be taken for part of an edge
LEAST_SPREAD = 0.5  # pixels; a narrower blur rounds nothing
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
    distance: Floats  # to the outline, in pixels, and positive inside
    depth: float  # that distance in the middle of an ordinary stroke
    profile: Callable[[Floats], Floats]  # the levels at any distances


def small_grid(scene: Scene) -> Floats:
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


def regridded(values: Floats, box: Box, zoom: Floats, *, overshoots: bool = True) -> tuple[Box, Floats]:
    """`values` over `box`, resampled onto a grid with `zoom` pixels to each of theirs, across and down."""
    across, down = zoom.tolist()
    covered = Box(
        left=math.ceil(box.left * across),
        top=math.ceil(box.top * down),
        right=math.floor(box.right * across),
        bottom=math.floor(box.bottom * down),
    )
    if not covered:
        return Box(), np.zeros((0, 0), np.float32)
    source = (
        max(covered.left / across - box.left, 0),
        max(covered.top / down - box.top, 0),
        min(covered.right / across, box.right) - box.left,
        min(covered.bottom / down, box.bottom) - box.top,
    )
    return covered, resized(values, covered.size, source, overshoots=overshoots)


def edge_level(scene: Scene) -> float:
    """The level whose contour is the outline."""
    lowest = min(level.mean for level in bands_of(scene).levels)
    return min(max(lowest, LEVEL_MARGIN), PEAK - LEVEL_MARGIN)


def stroke_depth(distance: Floats) -> float:
    inside = distance[distance > 0]
    return float(np.quantile(inside, DEPTH_QUANTILE)) if inside.size else 0


def _rounded(coverage: Floats, spread: float) -> Floats:
    """Corners as surface tension would leave them. The blur's half-way contour is the new outline."""
    margin = math.ceil(BLUR_REACH * spread)
    smooth = blurred(np.pad(coverage, margin), spread)[margin:-margin, margin:-margin]
    down, across = np.gradient(smooth)
    slope = np.sqrt(down * down + across * across) + 1e-4  # flat areas have none to divide by
    rounded: Floats = (0.5 + (smooth - 0.5) / slope).clip(0, 1)
    return rounded


class Small(NamedTuple):
    """The shape on the small grid."""

    box: Box
    coverage: Floats
    distance: Floats


class Shape:
    """One pose in its place. `rounding` runs from 0 for its true outline to 1."""

    def __init__(self, artwork: Artwork, placed: Extent, scene: Scene) -> None:
        """`placed` is in shorter sides of the picture."""
        self.artwork = artwork
        self._scene = scene
        self._corners = np.reshape(placed, (2, 2)) / scene.sides  # as shares of the picture
        self._grid = small_grid(scene)
        self._reach = max(2, round(PULL * min(self._grid)))
        self.small = recent(self._small, count=2)
        self.inflation = recent(self._inflation, count=2)

    def ink_box(self, grid: Floats) -> Box:
        """Where its ink lies in a picture whose size is `grid`."""
        (left, top), (right, bottom) = np.rint(self._corners * grid).astype(int).tolist()
        return Box(left, top, max(right, left + 1), max(bottom, top + 1))

    def _coverage(self, grid: Floats, margin: int, spread: float) -> tuple[Box, Floats]:
        """With a margin all round, and its corners rounded by a blur of `spread` pixels."""
        box = self.ink_box(grid)
        coverage: Floats = np.pad(self.artwork.coverage(box.size).astype(np.float32, copy=False), margin)
        if spread > LEAST_SPREAD:
            coverage = _rounded(coverage, spread)
        return box.grown(margin), with_hairlines_kept(coverage)

    @cached_property
    def _true_small(self) -> Small:
        box, coverage = self._coverage(self._grid, margin=self._reach + 2, spread=0)
        return Small(box, coverage, smooth_distance(coverage, self._reach))

    def _spread(self, rounding: float) -> float:
        """On the small grid."""
        return rounding * ROUNDING * stroke_depth(self._true_small.distance) if rounding else 0

    def _small(self, rounding: float) -> Small:
        if not rounding:
            return self._true_small
        box, coverage = self._coverage(self._grid, margin=self._reach + 2, spread=self._spread(rounding))
        return Small(box, coverage, smooth_distance(coverage, self._reach))

    def _inflation(self, rounding: float) -> Inflation:
        distance = self.small(rounding).distance
        return inflation(distance, depth=stroke_depth(distance), reach=self._reach)

    @cached_property
    def tallest(self) -> float:
        """How high it stands when inflated, in shorter sides."""
        squared_height = self.inflation(self._scene.round.lowest).squared_height
        return math.sqrt(squared_height.max(initial=0)) / float(min(self._grid))

    def _distance(self, grid: Floats, near: Floats, near_box: Box, rounding: float) -> tuple[Box, Floats]:
        """The small grid's distances, resampled, with `near` in their place close to the outline."""
        small = self.small(rounding)
        zoom = min(grid / self._grid)
        far_box, far = regridded(small.distance * zoom, small.box, grid / self._grid)
        box = far_box | near_box
        distance = cropped(far, far_box, box, outside=-math.ceil(self._reach * zoom)).copy()
        part = distance[near_box.within(box)]
        beyond_near = (np.abs(part) - NEAR).clip(min=0)
        leaves_near = (np.abs(near) - (NEAR - 1)).clip(0, 1)
        part[:] = near + np.sign(near) * beyond_near * leaves_near
        return box, distance

    def relief(self, scale: float, rounding: float) -> Relief:
        """On a grid with `scale` pixels to each of the picture's."""
        grid = np.array(self._scene.size) * scale
        zoom = float(min(grid / self._grid))
        ink_box, coverage = self._coverage(grid, margin=NEAR + 1, spread=self._spread(rounding) * zoom)
        near = signed_distance(coverage, NEAR)
        box, distance = self._distance(grid, near, ink_box, rounding)

        reach = max(self._reach * zoom, 1)
        depth = stroke_depth(distance)
        is_fine_print = depth < FINE_PRINT_DEPTH
        rise = FINE_PRINT_RISE if is_fine_print else min(depth * RISE_OF_DEPTH, reach * RISE_OF_REACH)
        edge = edge_level(self._scene)
        profile = partial(_heights, edge=edge, rise=rise, reach=reach)
        levels = np.empty(box.shape, np.float32)
        for rows in strips(box.shape):
            levels[rows] = profile(distance[rows])

        y: Integers
        x: Integers
        if is_fine_print:
            y, x = np.nonzero((near > -FINE_PRINT_FRINGE) | (coverage > 0))
        else:
            y, x = _misjudged(near, coverage)
        details = Details(
            x=x + ink_box.left,
            y=y + ink_box.top,
            inked=coverage[y, x],
            levels=levels[ink_box.within(box)][y, x],
            leeway=edge * min(SKIRT, MISJUDGED / rise),
            is_fine_print=is_fine_print,
        )
        return Relief(box=box, levels=levels, details=details, distance=distance, depth=depth, profile=profile)
