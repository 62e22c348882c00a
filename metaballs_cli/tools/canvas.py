"""What the labelled pictures share."""

from collections.abc import Iterable
from pathlib import Path

import imageio.v3 as imageio
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from metaballs_cli.export.outlet import writing

PAPER = (30, 30, 34)
INK = (228, 228, 232)
FAINT = (72, 72, 80)
CURVE_COLOR = (245, 72, 127)
LABEL_HEIGHT = 22
LABEL_TOP = 3
QUICK_COMPRESSION = 2  # these pictures are for a look, not for keeping
FONT = ImageFont.load_default(14)


def one_line(text: str) -> str:
    return " ".join(text.split())


def text_strip(text: str, width: int) -> Image.Image:
    """An image of its own, which cuts a long label off."""
    strip = Image.new("RGB", (width, LABEL_HEIGHT), PAPER)
    ImageDraw.Draw(strip).text((0, LABEL_TOP), text, fill=INK, font=FONT)
    return strip


def save(image: Image.Image, output: str, inputs: Iterable[Path]) -> None:
    png = imageio.imwrite("<bytes>", np.asarray(image), extension=".png", compress_level=QUICK_COMPRESSION)
    with writing(output, inputs) as outlet:
        outlet.write([png])
