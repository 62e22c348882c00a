"""Who makes the frames, threads or processes, and how far ahead they work."""

import math
from enum import Enum
from typing import NamedTuple

from metaballs_cli import limits, process
from metaballs_cli.pipeline.cores import default_jobs
from metaballs_cli.pipeline.renderer import Renderer

HERE = 0  # no frames ahead: the work is done on the calling thread

# A small picture is many short numpy calls, and threads would spend longer passing the GIL than they save.
TINY_PICTURE = 12_000  # pixels, up to which threads are of no use
SMALL_PICTURE = 50_000  # up to which they only encode...
SMALL_FLAT_PICTURE = 300_000  # ...or this many, for a flat look
SPARE_FRAMES = 2  # that wait for a thread, which evens out the work
SPARE_SMALL_FRAMES = 30  # which take little memory, and let drawing run on while the encoders have both cores
MANY_THREADS = 4  # with which painting in order would hold the others up
LARGEST_FORKED_FLOOD = 1920 * 1080  # pixels; its waves are much Python at any size
PIXELS_IN_FLIGHT = 70_000_000  # keeps the largest pictures within 2 GB, whatever the number of jobs


class Results(Enum):
    """What the workers hand back, and the pixels up to which processes are quicker, despite their copying."""

    RAW = 300_000
    COMPRESSED = 1_000_000
    PATHS = limits.PIXELS  # tracing is mostly Python at any size


LARGEST_FORKED_FRAME = max(Results.COMPRESSED.value, LARGEST_FORKED_FLOOD)  # pixels that one copy may hand to the next


def _suits_forks(renderer: Renderer, results: Results) -> bool:
    pixels = math.prod(renderer.scene.output_size)
    if renderer.look.reads_video:
        return False
    if renderer.scene.motion_traits.floods and results is Results.COMPRESSED:
        return pixels <= LARGEST_FORKED_FLOOD
    is_trivial = renderer.look.flat and pixels <= TINY_PICTURE and results is not Results.PATHS
    return pixels <= results.value and not is_trivial


class Schedule(NamedTuple):
    workers: int
    ahead: int  # frames that are being made, or wait to be read
    only_encodes: bool = False  # the calling thread draws, and the pool does the rest
    forks: bool = False  # the workers are processes, and not threads
    merges: bool = False  # each frame's stamps are summed first: more work in all, but less of it in turn

    @staticmethod
    def of(renderer: Renderer, jobs: int, results: Results) -> Schedule:
        look = renderer.look
        pixels = math.prod(renderer.scene.output_size)
        affordable = PIXELS_IN_FLIGHT // pixels
        threads = min(jobs, affordable)
        if _suits_forks(renderer, results) and process.can_fork():
            copies = min(threads, default_jobs())  # each has its own brushes, so more than the cores only take memory
            if copies > 1:
                return Schedule(copies, ahead=copies, forks=True)
        if threads <= 1 or pixels <= TINY_PICTURE:
            return Schedule(workers=0, ahead=HERE)
        if pixels <= (SMALL_FLAT_PICTURE if look.flat else SMALL_PICTURE):
            return Schedule(threads, ahead=threads + SPARE_SMALL_FRAMES, only_encodes=True)
        ahead = min(threads + SPARE_FRAMES, affordable)
        return Schedule(threads, ahead, merges=threads >= MANY_THREADS and 2 * ahead <= affordable)
