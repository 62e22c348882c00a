from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Sines, Wave


def sines(troupe: MotionContext) -> Iterator[Sines]:
    def waves(reach: float) -> tuple[Wave, ...]:
        found = []
        for share, rate in ((0.72, troupe.between(0.13, 0.2)), (0.28, troupe.between(0.26, 0.4))):
            cycles, shrink = troupe.paced(rate)
            found.append(Wave(reach * share * shrink, cycles, troupe.random()))
        return tuple(found)

    for center, (across, down) in troupe.homes(1.9, troupe.paced(0.17)[1]):
        yield Sines(center, waves(across), waves(down))
