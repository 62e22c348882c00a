"""The buffer that brushes are added into and that decays. It is written once, over its number format."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Steps, shared_memory, strips


class Precision(NamedTuple):
    dtype: type[Any]
    unit: int  # steps to a level
    top: int  # where sums stop, in steps
    room: float  # the most that the type can hold
    rounding: float  # added before a dimmed value is cut to a whole step

    @property
    def step_bytes(self) -> int:
        return int(np.dtype(self.dtype).itemsize)

    def steps(self, levels: Floats) -> Steps:
        if self is WEIGHTS:
            return levels
        steps = levels * self.unit
        np.rint(steps, out=steps)
        return steps.clip(0, self.top, out=steps).astype(self.dtype)


NEAREST = 0.49  # just under a half, so that a last step dies away
# 8 bits round down; the nudge keeps 10 * 0.7 from giving 6.
EIGHT_BITS = Precision(np.uint8, unit=1, top=255, room=255, rounding=0.001)
SIXTEEN_BITS = Precision(np.uint16, unit=256, top=255 * 256, room=2**16 - 1, rounding=NEAREST)
# Fine enough for short trails, and the spare bits save most clipping.
SHORT_TRAILS = Precision(np.uint16, unit=64, top=255 * 64, room=2**16 - 1, rounding=NEAREST)
# Where even 16-bit rounding would pile up.
LONG_TRAILS = Precision(np.int32, unit=4096, top=255 * 4096, room=2**31 - 1, rounding=NEAREST)
UNCLIPPED = Precision(np.int32, unit=2048, top=4095 * 2048, room=2**31 - 1, rounding=NEAREST)
WEIGHTS = Precision(np.float32, unit=1, top=0, room=math.inf, rounding=0)  # fractions, which are never clipped
FAINTEST_WEIGHT = 1e-14  # below the tint of any ball at its rim
WIDE_SHARE = 1 / 3  # of the canvas; above it, a pass over whole rows is faster than one over the live box
LOSS_SAMPLES = 200  # levels over which the rounding's loss is averaged


class Stamp(NamedTuple):
    """Steps to add at a place: a brush, or the sum of several. Weights have several planes."""

    box: Box
    steps: Steps
    peak: int  # no step is higher


def dim(values: Steps, factor: float, precision: Precision) -> None:
    """One frame's decay, in place."""
    if factor == 0:
        values.fill(0)
    elif precision is WEIGHTS:
        values *= factor
    elif factor == 0.5:
        values //= 2
    else:
        for rows in strips(values.shape):
            scaled = values[rows].astype(np.float32)
            scaled *= factor
            scaled += precision.rounding
            values[rows] = scaled


def decay_table(factor: float) -> Steps:
    """What each value of an 8-bit buffer becomes in a frame."""
    table = np.arange(256, dtype=np.uint8)[None]
    dim(table, factor, EIGHT_BITS)
    return table.ravel()


def rounding_loss(factor: float, precision: Precision) -> float:
    """How many steps a buffer sits below the true field, on average, for rounding down as it decays."""
    if precision is not EIGHT_BITS:
        return 0
    lost = np.arange(LOSS_SAMPLES) * factor - decay_table(factor)[:LOSS_SAMPLES]
    return float(lost.mean() / (1 - factor))


def saturating_sum(values: Steps, amounts: Steps, top: int) -> Steps:
    """`values + amounts`, which stops at `top` and never wraps."""
    total: Steps = top - amounts
    np.minimum(total, values, out=total)
    total += amounts
    return total


def _clear_around(values: Steps, rows: slice, columns: slice) -> None:
    values[..., : rows.start, :] = 0
    values[..., rows.stop :, :] = 0
    values[..., rows, : columns.start] = 0
    values[..., rows, columns.stop :] = 0


class Extent(NamedTuple):
    """All that a buffer knows beside its values."""

    live: Box
    highest: int


class Buffer:
    """Heights over `canvas`, all zero outside `live`."""

    def __init__(self, canvas: Box, precision: Precision, planes: tuple[int, ...] = ()) -> None:
        self.canvas = canvas
        self.precision = precision
        self.live = Box()
        self._values = np.zeros((*planes, *canvas.shape), precision.dtype)
        self._highest = 0  # no value is above this, which often saves clipping

    def share(self) -> None:
        """Moves an empty buffer's values to where copies of this process see them too. They hand on its `extent`."""
        memory = shared_memory(self._values.nbytes)
        self._values = np.frombuffer(memory, self._values.dtype).reshape(self._values.shape)

    @property
    def extent(self) -> Extent:
        return Extent(self.live, self._highest)

    @extent.setter
    def extent(self, extent: Extent) -> None:
        self.live, self._highest = extent

    def view(self, box: Box) -> Steps:
        rows, columns = box.within(self.canvas)
        return self._values[..., rows, columns]

    def as_stamp(self) -> Stamp:
        return Stamp(self.live, self.view(self.live), self._highest)

    def _swept(self) -> Box:
        """What a pass goes over: at least the live box, and whole rows where that is faster."""
        if self.live.size[0] > self.canvas.size[0] * WIDE_SHARE:
            return Box(self.canvas.left, self.live.top, self.canvas.right, self.live.bottom)
        return self.live

    def reaching(self, least: float) -> Box:
        """The box around all values of `least` or more. Of several planes, the first is their total."""
        if not self.live:
            return Box()
        swept = self._swept()
        values = self.view(swept)
        heights = values if values.ndim == 2 else values[0]
        return Box.around(heights, least).moved(swept.left, swept.top) & self.live

    def dim(self, factor: float) -> None:
        if self.live:
            dim(self.view(self._swept()), factor, self.precision)
        self._highest = math.ceil(self._highest * factor)
        if not factor:
            self.live = Box()

    def add(self, stamps: Iterable[Stamp]) -> None:
        """Their sum stops at the top, and never wraps."""
        top = self.precision.top
        boxes = [self.live]
        for stamp in stamps:
            boxes.append(stamp.box)
            part = self.view(stamp.box)
            if self._highest + stamp.peak <= self.precision.room:  # one clip at the end will do
                part += stamp.steps
                self._highest += stamp.peak
            else:
                part[:] = saturating_sum(part, stamp.steps, top)
                self._highest = max(self._highest, top)
        self.live = Box.union(boxes)
        if self.precision is not WEIGHTS and self._highest > top:
            values = self.view(self._swept())
            row_of_tops = np.full(values.shape[-1], top, values.dtype)  # numpy is slower with a scalar
            np.minimum(values, row_of_tops, out=values)
            self._highest = top

    def raise_to(self, stamps: Iterable[Stamp]) -> None:
        """Keep the larger of the buffer and each."""
        for stamp in stamps:
            part = self.view(stamp.box)
            np.maximum(part, stamp.steps, out=part)
            self.live |= stamp.box
            self._highest = max(self._highest, stamp.peak)

    def subtract(self, stamps: Iterable[Stamp]) -> None:
        """Down to zero, and no further."""
        for stamp in stamps:
            part = self.view(stamp.box)
            np.maximum(part, stamp.steps, out=part)
            part -= stamp.steps

    def trim(self, factor: float) -> None:
        """Forget where trails have died, along with the last steps that rounding to nearest never removes."""
        if self.precision is WEIGHTS:
            alive = self.reaching(FAINTEST_WEIGHT)
        else:
            alive = self.reaching(int(self.precision.rounding / (1 - factor)) + 1)
        if alive:
            _clear_around(self.view(self.live), *alive.within(self.live))
            self.live = alive
        else:
            self.dim(0)
