"""Users' images as pixels, and a brush image as heights."""

import io
import math
import warnings
from typing import Any

import imageio.v3 as imageio
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from metaballs_cli import limits
from metaballs_cli.arrays import Floats, resized
from metaballs_cli.assets.files import HeldPicture, Picture
from metaballs_cli.invalid import Invalid

Samples = NDArray[Any]  # as the file has them: RGBA bytes, or grey in deeper integers or floats

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "ICO", "PPM")
PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
DEEP_GREY_MODES = ("I", "F")  # how the names of Pillow's modes of over 8 bits begin
USEFUL_SIDE = 4096  # of a long, thin image; one with more samples than this squared gets half
BRUSH_SIDE = 256  # small enough for a rendered file to carry
WHITE_IN_16_BITS = 65535
LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # the weights of red, green and blue in BT.601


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


def _turn_upright(image: Image.Image) -> None:
    """Turn it as its EXIF says. imageio would mirror grey and palette images about the wrong axis."""
    exif = image.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:  # Pillow would write them out again, and fail on a damaged one
        del exif[tag]
    ImageOps.exif_transpose(image, in_place=True)


def _decode(picture: Picture) -> Samples:
    stream = io.BytesIO(picture.read_bytes())
    with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=FORMATS) as image:
        width, height = image.size
        if width * height > limits.PIXELS:
            raise Invalid(f"{picture.name} is {width}x{height}, over the limit of {limits.PIXELS:,} pixels")
        _turn_upright(image)
        if image.mode.startswith(DEEP_GREY_MODES):
            return np.asarray(image)
        return np.asarray(image.convert("RGBA"))


def _reduced(samples: Samples) -> Floats:
    """No larger than is useful."""
    side = USEFUL_SIDE // 2 if samples.size > USEFUL_SIDE**2 else USEFUL_SIDE
    factor = math.ceil(max(samples.shape) / side)
    return np.asarray(Image.fromarray(samples).reduce(factor), np.float32)


def _deep_grey_as_rgba(samples: Samples) -> Floats:
    grey = np.nan_to_num(_reduced(samples.astype(np.float32)), posinf=0).clip(0)
    white = 1 if samples.dtype.kind == "f" else WHITE_IN_16_BITS
    grey = grey / max(float(grey.max()), white)
    return np.stack([grey, grey, grey, np.ones_like(grey)], axis=-1)


def read_rgba(picture: Picture) -> Floats:
    """Red, green, blue and alpha from 0 to 1, upright."""
    try:
        samples = _decode(picture)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = "" if isinstance(error, UnidentifiedImageError) else f" ({error})"
        raise Invalid(f"cannot read {picture.name}{reason}; use PNG, JPEG, WebP, GIF, BMP or TIFF") from None
    if samples.ndim == 2:
        return _deep_grey_as_rgba(samples)
    return _reduced(samples) / 255


def _heights(rgba: Floats) -> Floats:
    """White is the peak, and black or clear is nothing. A black shape on a clear ground is read by its alpha."""
    alpha = rgba[..., 3]
    light: Floats = (rgba[..., :3] @ LUMA) * alpha
    if light.any() or alpha.all():
        return light
    return alpha


def brush_png(picture: Picture) -> bytes:
    """A brush image as a small 16-bit PNG."""
    heights = _heights(read_rgba(picture))
    scale = BRUSH_SIDE / max(heights.shape)
    if scale < 1:
        rows, columns = heights.shape
        heights = resized(heights, (max(1, round(columns * scale)), max(1, round(rows * scale))))
    levels = np.rint(heights.clip(0, 1) * WHITE_IN_16_BITS).astype(np.uint16)
    if not levels.any():
        raise Invalid("the image is all black, and a brush needs some light")
    return imageio.imwrite("<bytes>", levels, extension=".png")


def brush_heights(png: bytes) -> Floats:
    """What `brush_png` wrote, from 0 to 1."""
    return imageio.imread(png, extension=".png").astype(np.float32) / WHITE_IN_16_BITS
