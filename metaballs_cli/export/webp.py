"""Animated WebP. libwebp compresses each changed box as a still, on every core, and we put them in one container.

The animation writers of Pillow and ffmpeg hold every frame, use one core and merge frames that are equal.
"""

import io
import struct
from collections.abc import Iterator
from functools import partial

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Box
from metaballs_cli.errors import RenderError
from metaballs_cli.export.formats import BEST_QUALITY, DEFAULT_QUALITY
from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.metadata import as_xmp
from metaballs_cli.look.chain import Look
from metaballs_cli.pipeline.clip import Shot

RIFF_HEADER = b"RIFF\0\0\0\0WEBP"  # its length is filled in at the end
CHUNK_HEADER = struct.Struct("<4sI")  # a kind and a length
MOST_BYTES = 2**32 - 2**26  # what a length can say, less room for the record
HAS_ANIMATION = 0x02
HAS_XMP = 0x04
HAS_ALPHA = 0x10
CLEAR_BACKGROUND = 0
REPLACE = b"\x02"  # a frame's pixels replace the canvas's, clear ones included
TICKS_A_SECOND = 1000
SHORTEST_DELAY = 11  # browsers slow down anything shorter
PLACE_UNIT = 2  # a frame starts on an even pixel
MACROBLOCK = 16  # a lossy frame keeps to the same blocks as the frame under it

# libwebp's `method` is effort, and so is its `quality` for lossless pictures. More effort gains little here.
LOSSLESS_OPTIONS = {"lossless": True, "quality": 25, "method": 1}
LOSSY_METHOD = 2
OUR_QUALITIES = (1, DEFAULT_QUALITY, BEST_QUALITY - 1)
LIBWEBP_QUALITIES = (1, 90, 100)


def is_lossless(look: Look, quality: int | None) -> bool:
    """Flat artwork is smaller that way, as well as exact."""
    return quality == BEST_QUALITY or (quality is None and look.flat)


def _chunk(kind: bytes, data: bytes) -> bytes:
    padding = bytes(len(data) % 2)
    return CHUNK_HEADER.pack(kind, len(data)) + data + padding


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _picture_chunks(still: bytes) -> Iterator[bytes]:
    """The chunks of a still WebP that a frame of an animation holds."""
    start = len(RIFF_HEADER)
    while start < len(still):
        kind, length = CHUNK_HEADER.unpack_from(still, start)
        end = start + CHUNK_HEADER.size + length + length % 2
        if kind != b"VP8X":
            yield still[start:end]
        start = end


def _encode(job: Job, shot: Shot) -> tuple[Box, bytes]:
    """The box that changed, and its chunks."""
    frame = shot.frame
    if is_lossless(job.clip.look, job.quality):
        grid = PLACE_UNIT
        options = LOSSLESS_OPTIONS
    else:
        grid = MACROBLOCK
        quality = np.interp(job.quality or DEFAULT_QUALITY, OUR_QUALITIES, LIBWEBP_QUALITIES)
        options = {"lossless": False, "quality": round(float(quality)), "method": LOSSY_METHOD}
    box = frame.changed_since(shot.previous).aligned(grid) & frame.whole
    pixels = np.ascontiguousarray(frame.in_true_color().over(box))
    mode = "RGBA" if job.clip.look.transparent else "RGBX"
    image = Image.frombuffer(mode, box.size, pixels)
    still = io.BytesIO()
    image.save(still, "WEBP", **options)
    return box, b"".join(_picture_chunks(still.getvalue()))


def _header(job: Job) -> bytes:
    flags = HAS_ANIMATION
    if job.clip.look.transparent:
        flags |= HAS_ALPHA
    if job.record.text:
        flags |= HAS_XMP
    width, height = job.clip.size
    canvas = _chunk(b"VP8X", struct.pack("<I", flags) + _triples(width - 1, height - 1))
    return RIFF_HEADER + canvas + _chunk(b"ANIM", struct.pack("<IH", CLEAR_BACKGROUND, job.plays))


def _frame_chunk(box: Box, delay: int, picture: bytes) -> bytes:
    width, height = box.size
    place = _triples(box.left // PLACE_UNIT, box.top // PLACE_UNIT, width - 1, height - 1)
    return _chunk(b"ANMF", place + _triples(delay) + REPLACE + picture)


def write(job: Job) -> None:
    clip = job.clip
    with job.outlet.path.open("wb") as file:
        file.write(_header(job))
        for index, (box, picture) in enumerate(clip.map(partial(_encode, job), pairs=True)):
            delay = max(SHORTEST_DELAY, clip.delay(index, TICKS_A_SECOND))
            file.write(_frame_chunk(box, delay, picture))
            if file.tell() > MOST_BYTES:
                raise RenderError("WebP holds at most 4 GB; lower --frames or --size, or write .webm")
        if job.record.text:
            file.write(_chunk(b"XMP ", as_xmp(job.record.text).encode()))
        length = file.tell() - CHUNK_HEADER.size
        file.seek(0)
        file.write(CHUNK_HEADER.pack(b"RIFF", length))


WRITER = Writer(write, is_lossless=is_lossless)
