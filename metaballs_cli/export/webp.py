"""Animated WebP. libwebp compresses each changed box as a still, on every core, and we put them in one container.

The animation writers of Pillow and ffmpeg hold every frame, use one core and merge frames that are equal.
"""

import io
import struct
from collections.abc import Iterator

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Box
from metaballs_cli.errors import RenderError
from metaballs_cli.export.formats import DEFAULT_QUALITY
from metaballs_cli.export.job import Job
from metaballs_cli.export.record import as_xmp
from metaballs_cli.look.chain import Look
from metaballs_cli.pipeline.clip import Shot

ANIMATION, XMP, ALPHA = 0x02, 0x04, 0x10
REPLACE = b"\x02"  # a frame's pixels replace the canvas's, clear ones included
SHORTEST_DELAY = 11


def is_lossless(look: Look, quality: int | None) -> bool:
    """Flat artwork is smaller that way, as well as exact."""
    return quality == 100 or (quality is None and look.flat)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack("<4sI", kind, len(data)) + data + b"\0" * (len(data) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _picture_chunks(still: bytes) -> Iterator[bytes]:
    start = 12
    while start < len(still):
        kind, length = struct.unpack_from("<4sI", still, start)
        if kind != b"VP8X":
            yield _chunk(kind, still[start + 8 : start + 8 + length])
        start += 8 + length + length % 2


def write(job: Job) -> None:
    clip, transparent = job.clip, job.clip.look.transparent
    lossless = is_lossless(clip.look, job.quality)
    # For lossless pictures libwebp's quality is effort.
    quality = 25 if lossless else round(float(np.interp(job.quality or DEFAULT_QUALITY, (1, 80, 99), (1, 90, 100))))

    def encode(shot: Shot) -> tuple[Box, bytes]:
        changed = shot.frame.changed_since(shot.previous)
        box = changed.aligned(2 if lossless else 16) & shot.frame.whole
        mode, still = "RGBA" if transparent else "RGBX", io.BytesIO()
        pixels = np.ascontiguousarray(shot.frame.in_true_color().over(box))
        image = Image.frombuffer(mode, box.size, pixels, "raw", mode, 0, 1)
        image.save(still, "WEBP", lossless=lossless, quality=quality, method=1 if lossless else 2)
        return box, b"".join(_picture_chunks(still.getvalue()))

    flags = ANIMATION | ALPHA * transparent | XMP * bool(job.record)
    with job.outlet.path.open("wb") as file:
        file.write(
            b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", struct.pack("<I", flags) + _triples(*(n - 1 for n in clip.size)))
        )
        file.write(_chunk(b"ANIM", struct.pack("<IH", 0, job.plays)))
        for index, (box, picture) in enumerate(clip.map(encode, pairs=True)):
            place = _triples(box.left // 2, box.top // 2, box.size[0] - 1, box.size[1] - 1)
            delay = _triples(max(SHORTEST_DELAY, clip.delay(index, 1000)))
            file.write(_chunk(b"ANMF", place + delay + REPLACE + picture))
            if file.tell() > 2**32 - 2**26:
                raise RenderError("WebP holds at most 4 GB; lower --frames or --size, or write .webm")
        file.write(_chunk(b"XMP ", as_xmp(job.record).encode()) if job.record else b"")
        length = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", length))
