"""A logo, from an SVG or an image, as the outline that a person would trace."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Box, Bytes, Floats, Size
from metaballs_cli.assets.artwork import Artwork, Extent
from metaballs_cli.assets.files import Picture
from metaballs_cli.assets.images import decode_rgba, is_svg
from metaballs_cli.assets.logos.colors import spread_colors
from metaballs_cli.assets.logos.contrast import is_white
from metaballs_cli.assets.logos.ink import choose_ink
from metaballs_cli.assets.logos.pages import (
    SURVEY_SIDE,
    ZOOM_MARGIN,
    fitted,
    is_small_on,
    open_drawing,
    part_of,
    survey_image,
)
from metaballs_cli.assets.logos.stencil import Stencil
from metaballs_cli.errors import InputError
from metaballs_cli.invalid import Invalid

if TYPE_CHECKING:
    from metaballs_cli.assets.svg import Drawing

FAINTEST_PIXEL = 64  # coverage, of 255; less is a fringe, and lies outside the extent
FAINTEST_HAIRLINE = 4  # in an SVG's survey, where a line may be far thinner than a pixel


def _as_fractions(coverage: Image.Image) -> Floats:
    fractions: Floats = np.divide(np.asarray(coverage), 255, dtype=np.float32)
    return fractions


def _resampled(image: Image.Image, size: Size) -> Image.Image:
    """Enlarged smoothly, or reduced by a filter that has no overshoot to clip, so that thin lines keep their weight."""
    is_enlarged = size[0] > image.width and size[1] > image.height
    return image.resize(size, Image.Resampling.BICUBIC if is_enlarged else Image.Resampling.HAMMING)


@dataclass(eq=False)
class _ImageLogo:
    extent: Extent
    notes: tuple[str, ...]
    image: Image.Image
    ink: Image.Image  # the coverage of the extent

    def coverage(self, size: Size) -> Floats:
        return _as_fractions(_resampled(self.ink, size))

    def colors(self, size: Size) -> Bytes:
        spread = spread_colors(self.image.crop(self.extent), self.ink)
        return np.asarray(_resampled(Image.fromarray(spread), size))


@dataclass(eq=False)
class _SvgLogo:
    extent: Extent
    notes: tuple[str, ...]
    drawing: Drawing
    page: Extent  # what the stencil covers
    stencil: Stencil

    def coverage(self, size: Size) -> Floats:
        _, coverage = _draw(self, size)
        return _as_fractions(coverage)

    def colors(self, size: Size) -> Bytes:
        return spread_colors(*_draw(self, size))


def _trace(
    drawing: Drawing, page: Extent, stencil: Stencil, part: Extent, size: Size
) -> tuple[Image.Image, Image.Image]:
    """A part of the page in RGBA, and its coverage."""
    image = drawing.render(part, size)
    left, right = (min(max((x - page.left) / page.width, 0), 1) for x in (part.left, part.right))
    top, bottom = (min(max((y - page.top) / page.height, 0), 1) for y in (part.top, part.bottom))
    return image, stencil.apply(image, Extent(left, top, right, bottom))


@lru_cache(maxsize=1)  # colours and coverage are asked for at the same size
def _draw(logo: _SvgLogo, size: Size) -> tuple[Image.Image, Image.Image]:
    try:
        return _trace(logo.drawing, logo.page, logo.stencil, logo.extent, size)
    except Invalid as error:  # the scene was read long ago, so nothing above would catch it
        raise InputError(error.problem) from None


def _ink_box(coverage: Image.Image, least: int, name: str, ink: str) -> Box:
    box = Box.around(np.asarray(coverage), least)
    if box:
        return box
    if ink in ("dark", "light"):
        raise Invalid(f"{name} has no {ink} part; try another --ink")
    raise Invalid(f"{name} is blank; a logo needs transparency, or contrast with its background")


def _doubts(stencil: Stencil, name: str) -> tuple[str, ...]:
    if not stencil.doubt:
        return ()
    return (f"cannot tell which part of {name} is the logo, and {stencil.doubt}; --ink dark or --ink light says which",)


def _read_image(data: bytes, name: str, ink: str, keeps_marks: bool) -> _ImageLogo:
    image = decode_rgba(data, name)
    stencil = choose_ink(survey_image(image), ink, keeps_marks=keeps_marks)
    coverage = stencil.apply(image)
    box = _ink_box(coverage, FAINTEST_PIXEL, name, ink)
    return _ImageLogo(Extent(*box), _doubts(stencil, name), image, coverage.crop(box))


def _read_svg(data: bytes, name: str, ink: str, keeps_marks: bool) -> _SvgLogo:
    drawing, page, survey = open_drawing(data, name)
    stencil = choose_ink(survey, ink, keeps_marks=keeps_marks)
    coverage = stencil.apply(survey)
    if ink == "auto" and not coverage.getbbox() and not is_white(np.asarray(survey)).all():
        stencil = choose_ink(survey, "alpha")  # one shape fills the page
        coverage = stencil.apply(survey)
    box = _ink_box(coverage, FAINTEST_HAIRLINE, name, ink)
    extent = part_of(page, survey.size, box)
    if is_small_on(page, extent):
        near = part_of(page, survey.size, box, ZOOM_MARGIN)
        _, coverage = _trace(drawing, page, stencil, near, fitted(near.width, near.height, SURVEY_SIDE))
        extent = part_of(near, coverage.size, _ink_box(coverage, FAINTEST_HAIRLINE, name, ink))
    notes = _doubts(stencil, name)
    if drawing.has_text:
        notes += (f"{name} has live text, drawn with the fonts installed here; convert it to outlines to fix its look",)
    return _SvgLogo(extent, notes, drawing, page, stencil)


@lru_cache(maxsize=2)  # by content, so that a file that has changed is read again
def _read(data: bytes, name: str, ink: str, keeps_marks: bool) -> Artwork:
    read = _read_svg if is_svg(data) else _read_image
    return read(data, name, ink, keeps_marks)


def read_logo(picture: Picture, ink: str = "auto", *, keeps_marks: bool = False) -> Artwork:
    """`ink` is auto, alpha, dark or light. With `keeps_marks`, auto cuts nothing out of a badge."""
    return _read(picture.read_bytes(), picture.name, ink, keeps_marks)
