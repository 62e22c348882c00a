"""The fingers of a flood. In their paths, x runs along its front and y is how far ahead they reach."""

from collections.abc import Iterator

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.stage import GOLDEN
from metaballs_cli.scene.paths import Sines, Wave

WITHIN_LANE = (0.35, 0.65)
SWAY = 0.12  # of a lane
SURGE = 0.1  # of the longest reach
SURGES_A_SECOND = (0.4, 0.9)


def flood(context: MotionContext) -> Iterator[Sines]:
    start = context.random()
    count = len(context.radii)
    for index in range(count):
        lane = (index + context.between(*WITHIN_LANE)) / count
        reach = SURGE + (1 - 2 * SURGE) * ((start + index * GOLDEN) % 1)  # so neighbours always differ
        pace = context.paced(context.between(*SURGES_A_SECOND))
        sway = Wave(SWAY / count * pace.shrink, pace.cycles, phase=context.random())
        surge = Wave(SURGE * pace.shrink, pace.cycles, phase=context.random())
        yield Sines(center=(lane, reach), x=(sway,), y=(surge,))
