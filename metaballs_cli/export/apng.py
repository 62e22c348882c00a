"""Animated PNG. Each frame replaces only the box that changed."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from metaballs_cli.arrays import Box
from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.png import END, Encoder, chunk, record_chunk
from metaballs_cli.pipeline.clip import Clip, Shot

LARGEST_TERM = 0xFFFF  # of the fraction that a delay is
FINE_TICKS = 10_000  # a second
COARSE_TICKS = 100  # for frames so long that fine ticks could overflow
KEEP_CANVAS = 0
REPLACE_PIXELS = 0


class Picture(NamedTuple):
    header: bytes  # of the file, made only with the first frame
    box: Box
    data: bytes


def _delay(clip: Clip, index: int) -> tuple[int, int]:
    """Seconds, as a numerator and a denominator."""
    if max(clip.fps.numerator, clip.fps.denominator) <= LARGEST_TERM:
        return clip.fps.denominator, clip.fps.numerator
    ticks = FINE_TICKS if clip.fps >= 1 else COARSE_TICKS
    return clip.delay(index, ticks), ticks


def _frame_control(serial: int, box: Box, delay: tuple[int, int]) -> bytes:
    place = struct.pack(">5I", serial, *box.size, box.left, box.top)
    return chunk(b"fcTL", place + struct.pack(">2H2B", *delay, KEEP_CANVAS, REPLACE_PIXELS))


def _pieces(job: Job) -> Iterator[bytes]:
    clip = job.clip
    encoder = Encoder(clip.look, indexed=clip.look.one_palette)

    def encode(shot: Shot) -> Picture:
        header = b"" if shot.previous else encoder.header(clip.size, shot.frame)
        box = shot.frame.changed_since(shot.previous)
        return Picture(header, box, encoder.compressed(shot.frame, box))

    for index, picture in enumerate(clip.map(encode, pairs=True)):
        delay = _delay(clip, index)
        if index == 0:
            animation = chunk(b"acTL", struct.pack(">II", clip.count, job.plays))
            yield picture.header + animation + record_chunk(job.record.text)
            yield _frame_control(0, picture.box, delay) + chunk(b"IDAT", picture.data)
        else:
            serial = 2 * index - 1  # controls and data share one count, but the first frame's data has no number
            data = chunk(b"fdAT", struct.pack(">I", serial + 1) + picture.data)
            yield _frame_control(serial, picture.box, delay) + data
    yield END


def write(job: Job) -> None:
    job.outlet.write(_pieces(job))


WRITER = Writer(write)
