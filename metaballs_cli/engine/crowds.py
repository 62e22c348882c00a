"""Many small balls as one stamp, since a Python step for each would cost more than its pixels."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.buffer import WEIGHTS, Precision

LEAST_BALLS = 24  # of one spec...
MOST_AREA = 2000  # ...with at most this many pixels each
CHUNK = 1 << 16  # pixels scattered at once


class Crowd(NamedTuple):
    """Balls of one spec."""

    whole: Box  # of a brush at the origin
    brushes: Array  # a flat one for each phase
    pixels: Array  # each ball's place...
    phases: Array  # ...and which of the brushes it has
    gains: Array | None

    @property
    def box(self) -> Box:
        first, last = self.pixels.min(axis=0), self.pixels.max(axis=0)
        return self.whole.moved(*first.tolist()) | self.whole.moved(*last.tolist())

    def add_to(self, total: Array, box: Box) -> None:
        """`total` has one flat row over `box` for each channel."""
        used = np.flatnonzero(self.brushes.any(axis=0))
        brushes, width = self.brushes[:, used].astype(total.dtype), self.whole.size[0]
        offsets = used // width * box.size[0] + used % width
        starts = (self.pixels + self.whole[:2] - box[:2]) @ (1, box.size[0])
        chunk = CHUNK // max(len(used), 1)
        for start in range(0, len(starts), chunk):
            some = slice(start, start + chunk)
            where, amounts = (starts[some, None] + offsets).ravel(), brushes[self.phases[some]]
            for channel, sums in enumerate(total):
                weighed = amounts if self.gains is None else amounts * self.gains[some, channel, None]
                np.add.at(sums, where, weighed.ravel())


def summed(crowds: Sequence[Crowd], canvas: Box, precision: Precision) -> tuple[Box, Array]:
    """The sum of all their brushes, and the box of the canvas that it covers."""
    box, gains = reduce(Box.__or__, (crowd.box for crowd in crowds)), crowds[0].gains
    most = sum(float(crowd.brushes.max()) * len(crowd.pixels) for crowd in crowds)
    wide = np.float32 if precision is WEIGHTS else np.int32 if most < 2**31 else np.int64
    total = np.zeros((1 if gains is None else gains.shape[1], box.size[0] * box.size[1]), wide)
    for crowd in crowds:
        crowd.add_to(total, box)
    visible = box & canvas
    stamp = total.reshape(-1, *box.shape)[(slice(None), *visible.within(box))]
    return visible, stamp if gains is not None else stamp[0].clip(0, precision.top).astype(precision.dtype)
