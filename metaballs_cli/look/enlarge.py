"""Coarse grids, for colours that are too smooth to be worth computing at every pixel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box
from metaballs_cli.look import imaging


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

    def enlarged[Number: np.generic](self, values: NDArray[Number]) -> NDArray[Number]:
        """The box's pixels, from the `bordered` cells. A last axis of channels is allowed."""
        return imaging.enlarged(values, self.cell)[self.box.within(self.covered.grown(self.cell))]
