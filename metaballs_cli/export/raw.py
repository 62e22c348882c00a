"""Uncompressed streams, for ffmpeg, players and LED walls."""

import time
from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.clip import Shot
from metaballs_cli.export.job import Job
from metaballs_cli.export.yuv import GREY, plane_of, yuv420
from metaballs_cli.shading.frame import PACKED, Frame


def _grey(frame: Frame) -> Array:
    ground = int(plane_of(np.array([frame.background], PACKED), GREY)[0, 0])
    patch = plane_of(frame.in_true_color().pixels, GREY)
    return np.ascontiguousarray(Frame(frame.size, frame.box, patch, None, ground).over(frame.whole))


LAYOUTS: dict[str, Callable[[Frame], Array]] = {
    "y4m": yuv420,
    "gray": _grey,
    "rgb": lambda f: f.channels(3),
    "rgba": lambda f: f.channels(4),
}


def _pieces(job: Job) -> Iterator[bytes | memoryview]:
    clip, y4m = job.clip, job.format.name == "y4m"
    if y4m:
        shape = "W{} H{} F{}:{}".format(*clip.size, *clip.fps.as_integer_ratio())
        yield f"YUV4MPEG2 {shape} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n".encode()

    def convert(shot: Shot) -> Array:
        return LAYOUTS[job.format.name](shot.frame)

    numbers = (number for _ in (range(job.plays) if job.plays else count()) for number in clip.numbers())
    due, interval = 0.0, float(1 / clip.fps)
    for data in clip.map(convert, numbers=numbers):
        if job.realtime:
            now = time.monotonic()
            due = due + interval if due > now - 0.25 else now  # after a stall, carry on rather than rush
            time.sleep(max(0, due - now))
        if y4m:
            yield b"FRAME\n"
        yield data.data


def write(job: Job) -> None:
    job.outlet.write(_pieces(job))
