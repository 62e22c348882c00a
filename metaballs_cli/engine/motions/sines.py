"""Balls that wander on sums of sines."""

from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Sines, Wave

ROAM = 1.9  # radii
# A wide, slow wave and a small, quick one: each one's share of the reach, and its range of cycles a second.
SLOW_SHARE = 0.72
SLOW_RATES = (0.13, 0.2)
QUICK_SHARE = 0.28
QUICK_RATES = (0.26, 0.4)
TYPICAL_RATE = 0.17


def _waves(context: MotionContext, reach: float) -> tuple[Wave, Wave]:
    slow = context.paced(context.between(*SLOW_RATES))
    quick = context.paced(context.between(*QUICK_RATES))
    return (
        Wave(reach * SLOW_SHARE * slow.shrink, slow.cycles, phase=context.random()),
        Wave(reach * QUICK_SHARE * quick.shrink, quick.cycles, phase=context.random()),
    )


def sines(context: MotionContext) -> Iterator[Sines]:
    for across, down in context.homes(ROAM, context.paced(TYPICAL_RATE).shrink):
        yield Sines((across.center, down.center), x=_waves(context, across.stray), y=_waves(context, down.stray))
