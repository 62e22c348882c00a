"""What the labelled pictures share."""

from collections.abc import Iterable
from pathlib import Path

import imageio.v3 as imageio
import numpy as np
from PIL import Image, ImageFont

from metaballs_cli.export.outlet import writing

PAPER, INK, FAINT = (30, 30, 34), (228, 228, 232), (72, 72, 80)
FONT = ImageFont.load_default(14)


def save(image: Image.Image, output: str, inputs: Iterable[Path]) -> None:
    with writing(output, inputs) as outlet:
        outlet.write([imageio.imwrite("<bytes>", np.asarray(image), extension=".png", compress_level=2)])
