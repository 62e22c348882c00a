"""Uncompressed streams, for ffmpeg, players and LED walls. A format says how it frames its pixels."""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from metaballs_cli.arrays import Bytes
from metaballs_cli.export.job import FOR_EVER, Job, Writer
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.schedule import Results

STALL_SECONDS = 0.25  # any later than this, a stream carries on from where it is rather than rush to catch up


class Framing(NamedTuple):
    pixels: Callable[[Frame], Bytes]
    heads: Iterator[bytes]  # what goes before each frame
    ending: Callable[[int], bytes] | None = None  # what goes after that many frames


def _numbers(job: Job) -> Iterator[int]:
    plays = count() if job.plays == FOR_EVER else range(job.plays)
    for _ in plays:
        yield from job.clip.numbers()


def _paced(frames: Iterator[Bytes], fps: Fraction) -> Iterator[Bytes]:
    interval = float(1 / fps)
    due = 0.0
    for frame in frames:
        now = time.monotonic()
        if now - due < STALL_SECONDS:
            due += interval
        else:
            due = now
        time.sleep(max(0, due - now))
        yield frame


def _pieces(job: Job, framing: Framing) -> Iterator[bytes | memoryview]:
    clip = job.clip
    frames: Iterator[Bytes] = clip.map(
        lambda shot: framing.pixels(shot.frame), results=Results.RAW, numbers=_numbers(job)
    )
    if job.options.realtime:
        frames = _paced(frames, clip.fps)
    for pixels in frames:
        yield next(framing.heads)
        yield pixels.data
    if framing.ending:
        yield framing.ending(clip.count * job.plays)


def writer_of(framing_of: Callable[[Clip], Framing]) -> Writer:
    def write(job: Job) -> None:
        job.outlet.write(_pieces(job, framing_of(job.clip)))

    return Writer(write)
