from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Drift


def drift(troupe: MotionContext) -> Iterator[Drift]:
    turns, shrink = troupe.paced(0.7, least=4)
    for center, (across, down) in troupe.homes(2.2, shrink * 0.8):
        yield Drift(center, (across * shrink * 1.1, down * shrink * 1.1), turns, int(troupe.random() * 2**32))
