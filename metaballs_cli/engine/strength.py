"""The automatic strength: as high as shows a lone ball well, and no higher than leaves most of the picture clear.

It is found by probing the field that the balls make at strength 1, at a few points and times.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from metaballs_cli import limits
from metaballs_cli.arrays import Array
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.paths import GOLDEN, Routes
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.bands import LOWEST_LEVEL
from metaballs_cli.scene.curves import Curve, Moment
from metaballs_cli.scene.model import Scene

LONE_PEAK = 182  # the level that a lone ball should reach
MOST_COVERED = 0.42  # the share of the stage that may pass the lowest automatic threshold
PROBES = 400_000  # heights to compute, at most about
SIZES_PROBED = 10  # of radii that sweep
MOMENTS_SEARCHED = 256  # for those sizes
LEEWAY = 1.2  # a sweep keeps one strength while that is within this factor of what suits, so that it still breathes


class Sample(NamedTuple):
    body: Body  # in shorter sides of the picture
    members: Array
    automatic: bool


def _trail(scene: Scene, taps: int) -> tuple[Array, Array]:
    """Ages that stand for a whole trail, and the weight of each."""
    if not scene.decay_factor:
        return np.zeros(1), np.ones(1)
    shares = 1 - (np.arange(taps) + 0.5 * (scene.trail == "add")) / taps
    ages = np.floor(np.log(shares) / math.log(scene.decay_factor))
    return ages, shares if scene.trail == "hold" else np.full(taps, 1 / (1 - scene.decay_factor) / taps)


def automatic_strength(scene: Scene, routes: Routes, samples: list[Sample], *, gathering: bool) -> float:
    count = sum(len(sample.members) for sample in samples)
    ages, weights = _trail(scene, 2 if scene.decay_factor <= 0.6 else 12)
    points = max(48, min(400, PROBES // (count * len(ages))))
    times = max(1, min(5, PROBES // (count * len(ages) * points)))
    sides = np.array(scene.sides)
    corner, size = np.reshape(Stage.of(scene).region, (2, 2))
    lattice = np.stack([(np.arange(points) + 0.5) / points, np.arange(points) * GOLDEN % 1], axis=-1)
    probes = ((corner + size * lattice) * sides).astype(np.float32)
    combine = np.max if scene.trail == "hold" else np.sum

    def heights(body: Body, offsets: Array) -> Array:
        if scene.tile:
            offsets = (offsets + sides / 2) % sides - sides / 2
        return body.heights(offsets[..., 0], offsets[..., 1])

    fields, peaks = [], []
    # Gathering balls are judged while they are scattered.
    for time in np.arange(times) / times * scene.frames * (0.1 if gathering else 1):
        trails = (routes.over(time - ages) * sides).astype(np.float32)
        layers = np.zeros((len(ages), points))
        for body, members, automatic in samples:
            if not automatic:
                continue
            for chunk in np.array_split(members, -(-len(members) // 256)):
                layers += heights(body, probes - trails[:, chunk, None]).sum(axis=1)
            own = trails[:, members]
            spots = own[0, :, None] + np.array([[0, 0], [0.3, 0], [0.6, 0], [0, 0.8]], np.float32) * body.radius
            peaks.append(combine(heights(body, spots - own[:, :, None]) * weights[:, None, None], axis=0).max(axis=1))
        fields.append(combine(layers * weights[:, None], axis=0))
    ordered = np.sort(np.concatenate(fields))
    crowded = ordered[int(len(ordered) * (1 - MOST_COVERED))]
    strength = min(LONE_PEAK / max(np.concatenate(peaks).mean(), 1e-3), LOWEST_LEVEL / max(crowded, 1e-3))
    return float(f"{min(strength, limits.STRENGTH):.3g}")


class SweptStrength:
    """Keeps the automatic strength of radii that sweep near what they would get, at each moment, if fixed."""

    def __init__(self, radii: Iterable[Curve[float]], probe: Callable[[Moment], float], *, loop: bool) -> None:
        """`radii` has each ball's sweep, and `probe` gives the strength for the radii of one moment."""
        self._radii = Counter(radii)
        moments = [Moment(step / MOMENTS_SEARCHED, loop) for step in range(MOMENTS_SEARCHED + 1)]
        sizes = np.array([self._size(moment) for moment in moments])
        # Strength changes fastest among the small sizes, so more of those are probed.
        wanted = sizes.min() + np.ptp(sizes) * np.linspace(0, 1, SIZES_PROBED) ** 1.5
        chosen = list(dict.fromkeys(int(np.abs(sizes - size).argmin()) for size in wanted))
        strengths = [probe(moments[index]) for index in chosen]
        self._sizes, self._log_strengths = sizes[chosen], np.log(strengths)
        self._latest: tuple[Moment, float] | None = None  # every spec asks about the same moment in turn

    def _size(self, moment: Moment) -> float:
        """The radius of one ball with the area of them all."""
        return math.sqrt(sum(count * radius.at(moment) ** 2 for radius, count in self._radii.items()))

    def limited(self, steady: float, moment: Moment) -> float:
        if self._latest is None or self._latest[0] != moment:
            self._latest = moment, math.exp(np.interp(self._size(moment), self._sizes, self._log_strengths))
        suited = self._latest[1]
        return min(max(steady, suited / LEEWAY), suited * LEEWAY)
