"""Balls that fly straight and bounce off the walls."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Bounce

SPEEDS = (0.22, 0.6)  # shorter sides a second
FULL_SPEED_RADIUS = 0.25  # smaller balls fly slower
HURRY = 2.2  # in a short clip, rather this much too fast than short of the walls


class _Trips(NamedTuple):
    """To and fro along one axis."""

    center: float
    swing: float
    cycles: int
    phase: float


def _trips(context: MotionContext, radius: float, *, room: float, side: float, place: float) -> _Trips:
    speed = context.between(*SPEEDS) * math.sqrt(context.stage.shorter * min(radius / FULL_SPEED_RADIUS, 1))
    round_trip = 4 * room * side
    pace = context.paced(speed / round_trip)
    swing = room * min(1, pace.shrink * HURRY)
    return _Trips(center=0.5 + place * (room - swing), swing=swing, cycles=pace.cycles, phase=context.random())


def bounce(context: MotionContext) -> Iterator[Bounce]:
    for radius, spot in zip(context.radii, context.spread(), strict=True):
        room = context.room(radius)
        across = _trips(context, radius, room=room.x, side=context.stage.width, place=spot.x)
        down = _trips(context, radius, room=room.y, side=context.stage.height, place=spot.y)
        yield Bounce(
            center=(across.center, down.center),
            amplitude=(across.swing, down.swing),
            cycles=(across.cycles, down.cycles),
            phase=(across.phase, down.phase),
        )
