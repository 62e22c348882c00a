"""Enlarging a coarse grid of packed colours, for effects that are too smooth to compute at every pixel."""

import numpy as np

from metaballs_cli.arrays import Array, strips
from metaballs_cli.look.frames import PACKED


def _taller(grid: Array, factor: int) -> Array:
    """Rows blended linearly, from the middle of the first row to the middle of the last."""
    channels = np.ascontiguousarray(grid).view(np.uint8)
    taller = np.empty((len(grid) - 1, factor, channels.shape[1]), np.uint8)
    for rows in strips(channels[1:].shape):
        above, below = channels[:-1][rows].astype(np.uint16), channels[1:][rows].astype(np.uint16)
        rise = below - above  # wraps when falling, and wraps back in the sum
        above = above * 256 + 128
        for row in range(factor):
            blended = rise * round(256 * (row + (0.5 if factor % 2 == 0 else 0)) / factor)
            blended += above
            blended >>= 8
            taller[rows, row] = blended
    return taller.reshape(-1, channels.shape[1]).view(PACKED)


def enlarge(grid: Array, factor: int) -> Array:
    """The grid without its border of one cell, `factor` times as large. Pillow's resize takes five times as long."""
    if factor == 1:
        return grid[1:-1, 1:-1].copy()
    inner = slice(factor - factor // 2, -(factor // 2))
    return _taller(_taller(grid.T, factor)[inner].T, factor)[inner]
