"""Gaussian blurs of a drawing, in linear light, worked out on a coarse grid."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Colors, Floats, Integers, Size, cropped
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import Frame, PaletteFrame
from metaballs_cli.look.imaging import colors_in, filtered, looked_up, planes_of, premultiplied, reduced, straight
from metaballs_cli.look.linear import to_light
from metaballs_cli.look.stages import Layers

REACH = 3.5  # spreads, at which a Gaussian is cut off
CELLS = 108  # along the shorter side
MOST_CELLS = 1024  # along the longer side
SAMPLES = 4  # along a cell's side; a few are enough under a wide blur
BLOCK = 32  # cells that one matrix makes
NARROW = 2.5  # cells of spread, up to which a filter is quicker than matrices
LEAST_SPREAD = 0.3  # cells; a narrower Gaussian could fall between two
LEAST_ALPHA = 1e-12  # to divide by, where nothing is drawn
LIGHT_OF_LEVEL = to_light(np.arange(256, dtype=np.float32) / 255)
SINGLE_THREAD_WORK = 200_000  # multiplications, below which BLAS starts no threads


def _in_batches(planes: Floats, rows: int) -> Floats:
    """A view of each plane as several of `rows` rows."""
    return planes.reshape(len(planes), -1, rows, planes.shape[-1])


def _multiply(planes: Floats, weights: Floats, out: Floats) -> None:
    """`planes @ weights` in batches so small that BLAS does not start threads, which would fight ours for the cores."""
    batch = max(2, SINGLE_THREAD_WORK // weights.size)
    batched = planes.shape[1] // batch * batch
    if batched:
        np.matmul(_in_batches(planes[:, :batched], batch), weights, out=_in_batches(out[:, :batched], batch))
    np.matmul(planes[:, batched:], weights, out=out[:, batched:])


def coarse_cell(size: Size) -> int:
    """Pixels to a cell, for blurs that are a hundredth of the shorter side or wider. Even ones are quickest."""
    cell = min(size) / CELLS
    return max(round(cell) if cell < 2 else 2 * round(cell / 2), math.ceil(max(size) / MOST_CELLS))


def _means(drawing: Frame, grid: Grid) -> Colors:
    """The colour of each cell. Where the picture's side cuts one short, its last pixels are repeated."""
    cell = grid.cell
    covered = grid.covered & drawing.whole
    if cell == 1:
        return colors_in(drawing, covered)
    spacing = max(step for step in range(1, max(1, cell // SAMPLES) + 1) if cell % step == 0)
    width, height = covered.size
    rows = slice(min(spacing // 2, (height - 1) % cell), None, spacing)
    columns = slice(min(spacing // 2, (width - 1) % cell), None, spacing)
    pixels: Any = np.ascontiguousarray(drawing.over(covered)[rows, columns])
    if isinstance(drawing, PaletteFrame):
        samples = looked_up(premultiplied(drawing.palette[None])[0], pixels)
    else:
        samples = premultiplied(pixels)
    samples_a_cell = cell // spacing
    missing = [(0, -length % samples_a_cell) for length in samples.shape]
    if np.any(missing):
        samples = np.pad(samples, missing, mode="edge")
    return straight(reduced(samples, samples_a_cell))


class Samples(NamedTuple):
    """The grid over a drawing, with its cells' linear red, green and blue multiplied by alpha, and their alpha."""

    grid: Grid
    planes: Floats  # only to be read


def sampled(layers: Layers, cell: int) -> Samples:
    if cell not in layers.samples:
        layers.samples[cell] = _new_samples(layers.drawing, cell)
    return layers.samples[cell]


def _new_samples(drawing: Frame, cell: int) -> Samples:
    grid = Grid(drawing.box if drawing.has_clear_ground else drawing.whole, cell)
    *rgb, alpha = planes_of(_means(drawing, grid))
    planes = np.empty((4, *grid.cells.shape), np.float32)
    np.multiply(alpha, np.float32(1 / 255), out=planes[3])
    for levels, plane in zip(rgb, planes[:3], strict=True):
        np.multiply(looked_up(LIGHT_OF_LEVEL, levels), planes[3], out=plane)
    return Samples(grid, planes)


def colors_of(planes: Floats) -> Floats:
    """Red, green and blue with the alpha divided out."""
    colors: Floats = planes[:3] / (planes[3] + LEAST_ALPHA)
    return colors


def _bell(spreads_apart: Floats) -> Floats:
    """Lowered to meet 0 where it is cut off, so that no rim shows."""
    heights: Floats = np.exp(-0.5 * np.minimum(np.square(spreads_apart), REACH**2)) - np.exp(-0.5 * REACH**2)
    return heights


class _Block(NamedTuple):
    """The weights that make a run of bordered cells along one side."""

    first: int
    sources: Integers  # the cells that reach them
    weights: Floats  # a row for each source


@lru_cache(maxsize=16)
def _blocks(length: int, *, cell: int, spread: float, shift: float, wrap: bool) -> list[_Block]:
    """A Gaussian along one side. In blocks, since most of a narrow one's matrix would be 0."""
    count = math.ceil(length / cell)
    reach = REACH * spread
    starts = np.arange(count) * cell
    widths = np.minimum(length - starts, cell)
    most_laps = math.ceil((reach + abs(shift) + cell) / length) if wrap else 0
    laps = np.arange(-most_laps, most_laps + 1)[:, None]
    middles = (starts + widths / 2 + laps * length).ravel()
    targets = (np.arange(-1, count + 1) + 0.5) * cell - shift
    if not wrap:  # the drawing is taken to go on beyond the sides, so nothing fades there
        targets = targets.clip(0, length)
    blocks = []
    for first in range(0, len(targets), BLOCK):
        run = targets[first : first + BLOCK]
        near = np.arange(*np.searchsorted(middles, (run[0] - reach, run[-1] + reach)))
        weights = _bell((middles[near, None] - run) / spread) * widths[near % count, None]
        blocks.append(_Block(first, near % count, (weights / weights.sum(axis=0)).astype(np.float32)))
    return blocks


def _columns(planes: Floats, wanted: Integers) -> Floats:
    """Only those that wrap round need to be copied."""
    if wanted[-1] - wanted[0] == len(wanted) - 1:
        return planes[..., wanted[0] : wanted[-1] + 1]
    return planes[..., wanted]


def _along_rows(planes: Floats, blocks: list[_Block], held: slice, wanted: slice) -> Floats:
    """Blurs each row, from the cells `held` to the bordered cells `wanted`."""
    count, rows, _ = planes.shape
    # Laid out in memory as `planes` is, so that a view with its rows and columns swapped is as quick.
    blurred = np.empty_like(planes, shape=(count, rows, wanted.stop - wanted.start))
    for first, sources, weights in blocks:
        start = max(first, wanted.start)
        stop = min(first + BLOCK, wanted.stop)
        if start >= stop:
            continue
        run = blurred[..., start - wanted.start : stop - wanted.start]
        drawn = (sources >= held.start) & (sources < held.stop)
        if drawn.any():
            near = _columns(planes, sources[drawn] - held.start)
            _multiply(near, weights[drawn, start - first : stop - first], out=run)
        else:
            run.fill(0)
    return blurred


class Gaussian(NamedTuple):
    """A blur of a picture of one size. With `wrap`, what leaves one side enters at the other."""

    size: Size
    wrap: bool
    spread: float  # the standard deviation, in pixels
    shift: tuple[float, float] = (0, 0)  # pixels right and down

    def reached_from(self, source: Grid) -> Grid:
        whole = Box(0, 0, *self.size)
        if self.wrap:
            return Grid(whole, source.cell)
        # Sampling and enlarging each carry it a cell further.
        reach = REACH * self._spread_on(source) + max(map(abs, self.shift)) + 2 * source.cell
        return Grid(source.box.grown(int(reach)) & whole, source.cell)

    def _spread_on(self, grid: Grid) -> float:
        return max(self.spread, grid.cell * LEAST_SPREAD)

    def _filtered(self, planes: Floats, source: Grid, target: Grid) -> Floats:
        spread = self._spread_on(source) / source.cell
        reach = int(REACH * spread)
        weights = _bell(np.arange(-reach, reach + 1, dtype=np.float32) / spread)
        blurred = np.empty((len(planes), *target.bordered.shape), np.float32)
        for plane, soft in zip(planes, blurred, strict=True):
            filtered(cropped(plane, source.cells, target.cells), weights / weights.sum(), out=soft[1:-1, 1:-1])
        blurred[:, [0, -1]] = blurred[:, [1, -2]]
        blurred[..., [0, -1]] = blurred[..., [1, -2]]
        return blurred

    def blurred(self, planes: Floats, source: Grid, target: Grid) -> Floats:
        """From planes over the source's cells to planes over the target's bordered cells."""
        is_narrow = self.spread <= NARROW * source.cell
        if is_narrow and not self.wrap and not any(self.shift):
            return self._filtered(planes, source, target)
        sides = zip(self.size, self.shift, source.cells.slices[::-1], target.bordered.slices[::-1], strict=True)
        for length, shift, held, wanted in sides:
            blocks = _blocks(length, cell=source.cell, spread=self._spread_on(source), shift=shift, wrap=self.wrap)
            planes = _along_rows(planes, blocks, held, wanted).swapaxes(1, 2)
        return planes
