"""A buffer that brushes are added into and that decays. It is written once, over its number format."""

import math
from typing import Any, NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, Box, strips


class Precision(NamedTuple):
    dtype: type[Any]
    unit: int  # steps to a level
    top: int  # where sums stop, in steps
    rounding: float  # added before a dimmed value is cut to a whole step


EIGHT_BITS = Precision(np.uint8, 1, 255, 0.001)  # rounds down; the nudge keeps 10 * 0.7 from giving 6
SIXTEEN_BITS = Precision(np.uint16, 256, 255 << 8, 0.49)
SHORT_TRAILS = Precision(np.uint16, 64, 255 << 6, 0.49)  # fine enough there, and the spare bits save most clipping
LONG_TRAILS = Precision(np.int32, 4096, 255 << 12, 0.49)  # where even 16-bit rounding would pile up
UNCLIPPED = Precision(np.int32, 2048, 4095 << 11, 0.49)
WEIGHTS = Precision(np.float32, 1, 0, 0)
FAINTEST_WEIGHT = 1e-14  # below the tint of any ball at its rim


def dim(values: Array, kept: float, precision: Precision) -> None:
    """Decay, in place."""
    if precision is WEIGHTS:
        values *= kept
    elif kept == 0.5:
        values //= 2
    elif kept == 0:
        values.fill(0)
    else:
        for rows in strips(values.shape):
            scaled = values[rows].astype(np.float32)
            scaled *= kept
            scaled += precision.rounding
            values[rows] = scaled


def rounding_loss(kept: float, precision: Precision) -> float:
    """How many steps a buffer sits below the true field, on average, for rounding down as it decays."""
    if precision is not EIGHT_BITS:
        return 0
    dimmed = np.arange(200, dtype=np.uint8)[None]
    dim(dimmed, kept, precision)
    return float((np.arange(200) * kept - dimmed).mean() / (1 - kept))


class Layer:
    """Heights over `canvas`, all zero outside `live`. With `channels`, it holds that many weights that never clip."""

    def __init__(self, canvas: Box, precision: Precision, channels: int = 0) -> None:
        self.canvas, self.precision, self.live = canvas, precision, Box()
        self._values = np.zeros((channels, *canvas.shape) if channels else canvas.shape, precision.dtype)
        self._room = int(np.iinfo(precision.dtype).max) if precision.top else 0
        self._highest = 0  # no value is above this

    def view(self, box: Box) -> Array:
        left, top = self.canvas[:2]
        return self._values[..., box.top - top : box.bottom - top, box.left - left : box.right - left]

    def _rows(self) -> Array:
        """At least the live box. Whole rows are one run of memory, which is faster unless most of each is empty."""
        wide = self.live.size[0] * 3 > self.canvas.size[0]
        return self.view(self.live._replace(left=self.canvas.left, right=self.canvas.right) if wide else self.live)

    def reaching(self, least: float) -> Box:
        """The box around all values of `least` or more."""
        if not self.live:
            return Box()
        rows = self._rows()
        left = self.canvas.left if rows.shape[-1] == self.canvas.size[0] else self.live.left
        return Box.around(rows if rows.ndim == 2 else rows[0], least).moved(left, self.live.top) & self.live

    def clear(self) -> None:
        self.dim(0)

    def dim(self, kept: float) -> None:
        if self.live:
            dim(self._rows(), kept, self.precision)
        self._highest = math.ceil(self._highest * kept)
        if not kept:
            self.live = Box()

    def add(self, box: Box, stamp: Array, peak: int) -> None:
        """`peak` is at least the stamp's highest value. Sums may pass the top until `clip`, but never wrap."""
        view = self.view(box)
        self.live |= box
        if not self._room or self._highest + peak <= self._room:
            view += stamp
            self._highest += peak
        else:
            total = self.precision.top - stamp
            np.minimum(total, view, out=total)
            total += stamp
            view[:] = total
            self._highest = max(self._highest, self.precision.top)

    def clip(self) -> None:
        if self._room and self._highest > self.precision.top:
            view = self._rows()
            np.minimum(view, np.full(view.shape[-1], self.precision.top, view.dtype), out=view)  # a scalar is slower
            self._highest = self.precision.top

    def subtract(self, box: Box, stamp: Array) -> None:
        view = self.view(box)
        np.maximum(view, stamp, out=view)
        view -= stamp

    def hold(self, fresh: "Layer") -> None:
        """Keep the larger of the two."""
        if fresh.live:
            view = self.view(fresh.live)
            np.maximum(view, fresh.view(fresh.live), out=view)
            self.live |= fresh.live
            self._highest = max(self._highest, fresh._highest)

    def trim(self, kept: float) -> None:
        """Forget where trails have died, along with the last steps that rounding to nearest never removes."""
        if self.live:
            stuck = FAINTEST_WEIGHT if self.precision is WEIGHTS else int(self.precision.rounding / (1 - kept)) + 1
            view, alive = self.view(self.live), self.reaching(stuck).moved(-self.live.left, -self.live.top)
            alive = alive or Box()
            view[..., : alive.top, :] = view[..., alive.bottom :, :] = 0
            view[..., : alive.left] = view[..., alive.right :] = 0
            self.live = alive.moved(*self.live[:2]) or Box()
