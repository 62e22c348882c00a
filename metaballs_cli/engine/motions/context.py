import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Path
from metaballs_cli.scene.tables import Point

GOLDEN = (5**0.5 - 1) / 2
VISIBLE = 0.52  # the share of its radius at which a lone ball meets the lowest automatic threshold


@dataclass(frozen=True)
class MotionContext:
    """What a motion has to work with."""

    scene: Scene
    stage: Stage
    radii: list[float]
    random: Callable[[], float]
    targets: Callable[[int], list[Point]]  # points spread over the text or shape

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def paced(self, per_second: float, least: int = 1) -> tuple[int, float]:
        """Whole cycles for this clip, and how much a circuit must shrink to keep the pace with that many."""
        wanted = per_second * self.scene.seconds * self.scene.speed
        cycles = min(max(least, round(wanted)), 10**9)
        return cycles, min(1, wanted / cycles)

    def spread(self) -> Iterator[Point]:
        """Points from -1 to 1 that cover the stage evenly at any count. A lone ball gets the middle."""
        count, start = len(self.radii), self.random()
        for index in range(count):
            along, across = (
                (2 * index + 1 - count) / (count - 0.6 * (not self.scene.tile)),
                (start + index * GOLDEN) % 1 * 2 - 1,
            )
            across *= 1 - 1 / count
            yield (along, across) if self.stage.width >= self.stage.height else (across, along)

    def room(self, radius: float, most: float = math.inf) -> Point:
        """How far from the middle a ball may go each way, as shares of the stage. It keeps `most` from the sides."""
        if self.scene.tile:
            return 0.5, 0.5
        edge = radius if self.scene.region else min(radius * VISIBLE, most)
        return max(0.5 - edge / self.stage.width, 0.08), max(0.5 - edge / self.stage.height, 0.08)

    def homes(self, roam: float, shrink: float) -> Iterator[tuple[Point, Point]]:
        """Each ball's centre, and how far it may stray each way: `roam` radii, or as far as the stage allows."""
        # Waves seldom peak together, so a ball need not keep all of its reach in hand. A region squeezes it anyway.
        reserve = 0 if self.scene.tile else shrink * (0.4 if self.scene.region else 0.8)
        for radius, spot in zip(self.radii, self.spread(), strict=True):
            axes = []
            for room, side, place in zip(self.room(radius, 0.1), self.stage[1:], spot, strict=True):
                stray = min(roam * radius / side, room * 0.7 * math.sqrt(self.stage.shorter / side))
                axes.append((0.5 + place * (room - stray * reserve), stray))
            yield (axes[0][0], axes[1][0]), (axes[0][1], axes[1][1])


PathMaker = Callable[[MotionContext], Iterator[Path]]
