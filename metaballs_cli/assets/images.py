"""Users' images as pixels."""

import io
import math
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
lazy from PIL import ImageCms

from metaballs_cli import limits
from metaballs_cli.arrays import Floats
from metaballs_cli.assets.files import HeldPicture, Picture
from metaballs_cli.invalid import Invalid

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "ICO")  # the last three load all of Pillow's plugins
PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
DEEP_GREY_MODES = ("I", "F")  # how the names of Pillow's modes of over 8 bits begin
USEFUL_SIDE = 4096
WHITE_IN_16_BITS = 65535
SVG_START = re.compile(rb"(\xef\xbb\xbf)?\s*<|\xff\xfe<|\xfe\xff\0<|\x1f\x8b")  # XML in UTF-8 or UTF-16, or gzip


def hold(image: Any) -> HeldPicture:
    """A copy of a Pillow image or a numpy array, which its owner can no longer change."""
    png = io.BytesIO()
    try:
        if not isinstance(image, Image.Image):
            if image.dtype.kind == "f":
                image = (image.clip(0, 1) * 255).round().astype(np.uint8)
            image = Image.fromarray(image)
        if image.mode not in PNG_MODES:
            image = image.convert("RGBA")
        image.save(png, "PNG", compress_level=1, exif=image.getexif())
    except (OSError, TypeError, ValueError) as error:
        raise Invalid(f"cannot read the image ({error}); an array holds bytes, or fractions from 0 to 1") from None
    return HeldPicture(png.getvalue())


def turn_upright(image: Image.Image) -> None:
    """Turn it as its EXIF says. imageio would mirror grey and palette images about the wrong axis."""
    exif = image.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:  # Pillow would write them out again, and fail on a damaged one
        del exif[tag]
    ImageOps.exif_transpose(image, in_place=True)


def is_svg(data: bytes) -> bool:
    return SVG_START.match(data) is not None


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns whatever Pillow makes of a bad file into one message."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (
        OSError,
        ValueError,
        SyntaxError,
        TypeError,
        IndexError,
        struct.error,
        Image.DecompressionBombError,
    ) as error:
        reason = "" if isinstance(error, UnidentifiedImageError) else f" ({error})"
        raise Invalid(f"cannot read {name}{reason}; use PNG, JPEG, WebP, GIF, BMP, TIFF or SVG") from None


def opened(data: bytes, name: str, formats: tuple[str, ...] = FORMATS) -> Image.Image:
    """Not yet decoded."""
    image = Image.open(io.BytesIO(data), formats=formats)
    width, height = image.size
    if width * height > limits.PIXELS:
        raise Invalid(f"{name} is {width}x{height}, over the limit of {limits.PIXELS:,} pixels")
    return image


def _decode(data: bytes, name: str) -> Image.Image:
    with reading(name):
        image = opened(data, name)
        image.load()
        turn_upright(image)
        is_ready = image.mode == "RGBA" or image.mode.startswith(DEEP_GREY_MODES)
        return image if is_ready else image.convert("RGBA")


def _reduced(image: Image.Image) -> Image.Image:
    """No larger than is useful."""
    factor = math.ceil(max(image.size) / USEFUL_SIDE)
    return image.reduce(factor) if factor > 1 else image


def _deep_grey(image: Image.Image) -> tuple[Floats, Floats]:
    """Its grey and its alpha, from 0 to 1."""
    samples = np.asarray(image)
    is_shown = samples != image.info.get("transparency", -math.inf)
    alpha = np.asarray(_reduced(Image.fromarray(is_shown).convert("L")), np.float32) / 255
    grey = np.nan_to_num(np.asarray(_reduced(Image.fromarray(samples.astype(np.float32)))), posinf=0).clip(0)
    white = 1 if samples.dtype.kind == "f" else WHITE_IN_16_BITS
    return grey / max(float(grey.max()), white), alpha


def _as_rgba(image: Image.Image) -> Image.Image:
    if not image.mode.startswith(DEEP_GREY_MODES):
        return image if image.mode == "RGBA" else image.convert("RGBA")
    grey, alpha = (Image.fromarray(np.rint(plane * 255).astype(np.uint8)) for plane in _deep_grey(image))
    return Image.merge("RGBA", (grey, grey, grey, alpha))


def decode_rgba(data: bytes, name: str) -> Image.Image:
    """Upright, in 8-bit RGBA."""
    return _reduced(_as_rgba(_decode(data, name)))


def in_srgb(image: Image.Image) -> Image.Image:
    """8-bit RGBA, in the colours that its profile means. Like a browser, it passes over a profile that does not fit."""
    rgba = _as_rgba(image)
    profile = image.info.get("icc_profile")
    if not profile:
        return rgba
    is_grey = Image.getmodebase(image.mode) == "L"
    samples = image if image.mode == "CMYK" else rgba.convert("L" if is_grey else "RGB")
    try:
        converted = ImageCms.profileToProfile(
            samples, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
    except ImageCms.PyCMSError:
        return rgba
    return Image.merge("RGBA", (*converted.split(), rgba.getchannel("A"))) if converted else rgba


def read_rgba(picture: Picture) -> Floats:
    """Red, green, blue and alpha from 0 to 1, upright, with all the depth that a grey image has."""
    image = _decode(picture.read_bytes(), picture.name)
    if image.mode == "RGBA":
        return np.asarray(_reduced(image), np.float32) / 255
    grey, alpha = _deep_grey(image)
    return np.stack([grey, grey, grey, alpha], axis=-1)
