"""Enlarging a coarse grid between the 8-bit levels, and dithering it, so that a dark wash shows no bands."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Colors, Floats, strips
from metaballs_cli.look.enlarge import FRACTION_BITS, ONE, Grid
from metaballs_cli.look.frames import PACKED

Fine = NDArray[np.uint16]  # rows of channels, four to a pixel, with ONE step to a level
CHANNELS = 4
FINE_WHITE = 255 * ONE
STRIP_VALUES = 1 << 19  # temporaries of this size stay in the processor's cache
PERIOD = 8  # pixels a side of the pattern. An ordered one compresses far better than noise


@lru_cache(maxsize=8)
def _pattern(width: int, height: int) -> Fine:
    """Bayer's thresholds, with a period to spare each way. None is 0 or ONE, so a whole level stays as it is."""
    order = np.zeros((1, 1), np.uint16)
    while len(order) < PERIOD:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    step = ONE // order.size
    thresholds = np.repeat(order * step + step // 2, CHANNELS, axis=1)
    return np.tile(thresholds, (height // PERIOD + 2, width // PERIOD + 2))


def _between_rows(values: Fine, factor: int) -> Fine:
    """`factor` rows on the way from the middle of each row to the middle of the next."""
    uppers = values[:-1]
    rises = np.subtract(values[1:], uppers, dtype=np.float32)
    rises *= 1 / factor
    steps = rises.astype(np.int16)
    if factor % 2 == 0:  # a cell's middle is between two pixels
        current = uppers + (steps >> 1).view(np.uint16)
    else:
        current = uppers.copy()
    wrapping_steps = steps.view(np.uint16)  # adding one that falls wraps round
    between = np.empty((len(uppers), factor, values.shape[1]), np.uint16)
    for row in range(factor):
        between[:, row] = current
        current += wrapping_steps
    return between.reshape(-1, values.shape[1])


def _turned(values: Fine) -> Fine:
    """With rows of pixels and columns of pixels swapped."""
    return np.ascontiguousarray(values.view(np.uint64).T).view(np.uint16)


def _interleaved(planes: Floats) -> Fine:
    _, height, width = planes.shape
    cells = np.empty((height, width * CHANNELS), np.uint16)
    for rows in strips((height, width)):
        for channel, plane in enumerate(planes):
            cells[rows, channel::CHANNELS] = plane[rows].clip(0, 1) * FINE_WHITE + 0.5
    return cells


def fine_strips(grid: Grid, planes: Floats) -> Iterator[tuple[Box, Fine]]:
    """The grid's box a strip at a time, from four planes of 0 to 1 over its `bordered` cells."""
    box, cell = grid
    cells = _interleaved(planes)
    # What is enlarged begins in the middle of the border's cell.
    left = grid.covered.left - cell + cell // 2
    top = grid.covered.top - cell + cell // 2
    if cell == 1:
        wider = cells[:, CHANNELS:-CHANNELS]
    else:
        wider = _turned(_between_rows(_turned(cells), cell)[box.left - left : box.right - left])
    count = max(1, STRIP_VALUES // (wider.shape[1] * cell))
    for first in range(0, len(wider) - 1, count):
        rows = wider[first : first + count + 1]
        values = rows[:-1] if cell == 1 else _between_rows(rows, cell)
        strip_top = top + first * cell
        strip = Box(box.left, strip_top, box.right, strip_top + len(values)) & box
        if strip:
            yield strip, values[strip.top - strip_top : strip.bottom - strip_top]


def dither(values: Fine, strip: Box, out: Colors) -> None:
    """Writes a strip's colours, and spoils `values`. The pattern is fixed to the picture, so it stands still."""
    width, height = strip.size
    pattern = _pattern(1 << width.bit_length(), 1 << height.bit_length())  # few sizes, so that they are kept
    values += pattern[strip.top % PERIOD :, strip.left % PERIOD * CHANNELS :][:height, : width * CHANNELS]
    np.right_shift(values, FRACTION_BITS, out=out.view(np.uint8), casting="unsafe")


def dithered(grid: Grid, planes: Floats) -> Colors:
    """A new array of the box's pixels."""
    pixels = np.empty(grid.box.shape, PACKED)
    for strip, values in fine_strips(grid, planes):
        dither(values, strip, out=pixels[strip.within(grid.box)])
    return pixels
