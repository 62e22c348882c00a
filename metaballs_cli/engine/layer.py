"""A buffer that brushes are added into and that decays. It is written once, over its number format."""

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
LONG_TRAILS = Precision(np.int32, 4096, 255 << 12, 0.49)  # where even 16-bit rounding would pile up
UNCLIPPED = Precision(np.int32, 2048, 4095 << 11, 0.49)
WEIGHTS = Precision(np.float32, 1, 0, 0)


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

    def view(self, box: Box) -> Array:
        left, top = self.canvas[:2]
        return self._values[..., box.top - top : box.bottom - top, box.left - left : box.right - left]

    def clear(self) -> None:
        self.dim(0)

    def dim(self, kept: float) -> None:
        if self.live:
            # Whole rows are one run of memory, which is faster unless most of each is empty.
            wide = self.live.size[0] * 2 > self.canvas.size[0]
            box = self.live._replace(left=self.canvas.left, right=self.canvas.right) if wide else self.live
            dim(self.view(box), kept, self.precision)
        if not kept:
            self.live = Box()

    def add(self, box: Box, stamp: Array) -> None:
        view = self.view(box)
        if self.precision.top:
            np.minimum(view, self.precision.top - stamp, out=view)
        view += stamp
        self.live |= box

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

    def trim(self, kept: float) -> None:
        """Forget where trails have died, along with the last steps that rounding to nearest never removes."""
        if self.live:
            view = self.view(self.live)
            stuck = 1e-9 if self.precision is WEIGHTS else int(self.precision.rounding / (1 - kept)) + 1
            alive = Box.around(view if view.ndim == 2 else view[0], stuck)
            view[..., : alive.top, :] = view[..., alive.bottom :, :] = 0
            view[..., : alive.left] = view[..., alive.right :] = 0
            self.live = alive.moved(*self.live[:2]) or Box()
