"""Coarse grids, for colours that are too smooth to be worth computing at every pixel."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Colors, strips
from metaballs_cli.look.frames import PACKED

FRACTION_BITS = 8  # blending is in 16-bit fixed point
ONE = 1 << FRACTION_BITS


def _taller(colors: Colors, factor: int) -> Colors:
    """Each row but the first and the last becomes `factor` rows, blended linearly with its neighbours."""
    channels = np.ascontiguousarray(colors).view(np.uint8)
    uppers = channels[:-1]
    lowers = channels[1:]
    first_offset = 0.5 if factor % 2 == 0 else 0  # from the middle of a cell to the middle of the next pixel
    between = np.empty((len(uppers), factor, channels.shape[1]), np.uint8)
    for rows in strips(uppers.shape):
        upper = uppers[rows].astype(np.uint16)
        rise = lowers[rows] - upper  # wraps when falling, and wraps back in the sum
        start = upper * ONE + ONE // 2
        for row in range(factor):
            blended = rise * round(ONE * (row + first_offset) / factor)
            blended += start
            blended >>= FRACTION_BITS
            between[rows, row] = blended
    # These run from the middle of the first row to the middle of the last, which is half a row too far at each end.
    taller: Colors = between.reshape(-1, channels.shape[1]).view(PACKED)
    half = factor // 2
    return taller[factor - half : -half]


class Grid(NamedTuple):
    """Square cells, `cell` pixels wide, over a box of pixels. The picture's first cell starts at its corner."""

    box: Box
    cell: int

    @property
    def covered(self) -> Box:
        """The pixels of every cell that the box touches."""
        return self.box.aligned(self.cell)

    @property
    def cells(self) -> Box:
        return self.box.in_cells(self.cell)

    @property
    def bordered(self) -> Box:
        """The cells and one more all round, as places in an array that starts one cell outside the picture."""
        return self.cells.grown(1).moved(1, 1)

    def enlarged(self, colors: Colors) -> Colors:
        """A new array of the box's pixels, from the `bordered` cells. Pillow's resize takes five times as long."""
        if self.cell == 1:
            return colors[1:-1, 1:-1].copy()
        wider = _taller(colors.T, self.cell).T
        return _taller(wider, self.cell)[self.box.within(self.covered)]
