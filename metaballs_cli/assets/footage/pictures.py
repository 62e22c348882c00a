"""Photos, drawings and animated images as footage."""

import io
from bisect import bisect_right
from collections.abc import Generator, Iterator
from fractions import Fraction

import numpy as np
from PIL import Image, ImageSequence

from metaballs_cli.arrays import Bytes, Size
from metaballs_cli.assets import images
from metaballs_cli.assets.artwork import Extent
from metaballs_cli.assets.footage.kinds import Footage, covering, has_alpha, middle, tone_of
lazy from metaballs_cli.assets.svg import UNSIZED_PAGE, UNSIZED_REACH, Drawing

THUMBNAIL = (16, 16)
SVG_SAMPLE = (256, 256)  # in which to look for clear parts
ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")  # the further pictures of a JPEG or a TIFF are not frames
# Browsers slow down a frame that is too short to be meant, and files count on it.
TOO_SHORT_MS = 10
SLOWED_MS = 100


class Photo(Footage):
    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self.see_through = has_alpha(image)
        self.tone = tone_of(np.asarray(image.resize(THUMBNAIL, Image.Resampling.NEAREST)))

    def frames(self, size: Size, fps: Fraction, first: int) -> Generator[Bytes]:
        yield covering(self._image, size)


class Vectors(Footage):
    """An SVG, drawn at the picture's own size."""

    def __init__(self, data: bytes, name: str) -> None:
        self._drawing = Drawing(data, name)
        self._page = UNSIZED_PAGE if self._drawing.page == UNSIZED_REACH else self._drawing.page
        sample = self._drawing.render(self._page, SVG_SAMPLE).convert("RGBA")
        self.see_through = has_alpha(sample)
        self.tone = tone_of(np.asarray(sample))

    def frames(self, size: Size, fps: Fraction, first: int) -> Generator[Bytes]:
        part = Extent(*middle(self._page.width, self._page.height, like=size))
        image = self._drawing.render(part, size).convert("RGBA")
        if not self.see_through:  # shapes that meet leave faint seams at some sizes
            image.putalpha(255)
        yield np.asarray(image)


def _shown_frames(data: bytes) -> Iterator[Image.Image]:
    image = Image.open(io.BytesIO(data), formats=ANIMATED_FORMATS)
    has_poster = bool(image.info.get("default_image"))  # an APNG's, for programs that do not animate
    for index, frame in enumerate(ImageSequence.Iterator(image)):
        if index or not has_poster:
            frame.load()
            yield frame


class Animation(Footage):
    """An animated image. Its frames build on each other, so it is always read from its start."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data = data
        self._name = name
        self._starts: list[Fraction] = []
        self.see_through = False
        with images.reading(name):
            for frame in _shown_frames(data):
                if not self._starts:
                    self.tone = tone_of(covering(images.in_srgb(frame), THUMBNAIL))
                self._starts.append(self.seconds)
                milliseconds = Fraction(frame.info.get("duration", 0)).limit_denominator()
                self.seconds += Fraction(milliseconds if milliseconds > TOO_SHORT_MS else SLOWED_MS, 1000)
                if frame.has_transparency_data and not self.see_through:
                    self.see_through = has_alpha(frame.convert("RGBA"))

    def frames(self, size: Size, fps: Fraction, first: int) -> Generator[Bytes]:
        number = first
        count = self.frame_count(fps)
        for index, frame in enumerate(_shown_frames(self._data)):
            pixels = None
            while number < count and self._showing(number, fps) == index:
                if pixels is None:
                    pixels = covering(images.in_srgb(frame), size)
                yield pixels
                number += 1

    def _showing(self, number: int, fps: Fraction) -> int:
        """Which image a frame shows. It looks a little ahead, since files round their delays."""
        return bisect_right(self._starts, (number + Fraction(49, 100)) / fps) - 1


def open_picture(data: bytes, name: str) -> Footage:
    if images.is_svg(data):
        return Vectors(data, name)
    with images.reading(name):
        image = images.opened(data, name, formats=(*images.FORMATS, "AVIF"))
        if image.format in ANIMATED_FORMATS and getattr(image, "is_animated", False):
            return Animation(data, name)
        image.load()
        images.turn_upright(image)
        return Photo(images.in_srgb(image))
