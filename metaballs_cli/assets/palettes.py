"""The colours in a palette file: GIMP's, JASC's, RIFF, Paint.NET's, or a plain list."""

import io
import re
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from metaballs_cli.assets.files import read_text
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid

SUFFIXES = (".gpl", ".hex", ".pal", ".txt")
LARGEST_FILE = 200_000  # bytes; a palette of 256 named colours takes a twentieth of it

COMMENT = r"^;.*|(?:^|\s)(?://|#+\s|#+$).*"  # but #ff8800 is a colour
LABELLED = r"(?i)(?P<hex>#?[0-9a-f]{6})\s++(?!.*(?:[0-9a-f]{6}|[#(]))[^\W\d].*"  # in "e63946 Red", Red is only a name
GIMP_HEADING = r"#|(name|columns|channels)\s*:"
LEVELS = r"(\d{1,3})[\s,;]+(\d{1,3})[\s,;]+(\d{1,3})(?:[\s,;].*)?"  # a name or an alpha may follow

RIFF_HEADER_BYTES = 12
RIFF_CHUNK = struct.Struct("<4sI")  # its name, and the length of what follows
RIFF_COUNT = struct.Struct("<2xH")  # after a version
RIFF_ENTRY = struct.Struct("3Bx")  # red, green, blue, and flags for Windows


class Entry(NamedTuple):
    """Text that holds one colour or several."""

    text: str
    number: int  # of its line or, in a binary file, its place; from 1


def _hex(levels: Iterable[int]) -> str:
    return "#" + bytes(levels).hex()


def _from_levels(line: Entry) -> Entry:
    found = re.fullmatch(LEVELS, line.text)
    if not found or max(map(int, found.groups())) > 255:
        raise Invalid(f"line {line.number}: expected red, green and blue from 0 to 255, not {shown(line.text)}")
    return line._replace(text=_hex(map(int, found.groups())))


def _read_gimp(lines: list[Entry]) -> list[Entry]:
    return [_from_levels(line) for line in lines[1:] if not re.match(GIMP_HEADING, line.text, re.IGNORECASE)]


def _read_jasc(lines: list[Entry]) -> list[Entry]:
    try:
        _signature, _version, count, *rows = lines
        promised = int(count.text)
    except ValueError:
        raise Invalid("a JASC palette has its version on line 2, and the number of colours on line 3") from None
    colors = [_from_levels(row) for row in rows]
    if len(colors) < promised:
        raise Invalid(f"is cut short: line {count.number} promises {promised:,} colours, and it has {len(colors):,}")
    return colors


def _read_paint_net(lines: list[Entry]) -> list[Entry]:
    """Its alpha comes first, where CSS has it last."""
    return [line._replace(text=re.sub(r"^(\w{2})(\w{6})$", r"#\2\1", line.text)) for line in _read_list(lines)]


def _without_remarks(text: str) -> str:
    text = re.sub(COMMENT, "", text)
    labelled = re.fullmatch(LABELLED, text)
    return labelled["hex"] if labelled else text


def _read_list(lines: list[Entry]) -> list[Entry]:
    return [line._replace(text=_without_remarks(line.text)) for line in lines]


def _riff_chunk(data: bytes, wanted: bytes) -> bytes:
    start = RIFF_HEADER_BYTES
    while start + RIFF_CHUNK.size <= len(data):
        name, length = RIFF_CHUNK.unpack_from(data, start)
        start += RIFF_CHUNK.size
        if name == wanted:
            return data[start : start + length]
        start += length + length % 2  # chunks start at even places
    return b""


def _read_riff(data: bytes) -> list[Entry]:
    chunk = _riff_chunk(data, b"data")
    try:
        (count,) = RIFF_COUNT.unpack_from(chunk)
        colors = [RIFF_ENTRY.unpack_from(chunk, RIFF_COUNT.size + index * RIFF_ENTRY.size) for index in range(count)]
    except struct.error:
        raise Invalid("is a RIFF palette that is cut short") from None
    return [Entry(_hex(color), number) for number, color in enumerate(colors, start=1)]


def read_entries(file: Path) -> list[Entry]:
    """A message about the file does not name it."""
    if file.stat().st_size > LARGEST_FILE:
        raise Invalid(f"is over the limit of {LARGEST_FILE:,} bytes for a palette")
    try:
        data = file.read_bytes()
    except OSError as error:
        raise Invalid(f"cannot be read ({error.strerror})") from None
    if re.match(b"RIFF....PAL ", data, re.DOTALL):
        return _read_riff(data)
    if b"\0" in data:
        raise Invalid("is neither UTF-8 text nor a RIFF palette; save it as a .gpl or .hex file, in UTF-8")
    numbered = enumerate(read_text(io.BytesIO(data)).splitlines(), start=1)
    lines = [Entry(text.strip(), number) for number, text in numbered if text.strip()]
    heading = lines[0].text.lower() if lines else ""
    if heading.startswith("gimp palette"):
        return _read_gimp(lines)
    if heading.startswith("jasc-pal"):
        return _read_jasc(lines)
    if "paint.net" in heading:
        return _read_paint_net(lines)
    if file.suffix.lower() == ".gpl":
        raise Invalid("does not start with the line 'GIMP Palette'")
    return _read_list(lines)
