"""Users' images as grey levels: brushes, and logos as people have them."""

import io
import warnings

import imageio.v3 as imageio
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from metaballs_cli import limits
from metaballs_cli.arrays import Array, resized
from metaballs_cli.assets.files import Picture
from metaballs_cli.invalid import Invalid

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "ICO", "PPM")
BRUSH_SIDE = 256
LOGO_SIDE = 4096
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def _upright(image: Image.Image) -> Image.Image:
    """Turned as its EXIF says. imageio would mirror grey and palette images about the wrong axis."""
    exif = image.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:  # Pillow would write them out again, and fail on a damaged one
        del exif[tag]
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _read(source: Picture | bytes) -> Array:
    """RGBA from 0 to 1, upright, and no larger than is useful."""
    name = "the image" if isinstance(source, bytes) else source.name
    try:
        data = source if isinstance(source, bytes) else source.read_bytes()
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            (width, height), deep = image.size, image.mode.startswith(("I", "F"))
            if width * height > limits.PIXELS:
                raise Invalid(f"{name} is {width}x{height}, over the limit of {limits.PIXELS:,} pixels")
            pixels = np.asarray(_upright(image) if deep else _upright(image).convert("RGBA"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = "" if isinstance(error, UnidentifiedImageError) else f" ({error})"
        raise Invalid(f"cannot read {name}{reason}; use PNG, JPEG, WebP, GIF, BMP or TIFF") from None
    step = -(-max(pixels.shape) // (LOGO_SIDE // 2 if pixels.size > LOGO_SIDE**2 else LOGO_SIDE))
    if not deep:
        return np.asarray(Image.fromarray(pixels).reduce(step), np.float32) / 255
    grey = np.nan_to_num(np.asarray(Image.fromarray(pixels.astype(np.float32)).reduce(step)), posinf=0).clip(0)
    grey = grey / max(float(grey.max()), 1 if pixels.dtype.kind == "f" else 65535)
    return np.stack([grey, grey, grey, np.ones_like(grey)], axis=-1)


def brush_png(source: Picture | bytes) -> bytes:
    """A brush image as a small 16-bit PNG. White is the peak; black or clear is nothing."""
    pixels = _read(source)
    grey, alpha = pixels[..., :3] @ LUMA, pixels[..., 3]
    height = grey * alpha if (grey * alpha).any() or alpha.all() else alpha
    if (scale := BRUSH_SIDE / max(height.shape)) < 1:
        height = resized(height, (max(1, round(height.shape[1] * scale)), max(1, round(height.shape[0] * scale))))
    levels = np.rint(height.clip(0, 1) * 65535).astype(np.uint16)
    if not levels.any():
        raise Invalid("the image is all black, and a brush needs some light")
    return imageio.imwrite("<bytes>", levels, extension=".png")


def brush_heights(png: bytes) -> Array:
    return imageio.imread(png, extension=".png").astype(np.float32) / 65535


def _border(pixels: Array) -> Array:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def logo_mask(file: Picture) -> Array:
    """How much of each pixel the logo covers: its alpha, or else whatever differs from the colour around it."""
    pixels = _read(file)
    colors, alpha = pixels[..., :3], pixels[..., 3]
    if (alpha < alpha.max() / 2).mean() > 0.002:
        return np.asarray(alpha / alpha.max())
    # The corners outvote a logo that is cropped tight against the sides.
    corners = colors[[0, 0, -1, -1], [0, -1, 0, -1]]
    ground = corners[0] if np.ptp(corners, axis=0).max() < 0.1 else np.median(_border(colors), axis=0)
    contrast = np.abs(colors - ground).max(axis=-1)
    if contrast.max() < 0.04 or not alpha.any():
        raise Invalid(f"{file.name} is blank; a logo needs transparency, or contrast with its background")
    # The palest solid ink counts in full, so that yellow beside black is not lost.
    inked = contrast > contrast.max() * 0.2
    solid = inked[1:-1, 1:-1] & inked[:-2, 1:-1] & inked[2:, 1:-1] & inked[1:-1, :-2] & inked[1:-1, 2:]
    ink = np.quantile(contrast[1:-1, 1:-1][solid], 0.05) if solid.any() else contrast.max()
    return np.asarray(np.minimum(contrast / ink, 1), np.float32)
