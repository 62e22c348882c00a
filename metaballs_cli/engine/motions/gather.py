from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.motions.sines import sines
from metaballs_cli.scene.paths import Gather


def gather(troupe: MotionContext) -> Iterator[Gather]:
    # Homes run along the stage's longer side, so targets in that order keep the balls from crossing.
    targets = sorted(troupe.targets(len(troupe.radii)), key=lambda at: at[troupe.stage.width < troupe.stage.height])
    for wander, target in zip(sines(troupe), targets, strict=True):
        yield Gather(wander.center, wander.x, wander.y, target)
