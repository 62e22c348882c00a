"""True-colour frames as indices into one palette.

A pixel's index depends only on its colour and its place, so what is still in the source is still in the file.
Colours are looked up in a cube of 64 cells a side, whose cells are numbered red first, then green, then blue.
"""

import numpy as np

from metaballs_cli.arrays import Colors, Indices, Integers, strips
from metaballs_cli.export.gif.alpha import one_bit
from metaballs_cli.export.gif.blocks import CLEAR_COLOR
from metaballs_cli.export.gif.palette import choose_palette
from metaballs_cli.look.frames import PACKED, Frame, PaletteFrame, unpack
from metaballs_cli.pipeline.clip import Clip

CUBE_SIDE = 64
CUBE_CELLS = CUBE_SIDE**3
CELL_LEVELS = 256 // CUBE_SIDE
CELL_CENTERS = np.arange(CUBE_SIDE, dtype=np.float32) * CELL_LEVELS + (CELL_LEVELS - 1) / 2
NEVER_NEAREST = np.float32(1e9)  # a squared distance

BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
BAYER_SIDE = len(BAYER)
DITHER_CHOICES = 4  # entries that are mixed to make one colour
ONE_LEVEL_OF_GREY = 0x010101


def _cells(colors: Colors) -> Integers:
    """Each colour's cell: the top six bits of each channel, side by side."""
    return (colors >> 2 & 0x3F) | (colors >> 4 & 0xFC0) | (colors >> 6 & 0x3F000)


def _nearest_entries(palette: Colors) -> Indices:
    """For each cell, the opaque entry nearest to it."""
    entries = unpack(palette)[:, :3].astype(np.float32)
    red, green, blue = (np.square(CELL_CENTERS[:, None] - entries[:, channel]) for channel in range(3))
    red_and_green = green[:, None] + red + np.where(palette == CLEAR_COLOR, NEVER_NEAREST, 0)
    return np.array([(red_and_green + of_blue).argmin(axis=-1) for of_blue in blue], np.uint8).ravel()


def _choices(palette: Colors, dither: bool) -> Indices:
    """One cube of entries after another. A cell's entries average to its colour: each makes up for those before it."""
    nearest = _nearest_entries(palette)
    if not dither:
        return nearest
    entries = unpack(palette)[:, :3].T.astype(np.int16)
    wanted = np.indices((CUBE_SIDE,) * 3, np.int16).reshape(3, -1)[::-1] * CELL_LEVELS
    error = np.zeros_like(wanted)
    cubes = []
    for _ in range(DITHER_CHOICES):
        aim = wanted + CELL_LEVELS // 2 + error * 3 // 4  # making up for all of the error would pick far-off colours
        red, green, blue = (aim.clip(0, 255) >> 2).astype(np.int32)
        cube = nearest.take(red | green << 6 | blue << 12)
        error += wanted - entries.take(cube, axis=1)
        cubes.append(cube)
    return np.concatenate(cubes)


class Quantizer:
    def __init__(self, clip: Clip, colors: int, dither: bool) -> None:
        self._matte = clip.scene.matte
        self._transparent = clip.look.transparent
        self._exact, shading = choose_palette(clip, colors)
        self._palette = np.concatenate([self._exact, shading])
        self._choices = _choices(self._palette, dither)

        width, _ = clip.size
        tile = BAYER if dither else np.zeros_like(BAYER)
        pattern = np.tile(tile, (1, width // BAYER_SIDE + 2)).astype(PACKED)  # wide enough to start at any column
        # The pattern's coarse part picks one of the cubes, and its fine part hides the steps between cells.
        self._cube_starts = pattern // CELL_LEVELS * CUBE_CELLS
        self._nudges = (pattern % CELL_LEVELS * ONE_LEVEL_OF_GREY).astype(PACKED)

    def _indices(self, colors: Colors, left: int, top: int) -> Indices:
        """For colours whose first pixel lies at (left, top) in the picture."""
        if self._transparent:
            colors = one_bit(colors, self._matte)
        colors = np.ascontiguousarray(colors)
        height, width = colors.shape
        rows = (np.arange(height) + top) % BAYER_SIDE
        columns = slice(left % BAYER_SIDE, left % BAYER_SIDE + width)
        nudges = self._nudges[rows, columns].view(np.uint8)
        nudged = np.minimum(colors.view(np.uint8), ~nudges) + nudges  # a sum that stops at 255
        places = _cells(nudged.view(PACKED)) + self._cube_starts[rows, columns]
        indices: Indices = self._choices.take(places, mode="wrap")  # which skips the check of bounds
        for index, color in enumerate(self._exact):
            np.copyto(indices, index, where=colors == color)
        return indices

    def indexed(self, frame: Frame) -> PaletteFrame:
        background = self._indices(np.full(BAYER.shape, frame.background, PACKED), left=0, top=0)
        outside = int(background[0, 0])
        background_is_dithered = (background != outside).any()
        box = frame.whole if background_is_dithered else frame.box
        colors = frame.colors(box)
        indices = np.empty(box.shape, np.uint8)
        for rows in strips(box.shape):
            indices[rows] = self._indices(colors[rows], left=box.left, top=box.top + rows.start)
        return PaletteFrame(size=frame.size, box=box, pixels=indices, outside=outside, palette=self._palette)
