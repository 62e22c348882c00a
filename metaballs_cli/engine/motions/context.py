"""What a motion has to work with. Its numbers were chosen by eye, and a seed's balls depend on every one."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.engine.stage import GOLDEN, Stage
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Path
from metaballs_cli.scene.seeds import Chance

VISIBLE = 0.52  # the share of its radius at which a lone ball meets the lowest automatic threshold
LEAST_ROOM = 0.08  # of the stage, each way from the middle
OUTWARD_PUSH = 0.6  # of one gap between balls, by which the outermost homes move towards the sides
HOME_MARGIN = 0.1  # in shorter sides: a large wandering ball may hang over the edge
STRAY_OF_ROOM = 0.7
# Waves seldom peak together, so a ball keeps only this share of its reach in hand. A region squeezes it anyway.
RESERVE = 0.8
RESERVE_IN_REGION = 0.4


class Pair(NamedTuple):
    x: float
    y: float


class Pace(NamedTuple):
    cycles: int  # in the clip: whole, so that the path closes
    shrink: float  # how much a circuit must shrink to keep the wanted pace with that many


class Home(NamedTuple):
    """Where a wandering ball lives along one axis, in shares of the stage."""

    center: float
    stray: float


class MotionContext(NamedTuple):
    scene: Scene
    stage: Stage
    radii: list[float]
    random: Chance

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def paced(self, cycles_a_second: float, least: int = 1) -> Pace:
        wanted = cycles_a_second * self.scene.seconds * self.scene.mean_speed
        cycles = min(max(least, round(wanted)), limits.CYCLES)
        return Pace(cycles, shrink=min(1, wanted / cycles))

    def spread(self) -> Iterator[Pair]:
        """Points from -1 to 1 that cover the stage evenly at any count. A lone ball gets the middle."""
        count = len(self.radii)
        start = self.random()
        gaps = count if self.scene.tile else count - OUTWARD_PUSH
        for index in range(count):
            along = (2 * index + 1 - count) / gaps
            across = ((start + index * GOLDEN) % 1 * 2 - 1) * (1 - 1 / count)
            yield Pair(along, across) if self.stage.width >= self.stage.height else Pair(across, along)

    def room(self, radius: float, margin: float = math.inf) -> Pair:
        """How far from the middle a ball may go, in shares of the stage. It keeps at most `margin` from the sides."""
        if self.scene.tile:
            return Pair(0.5, 0.5)
        edge = radius if self.scene.region else min(radius * VISIBLE, margin)
        return Pair(max(0.5 - edge / self.stage.width, LEAST_ROOM), max(0.5 - edge / self.stage.height, LEAST_ROOM))

    def homes(self, roam: float, shrink: float) -> Iterator[tuple[Home, Home]]:
        """Each ball's home across and down. It strays `roam` radii, or as far as the stage allows."""
        if self.scene.tile:
            reserve = 0.0
        else:
            reserve = shrink * (RESERVE_IN_REGION if self.scene.region else RESERVE)

        def home(radius: float, place: float, *, room: float, side: float) -> Home:
            stray = min(roam * radius / side, room * STRAY_OF_ROOM * math.sqrt(self.stage.shorter / side))
            return Home(0.5 + place * (room - stray * reserve), stray)

        for radius, spot in zip(self.radii, self.spread(), strict=True):
            room = self.room(radius, HOME_MARGIN)
            across = home(radius, spot.x, room=room.x, side=self.stage.width)
            down = home(radius, spot.y, room=room.y, side=self.stage.height)
            yield across, down


type PathMaker = Callable[[MotionContext], Iterator[Path]]
