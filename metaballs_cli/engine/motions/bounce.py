import math
from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Bounce


def bounce(troupe: MotionContext) -> Iterator[Bounce]:
    for radius, spot in zip(troupe.radii, troupe.spread(), strict=True):
        axes = []
        for room, side, place in zip(troupe.room(radius), troupe.stage[1:], spot, strict=True):
            per_second = troupe.between(0.22, 0.6) * math.sqrt(troupe.stage.shorter * min(radius * 4, 1))
            cycles, shrink = troupe.paced(per_second / (4 * room * side))
            swing = room * min(1, shrink * 2.2)  # rather a little fast than short of the walls
            axes.append((0.5 + place * (room - swing), swing, cycles, troupe.random()))
        yield Bounce(*zip(*axes, strict=True))
