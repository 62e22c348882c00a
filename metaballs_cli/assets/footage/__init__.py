"""Users' pictures and videos, to lie behind the blobs or show through them."""

import re
from pathlib import Path

from metaballs_cli import limits
from metaballs_cli.assets.files import Picture
from metaballs_cli.assets.footage.kinds import Footage
from metaballs_cli.assets.footage.pictures import open_picture
from metaballs_cli.assets.images import is_svg
from metaballs_cli.invalid import Invalid
lazy from metaballs_cli.assets.footage.video import Video

HEAD_BYTES = 1024
IMAGE_START = re.compile(rb"(?s)\x89PNG|\xff\xd8|GIF8|BM|P[1-6f]\s|RIFF....WEBP|II[*+]\0|MM\0[*+]|....ftypavi[fs]")
HEIC_START = re.compile(rb"(?s)....ftyp(hei[cx]|mif1)")  # ffmpeg would take one of its tiles for the whole


def open_footage(source: Picture) -> Footage:
    """Files are told apart by their first bytes, whatever they are called."""
    if isinstance(source, Path):
        with source.open("rb") as stream:
            head = stream.read(HEAD_BYTES)
        if HEIC_START.match(head):
            raise Invalid(f"{source.name} is a HEIC photo, which cannot be read; export it as a JPEG")
        if not (IMAGE_START.match(head) or is_svg(head)):
            return Video(source)
        if source.stat().st_size > limits.IMAGE_FILE_BYTES:
            raise Invalid(f"{source.name} is over the limit of {limits.IMAGE_FILE_BYTES:,} bytes for an image")
    return open_picture(source.read_bytes(), source.name)
