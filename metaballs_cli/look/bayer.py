"""Bayer's ordered pattern, which hides the steps between 8-bit levels and compresses far better than noise."""

import numpy as np

from metaballs_cli.arrays import Floats

PERIOD = 8  # pixels a side


def thresholds() -> Floats:
    """One tile of them, strictly between 0 and 1, so that a whole level stays as it is."""
    order = np.zeros((1, 1), np.float32)
    while len(order) < PERIOD:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    tile: Floats = (order + 0.5) / order.size
    return tile
