"""GIF, streamed. Pillow compresses each frame's changed box, and we write the blocks around it."""

import struct
import tempfile
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from queue import SimpleQueue
from typing import IO, NamedTuple

import numpy as np
from PIL import Image, ImageFile

from metaballs_cli.arrays import Array, Box, look_up
from metaballs_cli.export import still_parts
from metaballs_cli.export.job import Job
from metaballs_cli.look.frames import PACKED, Frame, PaletteFrame, unpack
from metaballs_cli.pipeline.clip import Shot
from metaballs_cli.scene.color import Color

LEAVE, CLEAR = 1, 2  # what becomes of a frame's box before the next frame is drawn
SHORTEST_DELAY = 2


class Picture(NamedTuple):
    box: Box
    palette: Array
    clear_index: int | None
    data: bytes


def _bits(colors: int) -> int:
    return max(2, (colors - 1).bit_length())


def _color_table(palette: Array) -> tuple[int, bytes]:
    """Its flags and its bytes, with room for one spare entry."""
    bits = _bits(min(len(palette) + 1, 256))
    return 0x80 | (bits - 1), unpack(palette)[:, :3].tobytes().ljust(3 << bits, b"\0")


def _compressed(indices: Array, colors: int, scratch: IO[bytes]) -> bytes:
    """LZW blocks. Pillow releases the GIL only while it encodes to a real file, and `save` always uses 8-bit codes."""
    image, bits = Image.fromarray(indices), _bits(colors)
    scratch.seek(0)
    ImageFile._save(image, scratch, [ImageFile._Tile("gif", (0, 0, *image.size), 0, ("L", bits))])
    length = scratch.tell()
    scratch.seek(0)
    return bytes([bits]) + scratch.read(length) + b"\0"


def _with_one_clear_index(frame: Frame, matte: Color | None) -> Frame:
    from metaballs_cli.export.quantize import one_bit

    assert frame.palette is not None
    with_clear = np.concatenate([one_bit(frame.palette, matte), np.zeros(1, PACKED)])
    colors, entries = np.unique(with_clear, return_inverse=True)
    return PaletteFrame(
        frame.size, frame.box, look_up(entries.astype(np.uint8), frame.pixels), int(entries[frame.outside]), colors
    )


def _converter(job: Job) -> Callable[[Frame], Frame] | None:
    """What turns a frame into GIF's colours, if it is not in them already."""
    look = job.clip.look
    if look.true_color or (job.gif_colors and not look.flat):
        from metaballs_cli.export.quantize import Quantizer

        return Quantizer(job.clip, job.gif_colors or 255, dither=not job.gif_colors).indexed
    return (lambda frame: _with_one_clear_index(frame, job.clip.scene.matte)) if look.transparent else None


def _opaque_picture(frame: Frame, previous: Frame | None) -> tuple[Box, Array, int | None]:
    box = frame.changed_since(previous)
    assert frame.palette is not None
    spare = len(frame.palette)
    if previous and spare < 256 and still_parts.is_worthwhile(frame, previous):
        return box, still_parts.cleared(frame.over(box), frame.differs(previous, box), spare), spare
    return box, frame.over(box), None


def _transparent_picture(frame: Frame, first: bool) -> tuple[Box, Array, int | None]:
    """Only clearing can make a pixel clear again, so each frame is drawn whole on a cleared canvas."""
    assert frame.palette is not None
    clear = int(np.flatnonzero(frame.palette == 0)[0])
    drawn = Box.around(frame.pixels != clear).moved(*frame.box[:2]) or Box(0, 0, 1, 1)
    box = frame.whole if first or frame.outside != clear else drawn
    return box, frame.over(box), clear


def _header(job: Job, first: Picture) -> bytes:
    flags, table = _color_table(first.palette)
    header = b"GIF89a" + struct.pack("<HHBBB", *job.clip.size, flags | 0x70, first.clear_index or 0, 0) + table
    if job.plays != 1:  # the block counts repeats, and without it a GIF plays once
        header += b"\x21\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", max(job.plays - 1, 0), 0)
    if record := job.record.encode():
        blocks = (record[start : start + 255] for start in range(0, len(record), 255))
        header += b"\x21\xfe" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"
    return header


def _pieces(job: Job, scratch_files: SimpleQueue[IO[bytes]]) -> Generator[bytes]:
    clip, transparent = job.clip, job.clip.look.transparent

    def encode(shot: Shot) -> Picture:
        frame, scratch = shot.frame, scratch_files.get()
        assert frame.palette is not None
        try:
            if transparent:
                box, indices, clear = _transparent_picture(frame, shot.number == clip.span.start)
            else:
                box, indices, clear = _opaque_picture(frame, shot.previous)
            return Picture(
                box, frame.palette, clear, _compressed(indices, max(len(frame.palette), (clear or 0) + 1), scratch)
            )
        finally:
            scratch_files.put(scratch)

    shared = None
    for index, picture in enumerate(clip.map(encode, pairs=not transparent, convert=_converter(job))):
        if shared is None:
            shared = picture.palette
            yield _header(job, picture)
        control = (CLEAR if transparent else LEAVE) << 2 | (picture.clear_index is not None)
        delay = max(SHORTEST_DELAY, clip.delay(index, 100))
        flags, table = (0, b"") if np.array_equal(picture.palette, shared) else _color_table(picture.palette)
        head = struct.pack("<4BHBB", 0x21, 0xF9, 4, control, delay, picture.clear_index or 0, 0)
        yield head + struct.pack("<B4HB", 0x2C, *picture.box[:2], *picture.box.size, flags) + table + picture.data
    yield b";"


def write(job: Job) -> None:
    with ExitStack() as stack:
        scratch_files: SimpleQueue[IO[bytes]] = SimpleQueue()
        for _ in range(job.clip.threads):
            scratch_files.put(stack.enter_context(tempfile.TemporaryFile(buffering=0, dir=job.outlet.scratch)))
        job.outlet.write(stack.enter_context(closing(_pieces(job, scratch_files))))
