"""Words as a mask, set in the user's font or in the built-in one."""

import unicodedata
from pathlib import Path
from typing import Any, cast

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from metaballs_cli.arrays import Floats
from metaballs_cli.invalid import Invalid

# Font sizes, in pixels.
LARGEST_SIZE = 512
SMALLEST_SIZE = 8
MEASURING_SIZE = 64
COMPARING_SIZE = 48  # large enough to tell a letter from the sign for a missing one

LONGEST_SIDE = 4096  # of the mask: long text is set smaller
MARGIN = 2  # pixels, so that soft edges are not cut
LINE_GAP = 0.05  # of the font size
BUILT_IN_STROKE = 0.028  # of the font size: without it, the built-in font is too thin to look liquid
UNASSIGNED = "\U0010ffff"  # no font has it, so it shows what a missing letter looks like


class UnreadableFont(Invalid):
    """The fault is in the font, not in the text."""


def _load_font(file: Path | None, size: int) -> ImageFont.FreeTypeFont:
    if file:
        return ImageFont.FreeTypeFont(file, size)
    return cast(ImageFont.FreeTypeFont, ImageFont.load_default(size))  # given a size, it is never the bitmap font


def _tidy(text: str) -> str:
    """With accents joined to their letters, and one kind of line end and of space."""
    text = unicodedata.normalize("NFC", "\n".join(text.splitlines()))
    return text.replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ")


def _check_letters(text: str, file: Path | None) -> None:
    font = _load_font(file, COMPARING_SIZE)
    if file:
        font = font.font_variant(layout_engine=ImageFont.Layout.BASIC)  # each letter as it is, with no shaping

    def drawing(letter: str) -> tuple[float, bytes]:
        return font.getlength(letter), bytes(font.getmask(letter))

    missing = drawing(UNASSIGNED)
    for letter in dict.fromkeys(text):
        if letter not in " \n" and drawing(letter) == missing:
            font_name = file.name if file else "the built-in font"
            raise Invalid(f"{font_name} has no {letter!r} (U+{ord(letter):04X}); give a --font that has it")


def _bounds(text: str, **typesetting: Any) -> tuple[float, float, float, float]:
    return ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, **typesetting)


def _fitting_size(text: str, file: Path | None) -> int:
    _, _, right, bottom = _bounds(text, font=_load_font(file, MEASURING_SIZE))
    size = int(MEASURING_SIZE * LONGEST_SIDE / max(right, bottom, 1))
    return max(SMALLEST_SIZE, min(LARGEST_SIZE, size))


def _draw(text: str, file: Path | None) -> Image.Image:
    size = _fitting_size(text, file)
    typesetting: dict[str, Any] = {
        "font": _load_font(file, size),
        "spacing": size * LINE_GAP,
        "align": "center",
        "stroke_width": 0 if file else round(size * BUILT_IN_STROKE),
    }
    left, top, right, bottom = _bounds(text, **typesetting)
    image = Image.new("L", (int(right - left) + 2 * MARGIN, int(bottom - top) + 2 * MARGIN))
    ImageDraw.Draw(image).multiline_text((MARGIN - left, MARGIN - top), text, fill=255, **typesetting)
    return image


def text_mask(text: str, font: Path | None) -> Floats:
    """How much of each pixel the letters cover, with the lines centred."""
    text = _tidy(text)
    try:
        _check_letters(text, font)
        image = _draw(text, font)
    except OSError as error:
        raise UnreadableFont(f"cannot read {font} ({error}); use a TrueType or OpenType file") from None
    return np.asarray(image, np.float32) / 255
