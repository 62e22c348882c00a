"""Frames as indices into one palette.

A pixel's index depends only on its colour and its place. So what is still in the source is still in the file,
nothing is left behind by what moves, and frames can be converted in any order.
"""

import numpy as np

from metaballs_cli.arrays import Colors, Indices, Mask, changes_in, look_up, shared_memory, strips
from metaballs_cli.export.gif.alpha import one_bit
from metaballs_cli.export.gif.blocks import CLEAR_COLOR
from metaballs_cli.export.gif.clusters import nearest, rgb_rows
from metaballs_cli.export.gif.palette import Palette
from metaballs_cli.look import bayer
from metaballs_cli.look.frames import OPAQUE, PACKED, Frame, PaletteFrame
from metaballs_cli.pipeline.clip import Clip

BAYER = bayer.order(2).astype(PACKED)  # which of a colour's choices each pixel of a tile shows
BAYER_SIDE = len(BAYER)
CHOICES = BAYER.size
RGB_COLORS = 256**3
NOT_YET_KNOWN = 0  # in the table, which holds each index plus one

ERROR_MADE_UP = 0.75  # making up for all of it would pick far-off colours
UNSEEN_STEP = 2  # levels; a band this faint needs no dither


def _choices(colors: Colors, palette: Palette) -> Indices:
    """A row of entries for each colour: all the nearest, or where bands would show, a mix that averages to it."""
    entries = rgb_rows(palette.colors)
    wanted = rgb_rows(colors)
    closest = nearest(wanted, entries)
    choices = np.repeat(closest[:, None], CHOICES, axis=1)

    rows = np.flatnonzero(palette.would_band[closest])
    wanted = wanted[rows]
    error = np.zeros_like(wanted)
    mixes = choices[rows]
    for turn in range(1, CHOICES):
        error += wanted - entries[mixes[:, turn - 1]]
        mixes[:, turn] = nearest((wanted + ERROR_MADE_UP * error).round(), entries)
    shows = np.ptp(entries[mixes], axis=1).max(axis=1) > UNSEEN_STEP
    choices[rows[shows]] = np.sort(mixes[shows], axis=1)  # dark to light, so that neighbouring mixes line up
    return choices


def lasting_entries(palette: Palette) -> Mask:
    """Those that the palette's lasting colours are drawn with."""
    return np.isin(np.arange(len(palette.colors)), _choices(palette.lasting, palette))


class Quantizer:
    """Each colour's choices are worked out when it is first seen. Workers that race to it write the same values."""

    def __init__(self, clip: Clip, palette: Palette) -> None:
        self._matte = clip.scene.matte
        self._transparent = clip.look.transparent
        self._palette = palette
        self._colors = palette.colors
        if self._transparent:
            self._colors = np.concatenate([palette.colors, np.array([CLEAR_COLOR], PACKED)])
        index_type = np.min_scalar_type(len(palette.colors))
        memory = shared_memory(RGB_COLORS * CHOICES * index_type.itemsize)  # a clip uses little of it
        self._table = np.frombuffer(memory, index_type)
        width, _ = clip.size
        self._pattern = np.tile(BAYER, (1, width // BAYER_SIDE + 2))  # wide enough to start at any column

    def _indices(self, colors: Colors, left: int, top: int) -> Indices:
        """For colours whose first pixel lies at (left, top) in the picture."""
        if self._transparent:
            colors = one_bit(colors, self._matte)
        _, width = colors.shape
        places = colors & ~OPAQUE
        places *= CHOICES
        for row in range(BAYER_SIDE):
            places[row::BAYER_SIDE] += self._pattern[(top + row) % BAYER_SIDE, left % BAYER_SIDE :][:width]
        indices: Indices = self._table.take(places, mode="wrap")  # which skips the check of bounds
        unknown = np.flatnonzero(indices == NOT_YET_KNOWN)
        if len(unknown):
            unknown_places = places.take(unknown)
            in_order = np.sort(unknown_places // CHOICES)
            new_colors = in_order[changes_in(in_order)]  # `unique` takes ten times as long
            self._table.reshape(-1, CHOICES)[new_colors] = _choices(new_colors, self._palette) + 1
            indices.put(unknown, self._table.take(unknown_places))
        indices -= 1
        if self._transparent:
            indices[colors == CLEAR_COLOR] = len(self._colors) - 1
        return indices

    def indexed(self, frame: Frame) -> PaletteFrame:
        if isinstance(frame, PaletteFrame) and not self._palette.would_band.any():  # only its palette needs looking up
            new_indices = self._indices(frame.palette[:, None], left=0, top=0).ravel()
            pixels = look_up(new_indices, frame.pixels)
            return PaletteFrame(frame.size, frame.box, pixels, int(new_indices[frame.outside]), palette=self._colors)

        background = self._indices(np.full(BAYER.shape, frame.background, PACKED), left=0, top=0)
        outside = int(background[0, 0])
        background_is_dithered = (background != outside).any()
        box = frame.whole if background_is_dithered else frame.box
        colors = frame.colors(box)
        indices = np.empty(box.shape, self._table.dtype)
        for rows in strips(box.shape):
            indices[rows] = self._indices(colors[rows], left=box.left, top=box.top + rows.start)
        return PaletteFrame(size=frame.size, box=box, pixels=indices, outside=outside, palette=self._colors)
