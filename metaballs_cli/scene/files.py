"""Opening the files that a scene names."""

import os
from pathlib import Path
from typing import BinaryIO

from metaballs_cli.errors import shown
from metaballs_cli.scene import limits
from metaballs_cli.scene.declare import Context, Invalid, Kind


def read_text(stream: BinaryIO) -> str:
    data = stream.read(limits.TEXT_FILE_BYTES + 1)
    if len(data) > limits.TEXT_FILE_BYTES:
        raise Invalid(f"is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid(f"is not UTF-8 text (at byte {error.start}); save it as UTF-8") from None


def locate(value: object, context: Context) -> Path:
    """The file that a value names, relative to the scene that it stands in."""
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise Invalid(f"expected a file name, not {shown(value)}")
    if context.folder is None:
        raise Invalid(f"a scene inside a rendered file may not open {shown(value)}; give that file again with a flag")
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
