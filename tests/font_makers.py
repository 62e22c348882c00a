"""Tiny fonts whose glyphs are bars, so that a test can tell from the picture which was drawn."""

import io
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

EM = 1000
ADVANCE = 1000
BAR = 500  # wide


def _bar(height, width=BAR):
    pen = TTGlyphPen(None)
    if height:
        pen.moveTo((0, 0))
        for corner in (0, height), (width, height), (width, 0):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def bars(family, heights, style="Regular", weight=400, features="", width=BAR):
    """`heights` is by letter, whose glyph is called uXXXX, or by the name of a glyph that has no letter."""
    names = {key: f"u{ord(key):04X}" if len(key) == 1 else key for key in heights}
    glyphs = {".notdef": _bar(0)} | {names[key]: _bar(height, width) for key, height in heights.items()}
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(key): name for key, name in names.items() if len(key) == 1})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": style, "psName": f"{family}PS-{style}"})
    builder.setupOS2(usWeightClass=weight, sCapHeight=700, fsSelection=int("Italic" in style))
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    builder.font["head"].macStyle = 2 if "Italic" in style else 0
    return builder


def collection(file, *builders):
    fonts = TTCollection()
    fonts.fonts = [builder.font for builder in builders]
    fonts.save(file)
    return Path(file)


def painted_emoji(letter):
    """A yellow bar, with a black one over the lowest quarter of it."""
    builder = bars("Painted Emoji", {letter: 800, "face": 800, "mouth": 200})
    builder.setupCPAL([[(1, 1, 0, 1), (0, 0, 0, 1)]])
    builder.setupCOLR({f"u{ord(letter):04X}": [("face", 0), ("mouth", 1)]})
    return builder


def bitmap_emoji(letter):
    """The same as a PNG."""
    picture = Image.new("RGBA", (50, 80), "yellow")
    picture.paste("black", (0, 60, 50, 80))
    png = io.BytesIO()
    picture.save(png, "PNG")
    builder = bars("Bitmap Emoji", {letter: 0})
    name = f"u{ord(letter):04X}"
    strike = Strike(ppem=100)
    strike.glyphs[name] = Glyph(glyphName=name, graphicType="png ", imageData=png.getvalue())
    builder.font["sbix"] = newTable("sbix")
    builder.font["sbix"].strikes[100] = strike
    return builder
