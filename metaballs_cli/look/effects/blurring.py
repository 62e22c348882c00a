"""Wide Gaussian blurs of a drawing, worked out on a coarse grid."""

import math

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Floats, Size, look_up
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import Frame, PaletteFrame

REACH = 3.5  # spreads, at which a Gaussian is cut off
CELLS = 108  # along the shorter side
MOST_CELLS = 1024  # along the longer side
SAMPLES = 4  # along a cell's side; a few are enough under a wide blur
SINGLE_THREAD_WORK = 200_000  # multiplications, below which BLAS starts no threads


def _product(left: Floats, right: Floats) -> Floats:
    """`left @ right` in blocks so small that BLAS does not start threads, which would fight ours for the cores."""
    rows, columns = left.shape
    block_rows = max(2, SINGLE_THREAD_WORK // right.size)
    blocks = np.zeros((math.ceil(rows / block_rows), block_rows, columns), np.float32)
    blocks.reshape(-1, columns)[:rows] = left
    product: Floats = blocks @ right
    return product.reshape(-1, right.shape[1])[:rows]


class Blurring:
    """The grid that a picture of one size is blurred on. With `wrap`, what leaves one side enters at the other."""

    def __init__(self, size: Size, wrap: bool) -> None:
        self._size = size
        self._wrap = wrap
        cell = max(round(min(size) / CELLS), math.ceil(max(size) / MOST_CELLS))
        self._spacing = max(1, cell // SAMPLES)
        self.cell = cell - cell % self._spacing

    def _weights(self, length: int, spread: float) -> Floats:
        """A matrix from the cells along one side to those cells and one more at each end."""
        cells = math.ceil(length / self.cell)
        apart = (np.arange(-1, cells + 1)[:, None] - np.arange(cells)) * float(self.cell)
        if self._wrap:
            apart = (apart + length / 2) % length - length / 2
        spreads_apart = apart / max(spread, self.cell / 2)
        # Lowered to meet 0 where it is cut off, so that no rim shows.
        weights = np.exp(-0.5 * np.minimum(np.square(spreads_apart), REACH**2)) - np.exp(-0.5 * REACH**2)
        normalized: Floats = weights / weights.sum(axis=1, keepdims=True)
        return normalized.astype(np.float32)

    def gaussian(self, spread: float, strength: float) -> "Gaussian":
        """`spread` is the standard deviation, in pixels. The result is multiplied by `strength`."""
        width, height = self._size
        return Gaussian(across=self._weights(width, spread) * strength, down=self._weights(height, spread))

    def planes(self, drawing: Frame) -> Floats:
        """Red, green and blue multiplied by alpha, and alpha, from 0 to 255, for each cell of the drawing's box."""
        grid = Grid(drawing.box, self.cell)
        sampled = slice(self._spacing // 2, None, self._spacing)
        if isinstance(drawing, PaletteFrame):
            samples = look_up(drawing.palette, drawing.over(grid.covered)[sampled, sampled])
        else:
            samples = np.ascontiguousarray(drawing.over(grid.covered)[sampled, sampled])
        image = Image.frombuffer("RGBA", samples.shape[::-1], samples, "raw", "RGBA", 0, 1)
        means = image.convert("RGBa").reduce(self.cell // self._spacing)
        channels = np.frombuffer(means.tobytes(), np.uint8).reshape(*grid.cells.shape, 4)
        return channels.transpose(2, 0, 1).astype(np.float32, order="C")


class Gaussian:
    def __init__(self, across: Floats, down: Floats) -> None:
        self._across = across
        self._down = down

    def blurred(self, planes: Floats, source: Grid, target: Grid) -> Floats:
        """From planes over the source's cells to planes over the target's bordered cells."""
        source_rows, source_columns = source.cells.slices
        target_rows, target_columns = target.bordered.slices
        across = self._across[target_columns, source_columns].T
        down = self._down[target_rows, source_rows]
        count, rows, columns = planes.shape
        widened = _product(planes.reshape(-1, columns), across).reshape(count, rows, -1)
        return np.stack([_product(down, plane) for plane in widened])
