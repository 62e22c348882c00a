"""Whether a font file is all there. HarfBuzz reads what there is, and sets other letters or spacing without a word."""

import struct
from collections.abc import Iterator

COLLECTION = b"ttcf"
COLLECTION_HEADER = struct.Struct(">8xI")  # how many faces; where each begins follows
FACE_START = struct.Struct(">I")
FACE_HEADER = struct.Struct(">4xH6x")  # how many tables; an entry for each follows
TABLE_ENTRY = struct.Struct(">4s4xII")  # a tag, a start and a length
SIGNATURE = b"DSIG"  # which tools strip without mending its entry
PADDING = 3  # bytes that some fonts count in their last table, and leave out


def _face_starts(data: bytes, most: int) -> Iterator[int]:
    if not data.startswith(COLLECTION):
        yield 0
        return
    (count,) = COLLECTION_HEADER.unpack_from(data)
    for index in range(min(count, most)):
        yield from FACE_START.unpack_from(data, COLLECTION_HEADER.size + index * FACE_START.size)


def _table_ends(data: bytes, face_start: int) -> Iterator[int]:
    (count,) = FACE_HEADER.unpack_from(data, face_start)
    for index in range(count):
        tag, start, length = TABLE_ENTRY.unpack_from(data, face_start + FACE_HEADER.size + index * TABLE_ENTRY.size)
        if length and tag != SIGNATURE:
            yield start + length


def is_cut_short(data: bytes, *, most_faces: int) -> bool:
    """For a TrueType or OpenType font, or a collection of them."""
    try:
        return any(
            end > len(data) + PADDING for face in _face_starts(data, most_faces) for end in _table_ends(data, face)
        )
    except struct.error:
        return True
