"""Glyphs as coverage, at any size."""

import math
from typing import TYPE_CHECKING

import numpy as np
import uharfbuzz as hb

from metaballs_cli.arrays import Box, Bytes, Floats, Size
from metaballs_cli.assets.artwork import Extent
from metaballs_cli.assets.text.faces import UNITS
from metaballs_cli.assets.text.shaping import Glyph
lazy from metaballs_cli.assets.text import emoji

if TYPE_CHECKING:
    from PIL import Image

TILE = 2048  # pixels a side, as HarfBuzz limits the size of one picture
# Where a glyph's outlines overlap, their shared edge counts twice. Small type is drawn larger, which hides that.
LEAST_PIXELS_PER_EM = 96
MOST_OVERSAMPLING = 8


def around(extents: list[Extent]) -> Extent:
    lefts, tops, rights, bottoms = zip(*extents, strict=True)
    return Extent(min(lefts), min(tops), max(rights), max(bottoms))


def _stencil_of(glyph: Glyph) -> Image.Image | None:
    source = glyph.font.face.source
    if not (source.has_color_png or source.has_color_paint or source.has_color_layers):
        return None
    return emoji.stencil(glyph) if emoji.is_colored(glyph) else None


class SetText:
    """Text that has been set: an `Artwork`."""

    def __init__(self, glyphs: dict[Glyph, Extent], notes: tuple[str, ...]) -> None:
        self.extent = around(list(glyphs.values()))
        self.notes = notes
        self._outlines: list[Glyph] = []
        self._stencils: list[tuple[Image.Image, Extent]] = []
        distinct = {(glyph.font, glyph.number): glyph for glyph in glyphs}
        stencils = {key: _stencil_of(glyph) for key, glyph in distinct.items()}
        for glyph, extent in glyphs.items():
            if stencil := stencils[glyph.font, glyph.number]:
                self._stencils.append((stencil, extent))
            else:
                self._outlines.append(glyph)

    def _draw_tile(self, tile: Box, across: float, down: float) -> Bytes:
        """`across` and `down` are pixels to an em."""
        raster = hb.RasterDraw()
        raster.extents = hb.RasterExtents(0, 0, *tile.size, 0)
        for glyph in self._outlines:
            x = (glyph.x - self.extent.left) * across - tile.left
            y = (glyph.y - self.extent.top) * down - tile.top
            raster.transform = (across / UNITS, 0, 0, -down / UNITS, x, y)
            raster.draw_glyph(glyph.font.font, glyph.number)
        image = raster.render()
        if image is None:
            raise MemoryError
        width, height = tile.size
        return np.frombuffer(image.buffer, np.uint8).reshape(height, -1)[:, :width]

    def _draw(self, size: Size) -> Bytes:
        whole = Box(0, 0, *size)
        across = size[0] / self.extent.width
        down = size[1] / self.extent.height
        ink = np.empty(whole.shape, np.uint8)
        for top in range(0, whole.bottom, TILE):
            for left in range(0, whole.right, TILE):
                tile = Box(left, top, left + TILE, top + TILE) & whole
                ink[tile.slices] = self._draw_tile(tile, across, down)
        for stencil, extent in self._stencils:
            box = whole & Box(
                left=round((extent.left - self.extent.left) * across),
                top=round((extent.top - self.extent.top) * down),
                right=round((extent.right - self.extent.left) * across),
                bottom=round((extent.bottom - self.extent.top) * down),
            )
            if box:
                ink[box.slices] = np.maximum(ink[box.slices], np.asarray(stencil.resize(box.size)))
        return ink

    def coverage(self, size: Size) -> Floats:
        width, height = size
        pixels_per_em = max(width / self.extent.width, height / self.extent.height)
        times = min(math.ceil(LEAST_PIXELS_PER_EM / pixels_per_em), MOST_OVERSAMPLING)
        ink = self._draw((width * times, height * times))
        total = np.zeros((height, width), np.float32)
        for row in range(times):
            for column in range(times):
                total += ink[row::times, column::times]
        total /= 255 * times**2
        return total

    def colors(self, size: Size) -> None:
        return None
