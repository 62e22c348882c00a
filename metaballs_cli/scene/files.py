"""Settings that name a file: finding it, and refusing one that a scene may not open."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.assets.files import Picture, is_image
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext, ValueKind
lazy from metaballs_cli.assets.images import hold

NOT_STORED = "(not stored)"  # stands for a file's name in a rendered file
GIVE_AGAIN = "give that file again with a flag"
ADDRESS = r"[A-Za-z][A-Za-z0-9+.-]+://"


def locate(value: object, context: ReadContext) -> Path:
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


def locate_regular(value: object, context: ReadContext) -> Path:
    """A sound or a video, which is read more than once."""
    if isinstance(value, str) and re.match(ADDRESS, value):
        raise Invalid(f"takes a file on this computer, not the address {shown(value)}; download it first")
    path = locate(value, context)
    if not path.is_file():
        raise Invalid(f"{path} must be a regular file, not a pipe or a device")
    return path


def locate_artwork(value: object, context: ReadContext) -> Path:
    """An image or a font. These are read whole, so a pipe or a huge file is refused."""
    path = locate(value, context)
    if not path.is_file() or path.stat().st_size > limits.IMAGE_FILE_BYTES:
        raise Invalid(f"{path} must be a regular file of at most {limits.IMAGE_FILE_BYTES:,} bytes")
    return path


class Supplied(NamedTuple):
    """A picture that the user gave for a stored scene. No scene can hold one of these, so it needs no check."""

    picture: Picture


def read_picture(value: object, context: ReadContext) -> Picture:
    if isinstance(value, Supplied):
        return value.picture
    if is_image(value):
        return hold(value)
    return locate_artwork(value, context)


def _write_picture(picture: Picture) -> str:
    return str(picture) if isinstance(picture, Path) else NOT_STORED


PICTURE = ValueKind(read=read_picture, write=_write_picture, schema={"type": "string"}, metavar="FILE")
