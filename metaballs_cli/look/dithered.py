"""Enlarging a coarse grid between the 8-bit levels, and dithering it, so that a dark wash shows no bands."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import FRACTION_BITS, ONE, Box, Colors
from metaballs_cli.look import bayer
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import unpack
from metaballs_cli.look.imaging import interleaved

FINE_WHITE = 255 * ONE
type Fine = NDArray[np.uint16]  # with ONE step to a level
CHANNELS = 4
# A strip's temporaries should stay in the processor's cache, but each strip also enlarges a border in vain.
STRIP_CELLS = 18  # rows of them
STRIP_AREAS = (1 << 17, 1 << 21)  # pixels, at least and at most


@lru_cache(maxsize=8)
def _pattern(width: int, height: int) -> Fine:
    """With a period to spare each way."""
    tile = (bayer.thresholds() * ONE).astype(np.uint16)
    return np.tile(tile[..., None], (height // bayer.PERIOD + 2, width // bayer.PERIOD + 2, CHANNELS))


def strips_of(grid: Grid) -> Iterator[Grid]:
    box, cell = grid
    fewest, most = (pixels // (box.size[0] * cell) for pixels in STRIP_AREAS)
    rows = cell * max(1, fewest, min(STRIP_CELLS, most))
    for top in range(grid.covered.top, box.bottom, rows):
        yield Grid(Box(box.left, top, box.right, top + rows) & box, cell)


def in_pixels[Number: np.generic](strip: Grid, planes: NDArray[Number]) -> NDArray[Number]:
    """From four planes over its `bordered` cells to its pixels, with a last axis of channels."""
    return strip.enlarged(interleaved(list(planes)))


def dither(values: Fine, strip: Box, out: Colors) -> None:
    """Writes a strip's colours, and spoils `values`. The pattern is fixed to the picture, so it stands still."""
    width, height = strip.size
    pattern = _pattern(1 << width.bit_length(), 1 << height.bit_length())  # few sizes, so that they are kept
    values += pattern[strip.top % bayer.PERIOD :, strip.left % bayer.PERIOD :][:height, :width]
    np.right_shift(values, FRACTION_BITS, out=unpack(out), casting="unsafe")
