"""Which steps of the buffer lead to the frames that are wanted.

Integer decay can keep a difference of one step for ever, so no warm-up alone gives a range the pixels of the whole
render. Every render therefore rebuilds the buffer at the same frames, and a range starts from the last of them.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from metaballs_cli.scene.model import Scene

FINEST_STEPS = 65_536  # a warm-up lasts until what came before it is under one part in this many...
SETTLING = 2  # ...and this many more factors of e
LEAST_REBUILD_FRAMES = 300
WARM_UPS_A_REBUILD = 6  # so rebuilding adds at most a sixth to the work


class Rebuilds(NamedTuple):
    warm_up: int  # frames that build the buffer from empty
    every: int

    @staticmethod
    def of(scene: Scene) -> Rebuilds:
        factor = scene.decay_factor
        if not factor:
            return Rebuilds(warm_up=0, every=1)
        warm_up = math.ceil((math.log(FINEST_STEPS * (1 - factor)) + SETTLING) / -math.log(factor))
        return Rebuilds(warm_up, every=max(LEAST_REBUILD_FRAMES, WARM_UPS_A_REBUILD * warm_up))


class Step(NamedTuple):
    frame: int
    from_empty: bool
    to_go: int  # more steps until a frame that is wanted


def _run(scene: Scene, first: int, wanted: int, *, from_empty: bool) -> Iterator[Step]:
    if not scene.loop:  # a loop is warmed up with its own last frames, and any other clip begins empty
        first = max(first, 0)
    for frame in range(first, wanted + 1):
        yield Step(frame, from_empty and frame == first, wanted - frame)


def exact_steps(scene: Scene, numbers: Iterable[int]) -> Iterator[Step]:
    """Frames that are asked for in order cost one step each."""
    rebuilds = Rebuilds.of(scene)
    reached = None
    for number in numbers:
        last_rebuild = number - number % rebuilds.every
        if reached is not None and last_rebuild <= reached < number:
            yield from _run(scene, reached + 1, number, from_empty=False)
        else:
            yield from _run(scene, last_rebuild - rebuilds.warm_up, number, from_empty=True)
        reached = number


def quick_steps(scene: Scene, number: int, reached: int | None) -> Iterator[Step]:
    """To a frame that is right to within rounding, for at most the cost of one warm-up."""
    warm_up = Rebuilds.of(scene).warm_up
    if reached is not None and 0 <= number - reached <= warm_up:
        return _run(scene, reached + 1, number, from_empty=False)
    # The oldest third of a warm-up only settles the rounding.
    return _run(scene, number - warm_up + warm_up // 3, number, from_empty=True)
