"""The blocks of a GIF file. Pillow compresses the pixels, and we write what goes around them."""

import struct

from PIL import Image, ImageFile

from metaballs_cli.arrays import Box, Colors, Indices, Size
from metaballs_cli.export.scratch_files import ScratchFiles
from metaballs_cli.look.frames import unpack

MOST_COLORS = 256
MOST_OPAQUE_COLORS = MOST_COLORS - 1  # with one left spare, for what is clear or still
CLEAR_COLOR = 0  # the one packed colour that stands for a clear pixel
LEAST_BITS = 2  # of an index
LONGEST_SUB_BLOCK = 255

# What becomes of a frame's box before the next frame is drawn.
LEAVE_BOX = 1
CLEAR_BOX = 2

HAS_COLOR_TABLE = 0x80
EIGHT_BIT_PRIMARIES = 0x70
HAS_CLEAR_INDEX = 0x01

FRAME_CONTROL = b"\x21\xf9\x04"
COMMENT = b"\x21\xfe"
REPEATS = b"\x21\xff\x0bNETSCAPE2.0\x03\x01"
DESCRIPTOR = b"\x2c"
END_OF_BLOCK = b"\0"
TRAILER = b";"


def _index_bits(colors: int) -> int:
    return max(LEAST_BITS, (colors - 1).bit_length())


def _color_table(palette: Colors) -> tuple[int, bytes]:
    """Its flags and its bytes, with room for one spare entry."""
    bits = _index_bits(min(len(palette) + 1, MOST_COLORS))
    rgb = unpack(palette)[:, :3].tobytes()
    return HAS_COLOR_TABLE | (bits - 1), rgb.ljust(3 * 2**bits, b"\0")


def screen(size: Size, palette: Colors, background_index: int) -> bytes:
    """The start of the file, with the palette that frames share."""
    flags, table = _color_table(palette)
    square_pixels = 0
    fields = struct.pack("<HHBBB", *size, flags | EIGHT_BIT_PRIMARIES, background_index, square_pixels)
    return b"GIF89a" + fields + table


def repeats(plays: int) -> bytes:
    """The block counts the plays after the first, or has 0 for ever. Without it a GIF plays once."""
    if plays == 1:
        return b""
    return REPEATS + struct.pack("<H", max(plays - 1, 0)) + END_OF_BLOCK


def comment(text: str) -> bytes:
    if not text:
        return b""
    data = text.encode()
    parts = (data[start : start + LONGEST_SUB_BLOCK] for start in range(0, len(data), LONGEST_SUB_BLOCK))
    return COMMENT + b"".join(bytes([len(part)]) + part for part in parts) + END_OF_BLOCK


def frame_control(delay: int, clear_index: int | None, disposal: int) -> bytes:
    flags = disposal << 2
    if clear_index is not None:
        flags |= HAS_CLEAR_INDEX
    return FRAME_CONTROL + struct.pack("<BHB", flags, delay, clear_index or 0) + END_OF_BLOCK


def descriptor(box: Box, own_palette: Colors | None) -> bytes:
    """Where a frame goes, and its palette if that is not the shared one."""
    place = DESCRIPTOR + struct.pack("<4H", box.left, box.top, *box.size)
    if own_palette is None:
        return place + b"\0"
    flags, table = _color_table(own_palette)
    return place + bytes([flags]) + table


def image_data(indices: Indices, colors: int, files: ScratchFiles) -> bytes:
    """LZW blocks. Pillow's `save` would always use 8-bit codes."""
    image = Image.fromarray(indices)
    bits = _index_bits(colors)
    tile = ImageFile._Tile("gif", (0, 0, *image.size), offset=0, args=("L", bits))
    codes = files.written_by(lambda file: ImageFile._save(image, file, [tile]))
    return b"".join([bytes([bits]), codes, END_OF_BLOCK])
