"""A brush image or SVG as heights."""

import io

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Floats, resized
from metaballs_cli.assets.files import Picture
from metaballs_cli.assets.images import WHITE_IN_16_BITS, is_svg, read_rgba
from metaballs_cli.assets.logos import read_logo
from metaballs_cli.assets.logos.masks import rim
from metaballs_cli.assets.logos.pages import fitted, open_drawing
from metaballs_cli.invalid import Invalid

BRUSH_SIDE = 256  # small enough for a rendered file to carry
SVG_BRUSH_SIDE = 1024  # flat shapes pack small
LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # the weights of red, green and blue in BT.601
DARK = 0.25  # a shape on a clear ground that is no lighter than this is no height map
PAPER = 0.85  # the least light of a white ground
PAPER_SHARE = 0.75  # of the rim; a dot may touch the sides
PALEST_DOT = 0.7
FLAT_SHARE = 0.8  # of a flat drawing's pixels are solid, and the rest are its edges
GREY_SPREAD = 0.05  # between the channels of a grey
PNG_DEPTH_AND_TYPE = slice(24, 26)
GREY_IN_16_BITS = bytes([16, 0])


def _automatic_ink(light: Floats, alpha: Floats) -> str:
    """White is the peak, except for a dark shape on a clear ground or on white."""
    if not alpha.all():
        return "alpha" if (light * alpha).max() < DARK else "light"
    is_on_paper = (rim(light) > PAPER).mean() > PAPER_SHARE
    return "dark" if is_on_paper and light.min() < PALEST_DOT else "light"


def _heights(rgba: Floats, ink: str) -> Floats:
    alpha = rgba[..., 3]
    light: Floats = rgba[..., :3] @ LUMA
    if ink == "auto":
        ink = _automatic_ink(light, alpha)
    if ink == "alpha":
        return alpha
    if ink == "light":
        return light * alpha
    paper = float(np.median(rim(light)))
    if paper < PAPER:
        paper = 1
    darkness: Floats = (paper - light).clip(0) * alpha
    return darkness / max(float(darkness.max()), DARK)  # a coloured dot stands as high as a black one


def _image_heights(picture: Picture, ink: str) -> Floats:
    heights = _heights(read_rgba(picture), ink)
    rows, columns = heights.shape
    if max(rows, columns) > BRUSH_SIDE:
        return resized(heights, fitted(columns, rows, BRUSH_SIDE))
    return heights


def _svg_heights(picture: Picture, ink: str) -> Floats:
    """A drawing in flat colours is traced like a logo. One in soft or grey tones is a height map."""
    drawing, page, survey = open_drawing(picture.read_bytes(), picture.name)
    shown = np.asarray(survey, np.float32)[np.asarray(survey)[..., 3] > 0] / 255
    is_grey = np.ptp(shown[:, :3], axis=1).max() < GREY_SPREAD
    if ink == "auto" and not is_grey:
        if (shown[:, 3] == 1).mean() > FLAT_SHARE:
            logo = read_logo(picture, ink)
            flat = logo.coverage(fitted(logo.extent.width, logo.extent.height, SVG_BRUSH_SIDE))
            return np.pad(flat, 1)  # so that a straight side has an edge
        ink = "alpha"
    image = drawing.render(page, fitted(page.width, page.height, SVG_BRUSH_SIDE))
    return _heights(np.asarray(image, np.float32) / 255, ink)


def brush_png(picture: Picture, ink: str = "auto") -> bytes:
    """A brush image as a small 16-bit PNG."""
    read = _svg_heights if is_svg(picture.read_bytes()) else _image_heights
    levels = np.rint(read(picture, ink).clip(0, 1) * WHITE_IN_16_BITS).astype(np.uint16)
    if not levels.any():
        if ink == "auto":
            raise Invalid("the image is all black, and a brush needs some light")
        raise Invalid(f"with --ink {ink}, nothing is left of {picture.name}")
    png = io.BytesIO()
    Image.fromarray(levels).save(png, "PNG")
    return png.getvalue()


def is_height_map(png: bytes) -> bool:
    """Whether it has the form that `brush_png` writes."""
    return png[PNG_DEPTH_AND_TYPE] == GREY_IN_16_BITS


def stored_brush_png(picture: Picture) -> bytes:
    """Heights that a scene carries, checked. They were chosen when it was stored, and are not chosen again."""
    rgba = read_rgba(picture)
    is_as_written = max(rgba.shape) <= SVG_BRUSH_SIDE + 2 and rgba[..., 3].all() and rgba[..., 0].any()
    return picture.read_bytes() if is_as_written else brush_png(picture, "light")


def brush_heights(png: bytes) -> Floats:
    """What `brush_png` wrote, from 0 to 1."""
    return np.asarray(Image.open(io.BytesIO(png), formats=["PNG"]), np.float32) / WHITE_IN_16_BITS
