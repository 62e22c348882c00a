"""How many threads make frames, and how far ahead they work."""

import math
from typing import NamedTuple

from metaballs_cli.pipeline.renderer import Renderer

HERE = 0  # no frames ahead: the stage runs on the calling thread

# A small picture is many short numpy calls, and threads would spend longer passing the GIL than they save.
TINY_PICTURE = 12_000  # pixels, up to which a flat look uses no threads at all
SMALL_PICTURE = 300_000  # up to which only encoding does
SPARE_FRAMES = 2  # that wait for a thread, which evens out the work
SPARE_SMALL_FRAMES = 6
SPARE_SMALL_FLAT_FRAMES = 30  # which take little memory, and let drawing run on while the encoders have both cores
MANY_THREADS = 4  # with which painting in order would hold the others up
PIXELS_IN_FLIGHT = 70_000_000  # keeps the largest pictures within 2 GB, whatever the number of jobs


class Schedule(NamedTuple):
    threads: int
    ahead: int  # frames that are being made, or wait to be read
    only_encodes: bool = False  # the calling thread draws, and the pool does the rest
    merges: bool = False  # each frame's stamps are summed first: more work in all, but less of it in turn

    @staticmethod
    def of(renderer: Renderer, jobs: int) -> "Schedule":
        pixels = math.prod(renderer.scene.output_size)
        affordable = PIXELS_IN_FLIGHT // pixels
        threads = min(jobs, affordable)
        if threads <= 1 or (renderer.look.flat and pixels <= TINY_PICTURE):
            return Schedule(threads=0, ahead=HERE)
        if pixels <= SMALL_PICTURE and renderer.look.flat:
            return Schedule(threads, ahead=threads + SPARE_SMALL_FLAT_FRAMES, only_encodes=True)
        if pixels <= SMALL_PICTURE:
            return Schedule(threads, ahead=threads + SPARE_SMALL_FRAMES)
        ahead = min(threads + SPARE_FRAMES, affordable)
        return Schedule(threads, ahead, merges=threads >= MANY_THREADS and 2 * ahead <= affordable)
