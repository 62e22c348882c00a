import math
from collections.abc import Iterator

from metaballs_cli.engine.motions.context import GOLDEN, MotionContext
from metaballs_cli.scene.paths import Lava, Path, Sines, Wave


def lava(troupe: MotionContext) -> Iterator[Path]:
    start, count = troupe.random(), len(troupe.radii)
    for index, radius in enumerate(troupe.radii):
        across, down = troupe.room(radius)
        cycles, shrink = troupe.paced(troupe.between(0.06, 0.11))
        top, bottom = 0.5 - down * troupe.between(0.55, 1), 1.0 - 0.02
        rise = (bottom - top) / 2 * min(1, shrink * 2.4)
        x = 0.5 + across * 0.9 * ((index + troupe.between(0.2, 0.8)) / count * 2 - 1)
        slack = (bottom - top - 2 * rise) * (index * GOLDEN % 1)
        sway = troupe.between(-0.3, 0.3) * radius / troupe.stage.width * shrink
        yield Lava((x, bottom - rise - slack), rise, sway, cycles, (start + index * GOLDEN) % 1)
    yield from lava_pool(troupe)


def lava_pool(troupe: MotionContext) -> Iterator[Sines]:
    """A row of slowly heaving balls along the bottom."""
    radius = max(troupe.radii)
    count = min(math.ceil(troupe.stage.width / max(radius * 0.75, 1e-3)), 400)
    for index in range(count + (not troupe.scene.tile)):
        cycles, shrink = troupe.paced(troupe.between(0.1, 0.2))
        heave = Wave(0.09 * radius / troupe.stage.height * shrink, cycles, troupe.random())
        yield Sines((index / count, 1 + 0.12 * radius / troupe.stage.height), (), (heave,))
