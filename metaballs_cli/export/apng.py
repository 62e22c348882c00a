"""Animated PNG. Each frame replaces only the box that changed."""

import struct
from collections.abc import Iterator

from metaballs_cli.arrays import Box
from metaballs_cli.export.job import Job
from metaballs_cli.export.png import END, Encoder, chunk, record_chunk
from metaballs_cli.pipeline.clip import Clip, Shot


def _delay(clip: Clip, index: int) -> tuple[int, int]:
    """Seconds, as a fraction of 16-bit numbers."""
    if max(clip.fps.numerator, clip.fps.denominator) < 1 << 16:
        return clip.fps.denominator, clip.fps.numerator
    ticks = 10_000 if clip.fps >= 1 else 100
    return clip.delay(index, ticks), ticks


def _pieces(job: Job) -> Iterator[bytes]:
    clip = job.clip
    encoder = Encoder(clip.look, indexed=clip.look.one_palette)

    def encode(shot: Shot) -> tuple[bytes, Box, bytes]:
        box = shot.frame.changed_since(shot.previous)
        return b"" if shot.previous else encoder.header(clip.size, shot.frame), box, encoder.compressed(shot.frame, box)

    for index, (header, box, data) in enumerate(clip.map(encode, pairs=True)):
        sequence = max(0, 2 * index - 1)
        control = chunk(b"fcTL", struct.pack(">5I2H2B", sequence, *box.size, *box[:2], *_delay(clip, index), 0, 0))
        if header:
            yield header + chunk(b"acTL", struct.pack(">II", clip.count, job.plays)) + record_chunk(job.record)
        yield control + (chunk(b"IDAT", data) if header else chunk(b"fdAT", struct.pack(">I", sequence + 1) + data))
    yield END


def write(job: Job) -> None:
    job.outlet.write(_pieces(job))
