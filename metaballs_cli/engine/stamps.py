"""Turning one frame's balls into stamps: arrays of steps, each with the box that it goes in."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, Box, strips
from metaballs_cli.engine import crowds
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.buffer import EIGHT_BITS, WEIGHTS, Precision

Stamp = tuple[Box, Array, int]  # where, what, and a value that it does not pass


class Batch(NamedTuple):
    """Balls of one spec at one moment."""

    body: Body
    strength: float
    centers: Array
    key: int | None  # names a spec that never changes
    gains: Array | None  # weigh each ball's channels
    share: float  # of the stamps that is left, while they fade


class Stamper:
    """Stamps for one grid. A centre is rounded to 1 / `phases` of a pixel, and each phase has its own brush."""

    def __init__(
        self, canvas: Box, picture: tuple[float, float], precision: Precision, phases: int, tile: bool, budget: int
    ) -> None:
        self._canvas, self._precision, self._phases, self._tile = canvas, precision, phases, tile
        self._picture = np.array(picture)
        # Brushes are kept until the budget is spent. Evicting would be worse: a loop asks for them in a cycle.
        self._budget = budget
        self._kept: dict[tuple[int, int, int], Array] = {}

    def steps(self, levels: Array) -> Array:
        if self._precision is WEIGHTS:
            return levels
        steps: Array = levels * self._precision.unit
        return np.rint(steps, out=steps).clip(0, self._precision.top, out=steps).astype(self._precision.dtype)

    def centers(self, positions: Array) -> Array:
        """Shares of the picture as whole phases."""
        return np.asarray(np.rint(positions * self._picture * self._phases), np.int64)

    def bounds(self, body: Body) -> Box:
        """The box of a brush whose centre is at the origin plus any phase."""
        across, down = (math.ceil(reach - 1e-6) for reach in body.extent())
        between = self._phases > 1
        return Box(-across, -down, across + between, down + between)

    def _offsets(self, start: int, stop: int, phase: int) -> Array:
        """From a centre to the middles of pixels. Whole numbers until the end, so that mirror images are exact."""
        twice = 2 * self._phases
        return (
            np.arange(start * twice + self._phases - 2 * phase, stop * twice + self._phases - 2 * phase, twice) / twice
        ).astype(np.float32)

    def brush(self, body: Body, strength: float, box: Box, phase_x: int, phase_y: int) -> Array:
        """The part `box` of a brush whose centre is at the origin plus a phase."""
        x, y = self._offsets(box.left, box.right, phase_x), self._offsets(box.top, box.bottom, phase_y)[:, None]
        brush = np.empty(box.shape, self._precision.dtype)
        for rows in strips(box.shape):
            brush[rows] = self.steps(body.heights(x, y[rows]) * strength)
        return brush

    def _afford(self, pixels: int) -> bool:
        cost = pixels * np.dtype(self._precision.dtype).itemsize + 300
        if cost > self._budget:
            return False
        self._budget -= cost
        return True

    def _kept_brush(self, key: int, body: Body, strength: float, whole: Box, x: int, y: int) -> Array | None:
        """The whole brush for phases `x` and `y`, if there is room to keep it. Late phases mirror early ones."""
        if (brush := self._kept.get((key, x, y))) is not None:
            return brush
        mirrors = not body.angle and isinstance(body.brush, str | tuple)
        if mirrors and 2 * y > self._phases:
            brush = self._kept_brush(key, body, strength, whole, x, self._phases - y)
            brush = None if brush is None else brush[::-1]
        elif self._afford(whole.size[0] * whole.size[1]):
            twin = self._kept.get((key, self._phases - x, y)) if mirrors else None
            brush = self.brush(body, strength, whole, x, y) if twin is None else twin[:, ::-1].copy()
        if brush is not None:
            self._kept[key, x, y] = brush
        return brush

    def wraps(self, box: Box) -> Iterator[tuple[int, int]]:
        """The moves, in phases, that bring a box's tiled copies onto the canvas."""
        if not self._tile:
            return iter([(0, 0)])
        moves = []
        for axis, period in enumerate(self._picture.tolist()):
            first = math.floor((self._canvas[axis] - box[axis + 2]) / period) + 1
            last = math.ceil((self._canvas[axis + 2] - box[axis]) / period)
            moves.append([round(turn * period * self._phases) for turn in range(first, last)])
        return product(moves[0], moves[1])

    def balls(self, batches: Iterable[Batch]) -> Iterator[Stamp]:
        crowded = []
        for batch in batches:
            whole = self.bounds(batch.body)
            if not (batch.body.radius and batch.strength and batch.share and whole):
                continue
            placed = self._tiled(batch, whole) if self._tile else batch
            if len(placed.centers) < crowds.LEAST_BALLS or math.prod(whole.size) > crowds.MOST_AREA:
                yield from self._one_by_one(placed, whole)
            elif crowd := self._crowd(placed, whole):
                crowded.append(crowd)
        if crowded:
            yield *crowds.summed(crowded, self._canvas, self._precision), self._precision.top

    def _one_by_one(self, batch: Batch, whole: Box) -> Iterator[Stamp]:
        body, strength, centers, key, gains, share = batch
        peak = min(math.ceil(strength * self._precision.unit) + 1, self._precision.top)
        for index, (x, y) in enumerate(centers.tolist()):
            (x, phase_x), (y, phase_y) = divmod(x, self._phases), divmod(y, self._phases)
            placed = whole.moved(x, y)
            if not (visible := placed & self._canvas):
                continue
            brush = None if key is None else self._kept_brush(key, body, strength, whole, phase_x, phase_y)
            if brush is None:
                brush = self.brush(body, strength, visible.moved(-x, -y), phase_x, phase_y)
            elif visible != placed:
                brush = brush[visible.within(placed)]
            brush = faded(brush, share)
            yield visible, brush if gains is None else brush * gains[index, :, None, None], peak

    def _tiled(self, batch: Batch, whole: Box) -> Batch:
        """Every copy of these balls that can touch the canvas."""
        period = self._picture * self._phases
        centers = batch.centers - np.rint(batch.centers // period * period).astype(np.int64)
        width, height = (math.ceil(side) for side in self._picture)
        moves = np.array(list(self.wraps(Box(whole.left, whole.top, whole.right + width, whole.bottom + height))))
        copies = (centers + moves[:, None]).reshape(-1, 2)
        touching = np.flatnonzero(self._touching(copies // self._phases, whole))
        gains = None if batch.gains is None else batch.gains[touching % len(centers)]
        return batch._replace(centers=copies[touching], gains=gains)

    def _touching(self, pixels: Array, whole: Box) -> Array:
        after, before = pixels + whole[2:] > self._canvas[:2], pixels + whole[:2] < self._canvas[2:]
        return np.asarray((after & before).all(axis=1))

    def _crowd(self, batch: Batch, whole: Box) -> crowds.Crowd | None:
        body, strength, centers, key, gains, share = batch
        pixels, phases = np.divmod(centers, self._phases)
        if not (seen := self._touching(pixels, whole)).any():
            return None
        brushes = None if key is None else self._kept.get((key, -1, -1))
        if brushes is None:
            every_phase = product(range(self._phases), repeat=2)
            brushes = np.array([self.brush(body, strength, whole, x, y).ravel() for y, x in every_phase])
            if key is not None and self._afford(brushes.size):
                self._kept[key, -1, -1] = brushes
        which = np.asarray(phases[seen] @ (1, self._phases), int)
        return crowds.Crowd(whole, faded(brushes, share), pixels[seen], which, None if gains is None else gains[seen])

    def fixed(self, box: Box, stamp: Array, peak: int) -> Iterator[Stamp]:
        """A ready-made stamp, cut to the canvas."""
        for x, y in self.wraps(box):
            placed = box.moved(round(x / self._phases), round(y / self._phases))
            if visible := placed & self._canvas:
                yield visible, stamp[(..., *visible.within(placed))], peak


def faded(steps: Array, share: float) -> Array:
    if share == 1:
        return steps
    left = np.empty_like(steps)
    for rows in strips(steps.shape):
        left[rows] = steps[rows].astype(np.float32) * share
    return left


def whole_pixel_brush(body: Body, strength: float) -> Array:
    """The table that the 8-bit integer method adds."""
    stamper = Stamper(Box(), (1, 1), EIGHT_BITS, phases=1, tile=False, budget=0)
    return stamper.brush(body, strength, stamper.bounds(body), 0, 0)
