"""Balls that flow together into the text or shape."""

from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.motions.sines import sines
from metaballs_cli.scene.paths import Gather


def gather(context: MotionContext) -> Iterator[Gather]:
    targets = context.shape.targets(len(context.radii)) if context.shape else []
    # Homes run along the stage's longer side, so targets in that order keep the balls from crossing.
    longer_axis = 0 if context.stage.width >= context.stage.height else 1
    targets.sort(key=lambda point: point[longer_axis])
    for wander, target in zip(sines(context), targets, strict=True):
        yield Gather(center=wander.center, x=wander.x, y=wander.y, target=target)
