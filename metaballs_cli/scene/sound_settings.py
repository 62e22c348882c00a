"""Reading the settings that choose a sound: its file, and where in it to begin."""

import re
from pathlib import Path

from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import PERCENT, Time
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.files import locate
from metaballs_cli.scene.times import TIME, to_time

ADDRESS = r"[A-Za-z][A-Za-z0-9+.-]+://"


def _read_file(value: object, context: ReadContext) -> Path:
    if isinstance(value, str) and re.match(ADDRESS, value):
        raise Invalid(f"takes a file on this computer, not the address {shown(value)}; download it first")
    path = locate(value, context)
    if not path.is_file():  # it is read more than once
        raise Invalid(f"{path} must be a regular file, not a pipe or a device")
    return path


def _read_start(value: object, _: ReadContext) -> Time:
    time = to_time(value)
    if time.unit == PERCENT:
        raise Invalid(f"takes a time in the sound, such as 12.5s or 1:30, not {shown(value)}")
    return time


SOUND_FILE = ValueKind(read=_read_file, write=str, schema={"type": "string"}, metavar="FILE")
SOUND_START = TIME._replace(read=_read_start)
