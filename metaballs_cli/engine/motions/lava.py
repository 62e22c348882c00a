"""Balls that leave a pool at the bottom, rise, linger and sink."""

import math
from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.stage import GOLDEN
from metaballs_cli.scene.paths import Lava, Path, Sines, Wave

RISES_A_SECOND = (0.06, 0.11)
HEIGHTS = (0.55, 1)  # of the room above the middle
BOTTOM = 0.98  # of the stage's height
HURRY = 2.4  # in a short clip, rather this much too fast than a low rise
WIDTH_USED = 0.9
WITHIN_LANE = (0.2, 0.8)
SWAY = 0.3  # radii

# The pool's lengths are in radii.
POOL_SPACING = 0.75
POOL_DEPTH = 0.12  # of its centres, below the stage
HEAVE = 0.09
HEAVES_A_SECOND = (0.1, 0.2)
MOST_POOL_BALLS = 400


def _blobs(context: MotionContext) -> Iterator[Lava]:
    start = context.random()
    count = len(context.radii)
    for index, radius in enumerate(context.radii):
        room = context.room(radius)
        pace = context.paced(context.between(*RISES_A_SECOND))
        top = 0.5 - room.y * context.between(*HEIGHTS)
        rise = (BOTTOM - top) / 2 * min(1, pace.shrink * HURRY)
        lane = (index + context.between(*WITHIN_LANE)) / count * 2 - 1
        lifted = (BOTTOM - top - 2 * rise) * (index * GOLDEN % 1)  # a short rise may begin above the pool
        yield Lava(
            center=(0.5 + room.x * WIDTH_USED * lane, BOTTOM - rise - lifted),
            rise=rise,
            sway=context.between(-SWAY, SWAY) * radius / context.stage.width * pace.shrink,
            cycles=pace.cycles,
            phase=(start + index * GOLDEN) % 1,
        )


def _pool(context: MotionContext) -> Iterator[Sines]:
    """A row of slowly heaving balls along the bottom."""
    stage = context.stage
    radius = max(context.radii)
    spacing = max(radius * POOL_SPACING, 1e-3)  # a radius may be 0
    gaps = min(math.ceil(stage.width / spacing), MOST_POOL_BALLS)
    count = gaps if context.scene.tile else gaps + 1  # in a tile, the last ball is the first
    for index in range(count):
        pace = context.paced(context.between(*HEAVES_A_SECOND))
        heave = Wave(HEAVE * radius / stage.height * pace.shrink, pace.cycles, phase=context.random())
        yield Sines(center=(index / gaps, 1 + POOL_DEPTH * radius / stage.height), y=(heave,))


def lava(context: MotionContext) -> Iterator[Path]:
    yield from _blobs(context)
    yield from _pool(context)
