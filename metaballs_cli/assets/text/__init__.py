"""Setting text. HarfBuzz shapes and draws it, so it is the same on every machine that has the same fonts."""

from itertools import groupby, pairwise

import uharfbuzz as hb

from metaballs_cli.assets.artwork import Artwork, Extent
from metaballs_cli.assets.fontnames import Font, UnreadableFont
from metaballs_cli.assets.text.choosing import FontChain
from metaballs_cli.assets.text.drawing import SetText, around
from metaballs_cli.assets.text.faces import UNITS, Typeface
from metaballs_cli.assets.text.letters import Letter, letters_of, paragraphs
from metaballs_cli.assets.text.shaping import Glyph, Line, shape_line
from metaballs_cli.assets.text.wrapping import LINE_PITCH, wrapped
from metaballs_cli.invalid import Invalid

__all__ = ["UnreadableFont", "set_text"]

LEAST_LINE_GAP = 0.08  # ems between the ink of one line and of the next


def _inked(glyphs: list[Glyph]) -> dict[Glyph, Extent]:
    return {glyph: extent for glyph in glyphs if (extent := glyph.extent())}


def _line_pitch(lines: list[Line]) -> float:
    """From one baseline to the next: more than usual where tall scripts would touch."""
    pitch = LINE_PITCH
    inks = [list(_inked(line.glyphs).values()) for line in lines]
    for upper, lower in pairwise(inks):
        if upper and lower:
            pitch = max(pitch, around(upper).bottom - around(lower).top + LEAST_LINE_GAP)
    return pitch


def _centered(lines: list[Line], font: Typeface) -> list[Glyph]:
    capitals = font.font.get_metric_position_with_fallback(hb.OTMetricsTag.CAP_HEIGHT) / UNITS
    pitch = _line_pitch(lines)
    first_baseline = (capitals - pitch * (len(lines) - 1)) / 2
    glyphs = []
    for index, line in enumerate(lines):
        glyphs += [glyph.moved(-line.width / 2, first_baseline + index * pitch) for glyph in line.glyphs]
    return glyphs


def _letters_by_font(lines: list[list[Letter]]) -> dict[Typeface, str]:
    stretches: dict[Typeface, list[str]] = {}
    for line in lines:
        for font, letters in groupby(line, lambda letter: letter.font):
            if stretch := "".join(letter.text for letter in letters).strip():
                stretches.setdefault(font, []).append(stretch)
    return {font: " ".join(used) for font, used in stretches.items()}


def set_text(text: str, font: Font | None, weight: int | None, aspect: float) -> Artwork:
    """Centred lines, wrapped if they are long to suit a box that is `aspect` times as wide as it is high."""
    fonts = FontChain(font, weight, text)
    typed = [letters_of(paragraph, fonts) for paragraph in paragraphs(text) or [""]]
    lines = [shape_line(line) for line in wrapped(typed, aspect)]
    glyphs = _inked(_centered(lines, fonts.chosen))
    if glyphs:
        return SetText(glyphs, fonts.notes(_letters_by_font(typed)))
    if font and any(map(str.isalnum, text)):
        raise UnreadableFont(f"{font} draws nothing for this text; it may be damaged")
    raise Invalid("has nothing to draw")
