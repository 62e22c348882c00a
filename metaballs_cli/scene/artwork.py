"""The scene's text or logo, as a mask cropped to its ink."""

import unicodedata
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from metaballs_cli.arrays import Array, Box
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.model import Scene

LETTER_HEIGHT = 512
LONGEST_SIDE = 4096
UNASSIGNED = "\U0010ffff"  # no font has it, so it shows what a missing letter looks like


def _font(file: Path | None, size: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.FreeTypeFont(file, size) if file else ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


def _check_letters(text: str, file: Path | None) -> None:
    font = _font(file, 48).font_variant(layout_engine=ImageFont.Layout.BASIC) if file else _font(None, 48)

    def drawing(letter: str) -> tuple[float, bytes]:
        return font.getlength(letter), bytes(font.getmask(letter))

    blank = drawing(UNASSIGNED)
    for letter in dict.fromkeys(text):
        if letter not in " \n" and drawing(letter) == blank:
            font_name = file.name if file else "the built-in font"
            raise Invalid(f"{font_name} has no {letter!r} (U+{ord(letter):04X}); give a --font that has it")


def _text_mask(text: str, file: Path | None) -> Array:
    text = unicodedata.normalize("NFC", "\n".join(text.splitlines())).replace("\t", " ").replace("\u00a0", " ")
    _check_letters(text, file)
    measure = ImageDraw.Draw(Image.new("L", (1, 1)))
    extent = max(measure.multiline_textbbox((0, 0), text, _font(file, 64))[2:])
    size = max(8, min(LETTER_HEIGHT, int(64 * LONGEST_SIDE / max(extent, 1))))
    weight = 0 if file else round(size * 0.028)  # the built-in font is too thin to look liquid
    font, spacing = _font(file, size), size * 0.05
    box = measure.multiline_textbbox((0, 0), text, font, None, spacing, "center", stroke_width=weight)
    image = Image.new("L", (int(box[2] - box[0]) + 4, int(box[3] - box[1]) + 4))
    corner = (2 - box[0], 2 - box[1])
    ImageDraw.Draw(image).multiline_text(corner, text, 255, font, None, spacing, "center", stroke_width=weight)
    return np.asarray(image, np.float32) / 255


def artwork_mask(scene: Scene) -> Array:
    key = "shape" if scene.shape else "text"
    try:
        if scene.shape:
            from metaballs_cli.assets.images import logo_mask

            mask = logo_mask(scene.shape)
        else:
            mask = _text_mask(scene.text or "", scene.font)
    except Invalid as error:
        raise scene.error(key, error.problem) from None
    except OSError as error:
        raise scene.error("font", f"cannot read {scene.font} ({error}); use a TrueType or OpenType file") from None
    if not (ink := Box.around(mask > 0.25)):
        raise scene.error(key, "has nothing to draw")
    return mask[ink.slices]
