"""The automatic strength: as high as shows a lone ball well, and no higher than leaves most of the picture clear.

It is found by probing the field that the balls make at strength 1, at a few points and times.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from metaballs_cli import limits
from metaballs_cli.arrays import Floats, Integers
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.routes import Routes
from metaballs_cli.engine.stage import GOLDEN, Stage
from metaballs_cli.scene.bands import LOWEST_LEVEL
from metaballs_cli.scene.clock import Clock, Moment
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.timing import eventful_times

LONE_PEAK = 182  # the level that a lone ball should reach
MOST_COVERED = 0.42  # the share of the stage that may pass the lowest automatic threshold
FAINTEST = 1e-3  # stands in for a height of 0, to divide by

PROBES = 400_000  # heights to compute, at most about
FEWEST_POINTS = 48
MOST_POINTS = 400
MOST_TIMES = 5
SHORT_TRAIL = 0.6  # up to this decay, two ages stand for the whole trail
SHORT_TRAIL_AGES = 2
LONG_TRAIL_AGES = 12
BALLS_AT_ONCE = 256
SCATTERED_SHARE = 0.1  # of a clip that gathers; its balls are judged only then
# Where a ball's peak is looked for, in radii from its centre, since a brush may be a ring.
PEAK_SPOTS = np.array([[0, 0], [0.3, 0], [0.6, 0], [0, 0.8]], np.float32)

SIZES_PROBED = 10  # of radii that sweep
MOMENTS_SEARCHED = 256  # for those sizes
MOMENTS_A_LEG = 16  # searched as well, since a timed leg may be over between two of those
LEEWAY = 1.2  # a sweep keeps one strength while that is within this factor of what suits, so that it still breathes
SMALL_SIZE_BIAS = 1.5  # a power: strength changes fastest among the small sizes, so more of those are probed


class Sample(NamedTuple):
    body: Body  # in shorter sides of the picture
    members: Integers


class _Trail(NamedTuple):
    """A few ages that stand for a whole trail."""

    ages: Floats
    weights: Floats
    holds: bool

    @staticmethod
    def of(scene: Scene) -> _Trail:
        factor = scene.decay_factor
        holds = scene.trail == "hold"
        if not factor:
            return _Trail(np.zeros(1), np.ones(1), holds)
        count = SHORT_TRAIL_AGES if factor <= SHORT_TRAIL else LONG_TRAIL_AGES
        shares = 1 - (np.arange(count) + (0 if holds else 0.5)) / count
        ages = np.floor(np.log(shares) / math.log(factor))
        return _Trail(ages, shares if holds else np.full(count, 1 / (1 - factor) / count), holds)

    def combined(self, by_age: Floats) -> Floats:
        """The buffer's value, from the heights that were stamped at each age."""
        weighed = (by_age.T * self.weights).T
        combined: Floats = weighed.max(axis=0) if self.holds else weighed.sum(axis=0)
        return combined


def _heights(body: Body, offsets: Floats, scene: Scene) -> Floats:
    if scene.tile:
        sides = np.array(scene.sides)
        offsets = (offsets + sides / 2) % sides - sides / 2
    return body.heights(offsets[..., 0], offsets[..., 1])


def _probe_points(scene: Scene, count: int) -> Floats:
    lattice = np.stack([(np.arange(count) + 0.5) / count, np.arange(count) * GOLDEN % 1], axis=-1)
    points: Floats = Stage.of(scene).to_picture(lattice) * scene.sides
    return points.astype(np.float32)


def _field_by_age(samples: list[Sample], points: Floats, places: Floats, scene: Scene) -> Floats:
    """`places` is where each ball was at each age."""
    by_age = np.zeros((len(places), len(points)))
    for body, members in samples:
        for some in np.array_split(members, math.ceil(len(members) / BALLS_AT_ONCE)):
            by_age += _heights(body, points - places[:, some, None], scene).sum(axis=1)
    return by_age


def _lone_peaks(sample: Sample, places: Floats, trail: _Trail, scene: Scene) -> Floats:
    """How high each ball would stand on its own trail."""
    own = places[:, sample.members]
    spots = own[0, :, None] + PEAK_SPOTS * sample.body.radius
    peaks: Floats = trail.combined(_heights(sample.body, spots - own[:, :, None], scene)).max(axis=1)
    return peaks


def automatic_strength(scene: Scene, routes: Routes, samples: list[Sample], *, count: int, gathering: bool) -> float:
    """`samples` are the balls whose strength is automatic, among `count` in all."""
    trail = _Trail.of(scene)
    affordable = PROBES // (count * len(trail.ages))
    points = _probe_points(scene, max(FEWEST_POINTS, min(MOST_POINTS, affordable)))
    times = max(1, min(MOST_TIMES, affordable // len(points)))
    fields = []
    peaks = []
    for frame in np.arange(times) / times * scene.frames * (SCATTERED_SHARE if gathering else 1):
        places = (routes.over(frame - trail.ages) * scene.sides).astype(np.float32)
        fields.append(trail.combined(_field_by_age(samples, points, places, scene)))
        peaks += [_lone_peaks(sample, places, trail, scene) for sample in samples]
    ordered = np.sort(np.concatenate(fields))
    crowded = ordered[int(len(ordered) * (1 - MOST_COVERED))]
    shows_one_well = LONE_PEAK / max(np.concatenate(peaks).mean(), FAINTEST)
    leaves_room = LOWEST_LEVEL / max(crowded, FAINTEST)
    return float(f"{min(shows_one_well, leaves_room, limits.STRENGTH):.3g}")  # short, for a printed scene


class SweptStrength:
    """Keeps the automatic strength of radii that sweep near what they would get, at each moment, if fixed."""

    def __init__(
        self, radii: Iterable[Curve[float]], probe: Callable[[Callable[[Curve[float]], float]], float], clock: Clock
    ) -> None:
        """`radii` has each ball's curve. `probe` gives the strength, when told which value to take from each curve."""
        self._radii = Counter(radii)
        moments = [Moment(step / MOMENTS_SEARCHED, clock) for step in range(MOMENTS_SEARCHED + 1)]
        timings = [radius.cues for radius in self._radii if radius.cues]
        brief = eventful_times(timings, clock, in_a_leg=MOMENTS_A_LEG, most=MOMENTS_SEARCHED)
        moments += [Moment(progress, clock) for progress in brief]
        sizes = np.array([self._size(moment) for moment in moments])
        wanted = sizes.min() + np.ptp(sizes) * np.linspace(0, 1, SIZES_PROBED) ** SMALL_SIZE_BIAS
        chosen = list(dict.fromkeys(int(np.abs(sizes - size).argmin()) for size in wanted))
        strengths = [probe(partial(Curve.at, moment=moments[index])) for index in chosen]
        self._sizes = sizes[chosen]
        self._log_strengths = np.log(strengths)
        self._suited = lru_cache(self._suited_to)  # every group asks about the same moment

    def _size(self, moment: Moment) -> float:
        """The radius of one ball with the area of them all."""
        return math.sqrt(sum(count * radius.at(moment) ** 2 for radius, count in self._radii.items()))

    def _suited_to(self, moment: Moment) -> float:
        return math.exp(np.interp(self._size(moment), self._sizes, self._log_strengths))

    def limited(self, steady: float, moment: Moment) -> float:
        suited = self._suited(moment)
        return min(max(steady, suited / LEEWAY), suited * LEEWAY)
