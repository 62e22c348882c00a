"""Balls that circle the middle, some each way."""

import math
from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.stage import GOLDEN
from metaballs_cli.scene.paths import Orbit

RATES = (0.15, 0.22)  # turns a second on the outermost ring; inner rings turn faster...
FASTEST_RING = 0.4  # ...down to this share of the outermost
ANGLE_JITTER = 0.1  # turns
HURRY = 1.5  # in a short clip, rather this much too fast than a tiny circle
SLACK_USED = 0.8  # of the room that a wide stage leaves beside the rings


def orbit(context: MotionContext) -> Iterator[Orbit]:
    stage = context.stage
    count = len(context.radii)
    start = context.random()
    for index, radius in enumerate(context.radii):
        room = context.room(radius)
        outermost = min(room.x * stage.width, room.y * stage.height)
        ring = math.sqrt((index + 1) / count)
        pace = context.paced(context.between(*RATES) / max(ring, FASTEST_RING))
        circle = outermost * ring
        angle = start + index * GOLDEN + context.between(0, ANGLE_JITTER)

        # A wide stage moves the circles apart.
        slack = context.between(-1, 1)
        if count == 1:
            slack = 0
        x = 0.5 + slack * (room.x - outermost / stage.width) * SLACK_USED
        y = 0.5 + slack * (room.y - outermost / stage.height) * SLACK_USED

        # A short clip turns each circle into a small one on its way.
        shrink = min(1, pace.shrink * HURRY)
        x += (1 - shrink) * circle * math.cos(math.tau * angle) / stage.width
        y += (1 - shrink) * circle * math.sin(math.tau * angle) / stage.height
        cycles = -pace.cycles if index % 2 else pace.cycles
        yield Orbit(center=(x, y), radius=circle * shrink, cycles=cycles, phase=angle % 1)
