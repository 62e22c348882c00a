"""Many small balls as one stamp, since a Python step for each would cost more than its pixels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Floats, Integers, Size, Steps
from metaballs_cli.engine.buffer import Precision, Stamp, saturating_sum

LEAST_BALLS = 48  # that share a brush...
MOST_AREA = 5000  # ...with at most this many pixels each


def _in_rounds(corners: Integers, size: Size) -> list[Integers]:
    """The balls' indices, in rounds within which no two overlap.

    On a grid of cells as large as the brush, balls two cells apart cannot touch. So a round takes one ball from every
    second cell of every second row.
    """
    column, row = (corners // size).T
    cell = row * (column.max() + 1) + column
    by_cell = _sorting(cell)
    cell = cell[by_cell]
    place_in_cell = np.arange(len(cell)) - np.searchsorted(cell, cell)
    round_of = 4 * place_in_cell + (2 * (row % 2) + column % 2)[by_cell]
    by_round = _sorting(round_of)
    round_starts = np.flatnonzero(np.diff(round_of[by_round])) + 1
    return np.split(by_cell[by_round], round_starts)


def _windows(total: Steps, size: Size) -> NDArray[np.void]:
    """A writable view of every box of this size, indexed by its top and left.

    Each row of a box is one item of raw bytes, which numpy copies twice as fast as a short row of numbers.
    """
    width, height = size
    boxes = sliding_window_view(total, (height, width), axis=(-2, -1), writeable=True)
    return boxes.view(np.dtype((np.void, width * total.itemsize)))


def _sorting(keys: Integers) -> Integers:
    """The order that sorts them. In 16 bits or fewer, numpy does so in one pass."""
    return np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")


class Crowd(NamedTuple):
    """Balls that share a brush."""

    brush: Box  # for a ball at the origin
    tables: Steps  # indexed by the phase's y and x
    pixels: Integers  # each ball's place...
    phases: Integers  # ...and its phase
    gains: Floats | None  # weigh each ball's planes

    @property
    def box(self) -> Box:
        first = self.pixels.min(axis=0).tolist()
        last = self.pixels.max(axis=0).tolist()
        return self.brush.moved(*first) | self.brush.moved(*last)

    def add_to(self, total: Steps, box: Box, top: int) -> None:
        """`total` covers `box`, which holds every ball whole."""
        corners = self.pixels + np.array([self.brush.left - box.left, self.brush.top - box.top])
        windows = _windows(total, self.brush.size)
        for balls in _in_rounds(corners, self.brush.size):
            phase_x, phase_y = self.phases[balls].T
            x, y = corners[balls].T
            amounts = self.tables[phase_y, phase_x]
            under = np.ascontiguousarray(windows[..., y, x, :, :]).view(total.dtype)
            if self.gains is None:
                sums = saturating_sum(under, amounts, top)
            else:
                sums = under + amounts * self.gains[balls].T[:, :, None, None]
            windows[..., y, x, :, :] = np.ascontiguousarray(sums).view(windows.dtype)


def summed(crowds: Sequence[Crowd], canvas: Box, precision: Precision) -> Stamp:
    box = Box.union(crowd.box for crowd in crowds)
    gains = crowds[0].gains
    planes = () if gains is None else gains.shape[1:]
    total = np.zeros((*planes, *box.shape), precision.dtype)
    for crowd in crowds:
        crowd.add_to(total, box, precision.top)
    visible = box & canvas
    return Stamp(visible, total[(..., *visible.within(box))], precision.top)
