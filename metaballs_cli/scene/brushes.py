"""What a brush can be: a named formula, a profile, or a grey image."""

import base64
import binascii
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from metaballs_cli import limits
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import Context, Kind
from metaballs_cli.scene.files import ARTWORK_FILE, PICTURE, is_image
from metaballs_cli.scene.values import NUMBER, number, several, to_name

DATA_PREFIX = "data:image/png;base64,"
PROFILE = several(number(0, 1), limits.PROFILE_STEPS, least=2)


@dataclass(frozen=True)
class ImageBrush:
    """Held as a small PNG, so that a rendered file can carry it whole."""

    png: bytes
    file: Path | None


Brush = str | tuple[float, ...] | ImageBrush


def is_square(brush: Brush | None) -> bool:
    """Whether it fills its square to the corners, so that turning it shows."""
    if isinstance(brush, str):
        return BRUSHES[brush].is_square
    return isinstance(brush, ImageBrush)


def _read_image(value: Any, context: Context) -> ImageBrush:
    from metaballs_cli.assets.images import brush_png

    if is_image(value):
        return ImageBrush(brush_png(PICTURE.read(value, context).png), None)
    if str(value).startswith(DATA_PREFIX):
        try:
            return ImageBrush(brush_png(base64.b64decode(value.removeprefix(DATA_PREFIX))), None)
        except binascii.Error:
            raise Invalid("the image data is not base64") from None
    file = ARTWORK_FILE.read(value, context)
    if (key := (file, "brush")) not in context.files_read:
        context.files_read[key] = ImageBrush(brush_png(file), file)
    brush: ImageBrush = context.files_read[key]
    return brush


def _read_brush(value: object, context: Context) -> Brush:
    if is_image(value):
        return _read_image(value, context)
    if isinstance(value, list | tuple) or NUMBER.fullmatch(str(value).partition(",")[0].strip()):
        profile: tuple[float, ...] = PROFILE.read(value, context)
        return profile
    if isinstance(value, os.PathLike) or (isinstance(value, str) and set(value) & set("./\\")):
        return _read_image(value, context)
    return to_name(value, BRUSHES)


def _write_brush(brush: Brush) -> object:
    if isinstance(brush, ImageBrush):
        return str(brush.file) if brush.file else DATA_PREFIX + base64.b64encode(brush.png).decode()
    return brush if isinstance(brush, str) else PROFILE.write(brush)


_SCHEMA = {"anyOf": [{"enum": list(BRUSHES)}, {"type": "string", "pattern": "[./]"}, PROFILE.schema]}
BRUSH = Kind(_read_brush, _SCHEMA, "BRUSH", _write_brush, tuple(BRUSHES))
