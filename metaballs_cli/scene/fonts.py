"""What `font` can be: an installed family, a file, or one face of a file."""

import os
import re

from metaballs_cli.assets.fontnames import FaceInFile, Font
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.files import NOT_STORED, locate_artwork

__all__ = ["FONT", "Font"]

LONGEST_NAME = 200  # characters
FILE_NAME = re.compile(r"[/\\]|\.[a-z][a-z0-9]{1,4}$", re.IGNORECASE)  # it has a folder or a suffix


def _exists(name: str, context: ReadContext) -> bool:
    return context.folder is not None and os.path.isfile(context.folder / os.path.expanduser(name))


def _read_name(text: str) -> str:
    name = " ".join(text.split()).strip("\"'")  # CSS quotes a name
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Invalid(f"expected a font's name or file, not {shown(text)}")
    return name


def _read_font(value: object, context: ReadContext) -> Font:
    if isinstance(value, FaceInFile):
        value = str(value)
    if not isinstance(value, str) or value == NOT_STORED or "\0" in value or _exists(value, context):
        return locate_artwork(value, context)
    file, _, face = value.rpartition("#")
    if FILE_NAME.search(file) and not FILE_NAME.search(face):
        return FaceInFile(locate_artwork(file, context), _read_name(face))
    name = value if FILE_NAME.search(value) else _read_name(value)
    if FILE_NAME.search(name):
        return locate_artwork(name, context)
    return name


FONT = ValueKind(read=_read_font, write=str, schema={"type": "string"}, metavar="FONT")
