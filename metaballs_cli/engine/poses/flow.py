"""How the beads of one figure travel to their places in another.

The two are halved again and again along the same lines, which pairs each bead with one that lies in the same part of
the other figure. Beads that stay together through the first few halvings are a drop. Each drop draws itself together,
travels on its own time with its leading beads ahead, and spreads into its new place.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Floats, Integers, smoothstep
from metaballs_cli.engine.poses.beads import Beads, Places, halving_orders
from metaballs_cli.engine.tracks import noise

# All of these were chosen by eye. Times are shares of the morph.
DROP_RADIUS = 2.9  # spreads of a usual bead
SMALLEST_DROP = 9.5  # pixels of the small grid, as a radius
FEWEST_DROPS = 8
MOST_DROPS = 32
LARGE_DROP_CHANCE = 0.3
RUNNER_CHANCE = 0.6  # that a drop sheds a small one, which runs ahead of it
RUNNER_SHARE = 8  # a drop has this many times as many beads
FIRST_START = 0.02
SWEEP = 0.09  # from the first drop's start to the last one's, across the picture
JITTER = 0.04
LAG = 0.07  # from a drop's first bead to its last
TRAVEL_TIME = 0.72
RUNNER_TIME = 0.6
COHESION = 0.86  # how nearly a drop's beads meet on the way
BALL_COHESION = 0.6  # scattered balls are drops already
EARLY_COHESION = 0.75  # a power: they draw together before they have gone far
BOW = 0.14  # of the distance, to either side
SWIRL = 0.7  # radii, in any direction
RUNNER_SWIRL = 2.3  # outwards...
RUNNER_FAN = 2  # ...within this many radians


class _Drop(NamedTuple):
    beads: int  # which follow those of the drop before
    is_runner: bool


def _drops(beads: int, count: int, seed: int) -> Iterator[_Drop]:
    """About `count` drops: most of one size, some twice as large, and some small ones split off."""
    usual = beads // count
    runner = max(usual // RUNNER_SHARE, 1)
    for large_chance, *shed_chances in noise(np.arange(count // 2 * 3) + seed).reshape(-1, 3):
        sizes = [2 * usual] if large_chance < LARGE_DROP_CHANCE else [usual, usual]
        for size, shed_chance in zip(sizes, shed_chances, strict=False):
            if shed_chance < RUNNER_CHANCE and size > runner:
                yield _Drop(runner, is_runner=True)
                size -= runner
            yield _Drop(size, is_runner=False)


def _reordered(beads: Beads, order: Integers) -> Beads:
    balls = None if beads.balls is None else beads.balls[order]
    return Beads(beads.places[order], beads.ink[order], beads.spreads[order], beads.matched_at[order], balls)


def midway(done: Floats) -> Floats:
    """0 at both ends, and 1 halfway."""
    return 4 * done * (1 - done)


class Flow:
    def __init__(self, before: Beads, after: Beads, seed: int) -> None:
        before_order, after_order = halving_orders([before.matched_at, after.matched_at])
        self.before = _reordered(before, before_order)
        self.after = _reordered(after, after_order)

        ink = max(math.sqrt(before.ink.sum() * after.ink.sum()), 1)
        usual_spread = math.sqrt(before.spreads.mean() * after.spreads.mean())
        usual_drop = math.pi * max(DROP_RADIUS * usual_spread, SMALLEST_DROP) ** 2
        wanted = min(max(ink / usual_drop, FEWEST_DROPS), MOST_DROPS)
        count = 2 ** round(math.log2(wanted))
        radius = math.sqrt(ink / count / math.pi)
        drops = list(_drops(len(before.places), count, seed))
        self._sizes = np.array([drop.beads for drop in drops])
        runs = self._each_bead(np.array([drop.is_runner for drop in drops]))
        jitter, bow, turn = map(self._each_bead, noise(np.arange(3 * len(drops)) + ~seed).reshape(3, -1))

        self._from = self._drop_means(self.before.places)
        self._to = self._drop_means(self.after.places)
        way = self._to - self._from
        middle = self._from + self._to
        outwards = np.angle(middle - middle.mean()) + (turn - 0.5) * RUNNER_FAN
        swirl = radius * np.where(runs, RUNNER_SWIRL * np.exp(1j * outwards), SWIRL * np.exp(2j * np.pi * turn))
        self._detour = 1j * way * BOW * (2 * bow - 1) + swirl

        offsets = self.before.places - self._from + self.after.places - self._to
        ahead = (offsets * np.exp(-1j * np.angle(way + swirl))).real
        behind = 0.5 - 0.5 * np.tanh(ahead / (2 * radius))
        across = self._from.real - self._from.real.min()
        self._begins = FIRST_START + SWEEP * across / max(across.max(), 1) + JITTER * jitter + LAG * behind * ~runs
        self._cohesion = COHESION if before.balls is None and after.balls is None else BALL_COHESION
        self._takes = np.where(runs, RUNNER_TIME, TRAVEL_TIME)

    def _each_bead[Number: np.generic](self, of_each_drop: NDArray[Number]) -> NDArray[Number]:
        return np.repeat(of_each_drop, self._sizes)

    def _drop_means(self, places: Places) -> Places:
        firsts = np.cumsum(self._sizes) - self._sizes
        means: Places = np.add.reduceat(places, firsts) / self._sizes
        return self._each_bead(means)

    def done(self, share: float) -> Floats:
        """How much of its way each bead has come."""
        done: Floats = smoothstep(0, 1, (share - self._begins) / self._takes)
        return done

    def places(self, done: Floats) -> Places:
        alone = self.before.places + (self.after.places - self.before.places) * done
        together = self._from + (self._to - self._from) * done
        drawn_in = self._cohesion * midway(done) ** EARLY_COHESION
        places: Places = alone + (together - alone) * drawn_in + self._detour * midway(done)
        return places
