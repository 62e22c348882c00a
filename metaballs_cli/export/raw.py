"""Uncompressed streams, for ffmpeg, players and LED walls."""

import time
from collections.abc import Callable, Iterator
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, cropped
from metaballs_cli.export import nut
from metaballs_cli.export.job import Job
from metaballs_cli.export.yuv import BT601, GREY, plane_of, yuv420
from metaballs_cli.look.frames import PACKED, Frame
from metaballs_cli.pipeline.clip import Clip


class Layout(NamedTuple):
    pixels: Callable[[Frame], Array]
    heads: Iterator[bytes]  # what goes before each frame
    ending: Callable[[int], bytes] = lambda frames: b""


def _grey(frame: Frame) -> Array:
    ground = int(plane_of(np.array([frame.background], PACKED), GREY)[0, 0])
    patch = plane_of(frame.in_true_color().pixels, GREY)
    return np.ascontiguousarray(cropped(patch, frame.box, frame.whole, ground))


def _y4m(clip: Clip) -> Layout:
    """Y4M cannot name its matrix. ffmpeg takes it for BT.601 at every size, and players do below HD."""
    shape = "W{} H{} F{}:{}".format(*clip.size, *clip.fps.as_integer_ratio())
    header = f"YUV4MPEG2 {shape} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n".encode()
    marker = b"FRAME\n"
    return Layout(lambda frame: yuv420(frame, BT601), chain([header + marker], repeat(marker)))


def _nut(clip: Clip) -> Layout:
    channels = 4 if clip.look.transparent else 3
    stream = nut.Stream(clip.size, clip.fps, channels)
    return Layout(lambda frame: frame.channels(channels), stream.heads(), stream.index)


def _bare(convert: Callable[[Frame], Array]) -> Callable[[Clip], Layout]:
    return lambda clip: Layout(convert, repeat(b""))


LAYOUTS: dict[str, Callable[[Clip], Layout]] = {
    "nut": _nut,
    "y4m": _y4m,
    "gray": _bare(_grey),
    "rgb": _bare(lambda frame: frame.channels(3)),
    "rgba": _bare(lambda frame: frame.channels(4)),
}


def _pieces(job: Job) -> Iterator[bytes | memoryview]:
    clip = job.clip
    layout = LAYOUTS[job.format.name](clip)
    numbers = (number for _ in (range(job.plays) if job.plays else count()) for number in clip.numbers())
    due, interval = 0.0, float(1 / clip.fps)
    for data in clip.map(lambda shot: layout.pixels(shot.frame), numbers=numbers):
        if job.options.realtime:
            now = time.monotonic()
            due = due + interval if due > now - 0.25 else now  # after a stall, carry on rather than rush
            time.sleep(max(0, due - now))
        yield next(layout.heads)
        yield data.data
    yield layout.ending(clip.count * job.plays)


def write(job: Job) -> None:
    job.outlet.write(_pieces(job))
