"""Which stages of the pipeline run on the pool, and how many frames each may hold."""

import math
from typing import NamedTuple

from metaballs_cli.engine.work import is_heavy
from metaballs_cli.pipeline.renderer import Renderer

HERE = 0  # no frames ahead: the stage runs on the calling thread

# A small picture is many short numpy calls, and threads would spend longer passing the GIL than they save.
TINY_PICTURE = 12_000  # pixels, up to which a flat look uses no threads at all
SMALL_PICTURE = 300_000  # up to which only encoding does
SPARE_FRAMES = 2  # that wait for a thread, which evens out the work
SPARE_SMALL_FRAMES = 6
SPARE_SMALL_FLAT_FRAMES = 30  # which take little memory, and let drawing run on while the encoders have both cores
MANY_THREADS = 4  # with which painting in order would hold the others up
PIXELS_IN_FLIGHT = 70_000_000  # in each stage; keeps the largest pictures within 2 GB, whatever the number of jobs


class Schedule(NamedTuple):
    """The pool's threads and, for each stage, how many frames it works ahead."""

    threads: int
    stamping: int
    shading: int
    encoding: int
    merges: bool = False  # the pool sums each frame's stamps: more work in all, but less of it in order

    @staticmethod
    def of(renderer: Renderer, jobs: int) -> "Schedule":
        pixels = math.prod(renderer.scene.output_size)
        affordable = PIXELS_IN_FLIGHT // pixels
        threads = min(jobs, affordable)
        if threads <= 1 or (renderer.look.flat and pixels <= TINY_PICTURE):
            return Schedule(threads=0, stamping=HERE, shading=HERE, encoding=HERE)
        if pixels <= SMALL_PICTURE and renderer.look.flat:
            return Schedule(threads, stamping=HERE, shading=HERE, encoding=threads + SPARE_SMALL_FLAT_FRAMES)
        if pixels <= SMALL_PICTURE:
            ahead = threads + SPARE_SMALL_FRAMES
            return Schedule(threads, stamping=HERE, shading=ahead, encoding=ahead)
        ahead = min(threads + SPARE_FRAMES, affordable)
        has_many = threads >= MANY_THREADS
        if (has_many or is_heavy(renderer.layout)) and 2 * ahead <= affordable:
            return Schedule(threads, stamping=ahead, shading=ahead, encoding=ahead, merges=has_many)
        return Schedule(threads, stamping=HERE, shading=ahead, encoding=ahead)
