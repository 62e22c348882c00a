"""Balls that float on smooth noise."""

from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Drift

TURNS_A_SECOND = 0.7
FEWEST_TURNS = 4
ROAM = 2.2  # radii
# The spline seldom reaches its control points, so a ball keeps less room in hand and aims further than it goes.
ROOM_KEPT = 0.8
OVERSHOOT = 1.1
SEEDS = 2**32


def drift(context: MotionContext) -> Iterator[Drift]:
    pace = context.paced(TURNS_A_SECOND, least=FEWEST_TURNS)
    for across, down in context.homes(ROAM, pace.shrink * ROOM_KEPT):
        yield Drift(
            center=(across.center, down.center),
            amplitude=(across.stray * pace.shrink * OVERSHOOT, down.stray * pace.shrink * OVERSHOOT),
            turns=pace.cycles,
            seed=int(context.random() * SEEDS),
        )
