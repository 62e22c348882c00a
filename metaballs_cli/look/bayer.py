"""Bayer's ordered pattern, which hides the steps between 8-bit levels and compresses far better than noise."""

import numpy as np

from metaballs_cli.arrays import Floats

PERIOD = 8  # pixels a side


def order(side: int) -> Floats:
    """The turn of each pixel in a tile, from 0. `side` is a power of two."""
    turns = np.zeros((1, 1), np.float32)
    while len(turns) < side:
        turns = np.block([[4 * turns, 4 * turns + 2], [4 * turns + 3, 4 * turns + 1]])
    return turns


def thresholds() -> Floats:
    """One tile of them, strictly between 0 and 1, so that a whole level stays as it is."""
    tile: Floats = (order(PERIOD) + 0.5) / PERIOD**2
    return tile
