"""Opening the files that a scene names."""

import io
import os
from pathlib import Path
from typing import Any

from metaballs_cli import limits
from metaballs_cli.assets.files import HeldPicture, Picture
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import Context, Kind

NOT_STORED = "(not stored)"  # stands for a file's name in a rendered file
GIVE_AGAIN = "give that file again with a flag"


def locate(value: object, context: Context) -> Path:
    """The file that a value names, relative to the scene that it stands in."""
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise Invalid(f"expected a file name, not {shown(value)}")
    if value == NOT_STORED:
        raise Invalid(f"was a file, which a scene does not carry; {GIVE_AGAIN}")
    if context.folder is None:
        raise Invalid(f"a scene inside a rendered file may not open {shown(value)}; {GIVE_AGAIN}")
    path = context.folder / os.path.expanduser(value)
    if not os.path.exists(path) or os.path.isdir(path):
        raise Invalid(f"there is no file {path}; give its path")
    return path.absolute()


def _read_artwork_file(value: object, context: Context) -> Path:
    path = locate(value, context)
    if not path.is_file() or path.stat().st_size > limits.IMAGE_FILE_BYTES:
        raise Invalid(f"{path} must be a regular file of at most {limits.IMAGE_FILE_BYTES:,} bytes")
    return path


ARTWORK_FILE = Kind(_read_artwork_file, {"type": "string"}, "FILE", str)


def is_image(value: object) -> bool:
    """Whether it is a Pillow image or a numpy array."""
    return hasattr(type(value), "__array_interface__")


def _held(image: Any) -> HeldPicture:
    from PIL import Image

    png = io.BytesIO()
    try:
        if not isinstance(image, Image.Image):
            image = Image.fromarray((image.clip(0, 1) * 255).round().astype("u1") if image.dtype.kind == "f" else image)
        if image.mode not in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
            image = image.convert("RGBA")
        image.save(png, "PNG", compress_level=1, exif=image.getexif())
    except (OSError, TypeError, ValueError) as error:
        raise Invalid(f"cannot read the image ({error}); an array holds bytes, or fractions from 0 to 1") from None
    return HeldPicture(png.getvalue())


def _read_picture(value: object, context: Context) -> Picture:
    return _held(value) if is_image(value) else _read_artwork_file(value, context)


PICTURE = Kind(_read_picture, {"type": "string"}, "FILE", lambda it: str(it) if isinstance(it, Path) else NOT_STORED)
