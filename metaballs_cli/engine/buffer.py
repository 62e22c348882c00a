"""The buffer that brushes are added into and that decays. It is written once, over its number format."""

import math
from typing import Any, NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Steps, cropped, strips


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
LOSS_SAMPLES = 200  # levels over which the rounding's loss is averaged


class Stamp(NamedTuple):
    """Steps to add at a place: a brush, or the sum of several. Weights have several planes."""

    box: Box
    steps: Steps
    peak: int  # no step is higher


def dim(values: Steps, factor: float, precision: Precision, out: Steps) -> None:
    """One frame's decay."""
    if precision is WEIGHTS:
        np.multiply(values, factor, out=out)
    elif factor == 0.5:
        np.floor_divide(values, 2, out=out)
    else:
        for rows in strips(values.shape):
            scaled = values[rows].astype(np.float32)
            scaled *= factor
            scaled += precision.rounding
            out[rows] = scaled


def decay_table(factor: float) -> Steps:
    """What each value of an 8-bit buffer becomes in a frame."""
    table = np.arange(256, dtype=np.uint8)[None]
    dim(table, factor, EIGHT_BITS, out=table)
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


class Buffer:
    """Heights over `box`, and zero elsewhere.

    Each frame has a buffer of its own, made from the one before. Once painted it never changes, so other threads can
    shade it while the next is painted.
    """

    def __init__(self, box: Box, values: Steps, precision: Precision, highest: int = 0) -> None:
        self.box = box
        self.values = values
        self.precision = precision
        self._highest = highest  # no value is above this, which often saves clipping

    @staticmethod
    def empty(precision: Precision, planes: tuple[int, ...], box: Box) -> "Buffer":
        return Buffer(box, np.zeros((*planes, *box.shape), precision.dtype), precision)

    def _part(self, box: Box) -> Steps:
        rows, columns = box.within(self.box)
        return self.values[..., rows, columns]

    def over(self, box: Box) -> Steps:
        """The heights of any box. They may be shared with the buffer."""
        return cropped(self.values, self.box, box)

    def as_stamp(self, box: Box) -> Stamp:
        return Stamp(box, self._part(box), self._highest)

    def reaching(self, least: float) -> Box:
        """The box around all values of `least` or more. Of several planes, the first is their total."""
        heights = self.values if self.values.ndim == 2 else self.values[0]
        return Box.around(heights, least).moved(self.box.left, self.box.top) or Box()

    def dimmed(self, factor: float, room_for: Box) -> "Buffer":
        """The next frame's buffer, before its brushes are added."""
        planes = self.values.shape[:-2]
        if not (factor and self.box):
            return Buffer.empty(self.precision, planes, room_for)
        box = self.box | room_for
        values = np.empty((*planes, *box.shape), self.precision.dtype)
        rows, columns = self.box.within(box)
        dim(self.values, factor, self.precision, out=values[..., rows, columns])
        _clear_around(values, rows, columns)
        return Buffer(box, values, self.precision, math.ceil(self._highest * factor))

    def add(self, stamp: Stamp) -> None:
        """Sums may pass the top until `clip`, but never wrap."""
        part = self._part(stamp.box)
        if self._highest + stamp.peak <= self.precision.room:
            part += stamp.steps
            self._highest += stamp.peak
        else:
            part[:] = saturating_sum(part, stamp.steps, self.precision.top)
            self._highest = max(self._highest, self.precision.top)

    def clip(self) -> None:
        top = self.precision.top
        if self.precision is not WEIGHTS and self._highest > top:
            row_of_tops = np.full(self.values.shape[-1], top, self.values.dtype)  # numpy is slower with a scalar
            np.minimum(self.values, row_of_tops, out=self.values)
            self._highest = top

    def raise_to(self, stamp: Stamp) -> None:
        """Keep the larger of the two."""
        part = self._part(stamp.box)
        np.maximum(part, stamp.steps, out=part)
        self._highest = max(self._highest, stamp.peak)

    def subtract(self, stamp: Stamp) -> None:
        """Down to zero, and no further."""
        if shared := stamp.box & self.box:
            part = self._part(shared)
            steps = stamp.steps[shared.within(stamp.box)]
            np.maximum(part, steps, out=part)
            part -= steps

    def trimmed(self, factor: float) -> "Buffer":
        """Without where trails have died, along with the last steps that rounding to nearest never removes."""
        if self.precision is WEIGHTS:
            alive = self.reaching(FAINTEST_WEIGHT)
        else:
            alive = self.reaching(int(self.precision.rounding / (1 - factor)) + 1)
        return Buffer(alive, self.over(alive), self.precision, self._highest)
