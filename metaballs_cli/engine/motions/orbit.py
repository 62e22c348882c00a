import math
from collections.abc import Iterator

from metaballs_cli.engine.motions.context import GOLDEN, MotionContext
from metaballs_cli.scene.paths import Orbit


def orbit(troupe: MotionContext) -> Iterator[Orbit]:
    stage, count = troupe.stage, len(troupe.radii)
    start = troupe.random()
    for index, radius in enumerate(troupe.radii):
        across, down = troupe.room(radius)
        outermost = min(across * stage.width, down * stage.height)
        ring = math.sqrt((index + 1) / count)
        cycles, shrink = troupe.paced(troupe.between(0.15, 0.22) / max(ring, 0.4))
        circle, angle = outermost * ring, start + index * GOLDEN + troupe.between(0, 0.1)
        # A wide stage moves the circles apart; a short clip turns each into a small one on its way.
        slack = troupe.between(-1, 1) * (count > 1)
        shrink = min(1, shrink * 1.5)
        x, y = (
            0.5 + slack * (room - outermost / side) * 0.8 + (1 - shrink) * circle * trig(math.tau * angle) / side
            for room, side, trig in ((across, stage.width, math.cos), (down, stage.height, math.sin))
        )
        yield Orbit((x, y), circle * shrink, cycles * (1, -1)[index % 2], angle % 1)
