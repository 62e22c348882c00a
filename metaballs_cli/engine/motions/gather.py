"""Balls that wander until they melt and flow into the first pose."""

from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.motions.sines import sines
from metaballs_cli.scene.paths import Gather


def gather(context: MotionContext) -> Iterator[Gather]:
    for wander in sines(context):
        yield Gather(center=wander.center, x=wander.x, y=wander.y)
