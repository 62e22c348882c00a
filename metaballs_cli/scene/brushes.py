"""What a brush can be: a named formula, a profile, or a grey image."""

import base64
import binascii
import os
from dataclasses import dataclass, field
from pathlib import Path

from metaballs_cli import limits
from metaballs_cli.assets.files import HeldPicture, Picture, is_image
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.files import read_picture
from metaballs_cli.scene.values import NUMBER, number, several, to_name
lazy from metaballs_cli.assets.brush_images import brush_png, is_height_map, stored_brush_png

DATA_PREFIX = "data:image/png;base64,"
PROFILE = several(number(0, 1), most=limits.PROFILE_STEPS, least=2)


@dataclass(frozen=True)
class ImageBrush:
    """Held as a small PNG, so that a rendered file can carry it whole."""

    png: bytes
    file: Path | None
    source: Picture | None = field(default=None, compare=False)  # to read again with another ink; a stored one has none
    ink: str = field(default="auto", compare=False)


type Brush = str | tuple[float, ...] | ImageBrush


def is_square(brush: Brush | None) -> bool:
    """Whether it fills its square to the corners, so that turning it shows."""
    if isinstance(brush, str):
        return BRUSHES[brush].is_square
    return isinstance(brush, ImageBrush)


def _picture(value: object, context: ReadContext) -> Picture:
    if isinstance(value, str) and value.startswith(DATA_PREFIX):
        try:
            return HeldPicture(base64.b64decode(value.removeprefix(DATA_PREFIX)))
        except binascii.Error, ValueError:
            raise Invalid("the image data is not base64") from None
    return read_picture(value, context)


def _from_picture(picture: Picture, ink: str = "auto") -> ImageBrush:
    file = picture if isinstance(picture, Path) else None
    return ImageBrush(brush_png(picture, ink), file=file, source=picture, ink=ink)


def with_ink(brush: Brush | None, ink: str) -> Brush | None:
    """An image brush with that part of its image as the peak. Any other is unchanged."""
    if isinstance(brush, ImageBrush) and brush.source and brush.ink != ink:
        return _from_picture(brush.source, ink)
    return brush


def _read_image(value: object, context: ReadContext) -> ImageBrush:
    picture = _picture(value, context)
    if isinstance(picture, Path):
        return context.read_once(picture, "brush", lambda: _from_picture(picture))
    if isinstance(value, str) and is_height_map(picture.png):
        return ImageBrush(stored_brush_png(picture), file=None)
    return _from_picture(picture)


def _is_profile(value: object) -> bool:
    if isinstance(value, list | tuple):
        return True
    first, _, _ = str(value).partition(",")
    return NUMBER.fullmatch(first.strip()) is not None


def _is_file_name(value: object) -> bool:
    if isinstance(value, str):
        return any(mark in value for mark in "./\\")
    return isinstance(value, os.PathLike)


def _read_brush(value: object, context: ReadContext) -> Brush:
    if is_image(value):
        return _read_image(value, context)
    if _is_profile(value):
        profile: tuple[float, ...] = PROFILE.read(value, context)
        return profile
    if _is_file_name(value):
        return _read_image(value, context)
    return to_name(value, BRUSHES)


def _write_brush(brush: Brush) -> object:
    if isinstance(brush, str):
        return brush
    if isinstance(brush, tuple):
        return PROFILE.write(brush)
    if brush.file:
        return str(brush.file)
    return DATA_PREFIX + base64.b64encode(brush.png).decode()


BRUSH = ValueKind(
    read=_read_brush,
    write=_write_brush,
    schema={"anyOf": [{"enum": list(BRUSHES)}, {"type": "string", "pattern": "[./]"}, PROFILE.schema]},
    metavar="BRUSH",
    choices=tuple(BRUSHES),
)
