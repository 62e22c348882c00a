"""Paths for generated balls. A motion is one function that yields a path for each ball.

A seed's balls must stay the same across releases, so chance comes only from `random.Random(seed).random()`.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Bounce, Drift, Gather, Lava, Orbit, Path, Sines, Table, Wave
from metaballs_cli.scene.tables import Point

GOLDEN = (5**0.5 - 1) / 2
VISIBLE = 0.52  # the share of its radius at which a lone ball meets the lowest automatic threshold


@dataclass(frozen=True)
class Troupe:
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


def sines(troupe: Troupe) -> Iterator[Sines]:
    def waves(reach: float) -> tuple[Wave, ...]:
        found = []
        for share, rate in ((0.72, troupe.between(0.13, 0.2)), (0.28, troupe.between(0.26, 0.4))):
            cycles, shrink = troupe.paced(rate)
            found.append(Wave(reach * share * shrink, cycles, troupe.random()))
        return tuple(found)

    for center, (across, down) in troupe.homes(1.9, troupe.paced(0.17)[1]):
        yield Sines(center, waves(across), waves(down))


def orbit(troupe: Troupe) -> Iterator[Orbit]:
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


def bounce(troupe: Troupe) -> Iterator[Bounce]:
    for radius, spot in zip(troupe.radii, troupe.spread(), strict=True):
        axes = []
        for room, side, place in zip(troupe.room(radius), troupe.stage[1:], spot, strict=True):
            per_second = troupe.between(0.22, 0.6) * math.sqrt(troupe.stage.shorter * min(radius * 4, 1))
            cycles, shrink = troupe.paced(per_second / (4 * room * side))
            swing = room * min(1, shrink * 2.2)  # rather a little fast than short of the walls
            axes.append((0.5 + place * (room - swing), swing, cycles, troupe.random()))
        yield Bounce(*zip(*axes, strict=True))


def drift(troupe: Troupe) -> Iterator[Drift]:
    turns, shrink = troupe.paced(0.7, least=4)
    for center, (across, down) in troupe.homes(2.2, shrink * 0.8):
        yield Drift(center, (across * shrink * 1.1, down * shrink * 1.1), turns, int(troupe.random() * 2**32))


def lava(troupe: Troupe) -> Iterator[Lava]:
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


def lava_pool(troupe: Troupe) -> Iterator[Sines]:
    """A row of slowly heaving balls along the bottom."""
    radius = max(troupe.radii)
    count = min(math.ceil(troupe.stage.width / max(radius * 0.75, 1e-3)), 400)
    for index in range(count + (not troupe.scene.tile)):
        cycles, shrink = troupe.paced(troupe.between(0.1, 0.2))
        heave = Wave(0.09 * radius / troupe.stage.height * shrink, cycles, troupe.random())
        yield Sines((index / count, 1 + 0.12 * radius / troupe.stage.height), (), (heave,))


def gather(troupe: Troupe) -> Iterator[Gather]:
    # Homes run along the stage's longer side, so targets in that order keep the balls from crossing.
    targets = sorted(troupe.targets(len(troupe.radii)), key=lambda at: at[troupe.stage.width < troupe.stage.height])
    for wander, target in zip(sines(troupe), targets, strict=True):
        yield Gather(wander.center, wander.x, wander.y, target)


def _along(table: Table, troupe: Troupe) -> Iterator[Table]:
    length, scene = len(table.points), troupe.scene
    step = length / scene.frames if table.step is None else table.step
    for index in range(len(troupe.radii)):
        yield replace(table, start=table.start + index * length / len(troupe.radii), step=step * scene.speed)


def _to_the_end(table: Table, troupe: Troupe) -> Iterator[Table]:
    """The balls start spread along the table. Their first lap ends on its last point, and so does each further one."""
    length, scene = len(table.points), troupe.scene
    last = length - 1
    first = min(table.start % length, last)
    for index in range(len(troupe.radii)):
        start = first + index * (last - first) / len(troupe.radii)
        if scene.speed == 1:
            yield replace(table, start=start)
        else:
            entries = (last - start) * min(scene.speed, 1) + length * max(scene.speed - 1, 0)
            yield replace(table, start=start, step=entries / max(scene.frames - 1, 1))


def paths_for(troupe: Troupe) -> list[Path]:
    """A path for each radius, and then those of any balls that the motion adds."""
    scene = troupe.scene
    if scene.path and scene.path.step is None and not scene.loop:
        return list(_to_the_end(scene.path, troupe))
    if scene.path:
        return list(_along(scene.path, troupe))
    return [*globals()[scene.motion](troupe), *(lava_pool(troupe) if scene.motion == "lava" else ())]
