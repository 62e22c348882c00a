"""Coloured glyphs as ink of one colour."""

import io

import numpy as np
import uharfbuzz as hb
from PIL import Image

from metaballs_cli.arrays import smoothstep
from metaballs_cli.assets.fontnames import UnreadableFont
from metaballs_cli.assets.text.shaping import Glyph

PAINTED_SIDE = 512  # pixels, for a glyph of coloured outlines
LARGEST_BITMAP = 2048  # pixels a side; real fonts stop at a few hundred
# Between these differences in lightness from the main colour, of 255, a detail becomes a hole.
FAINT_DETAIL = 55
CLEAR_DETAIL = 80


def is_colored(glyph: Glyph) -> bool:
    source = glyph.font.face.source
    if source.has_color_png and glyph.font.font.get_glyph_color_png(glyph.number).data:
        return True
    return bool(source.glyph_has_color_paint(glyph.number) or source.get_glyph_color_layers(glyph.number))


def _painted(glyph: Glyph) -> Image.Image:
    box = glyph.font.font.get_glyph_extents(glyph.number)
    across = PAINTED_SIDE / box.width
    down = PAINTED_SIDE / box.height
    painter = hb.RasterPaint()
    painter.transform = (across, 0, 0, down, -box.x_bearing * across, -box.y_bearing * down)
    painter.extents = hb.RasterExtents(0, 0, PAINTED_SIDE, PAINTED_SIDE, 0)
    painter.paint_glyph(glyph.font.font, glyph.number)
    painting = painter.render()
    if painting is None:
        raise ValueError("nothing was painted")
    return Image.frombytes("RGBA", (PAINTED_SIDE, PAINTED_SIDE), painting.buffer, "raw", "BGRa")


def _picture(glyph: Glyph) -> Image.Image:
    png = glyph.font.font.get_glyph_color_png(glyph.number).data
    if not png:
        return _painted(glyph)
    bitmap = Image.open(io.BytesIO(png), formats=["PNG"])
    if max(bitmap.size) > LARGEST_BITMAP:
        raise ValueError("too large")
    return bitmap.convert("RGBA")


def stencil(glyph: Glyph) -> Image.Image:
    """Coverage over the glyph's extent: its silhouette, with eyes and other details cut out."""
    try:
        picture = _picture(glyph)
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise UnreadableFont(f"{glyph.font.face.family} holds a damaged picture; give another font") from None
    alpha = np.asarray(picture.getchannel("A"), np.float32)
    lightness = np.asarray(picture.convert("L"), np.float32)
    main_lightness = np.quantile(lightness[alpha >= alpha.max() / 2], 0.5, method="lower")
    holes = smoothstep(FAINT_DETAIL, CLEAR_DETAIL, np.abs(lightness - main_lightness))
    return Image.fromarray((alpha * (1 - holes)).round().astype(np.uint8))
