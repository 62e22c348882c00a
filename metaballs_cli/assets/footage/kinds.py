"""What pictures, animated images and videos have in common."""

from collections.abc import Generator
from fractions import Fraction

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Bytes, Size

type Tone = tuple[int, int, int]


class Footage:
    """Something that covers a picture of any size, cropped about its middle. Its methods raise `Invalid`."""

    seconds = Fraction(0)  # 0 for a still
    see_through: bool
    tone: Tone  # the mean colour, as it begins

    def frame_count(self, fps: Fraction) -> int:
        return max(1, round(self.seconds * fps))

    def frames(self, size: Size, fps: Fraction, first: int) -> Generator[Bytes]:
        """RGBA at `fps`, from frame `first` to the last. Closing the generator lets go of the file."""
        raise NotImplementedError


def tone_of(rgba: Bytes) -> Tone:
    red, green, blue = np.rint(rgba[..., :3].mean(axis=(0, 1))).astype(int).tolist()
    return red, green, blue


def middle(width: float, height: float, like: Size) -> tuple[float, float, float, float]:
    """The sides of the largest box of that shape in the middle of a page."""
    scale = min(width / like[0], height / like[1])
    left = max(0, (width - like[0] * scale) / 2)
    top = max(0, (height - like[1] * scale) / 2)
    return left, top, width - left, height - top


def covering(image: Image.Image, size: Size) -> Bytes:
    return np.asarray(image.resize(size, Image.Resampling.LANCZOS, middle(*image.size, like=size)))


def has_alpha(image: Image.Image) -> bool:
    return bool(np.asarray(image.getchannel("A")).min() < 255)
