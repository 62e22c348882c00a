"""A pose, or the scattered balls, as a number of beads: small Gaussian metaballs that add up to the same picture.

Places are complex numbers, x + iy, in pixels of the small grid.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Floats, Integers, Mask
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.shape import Small, edge_level, small_grid, stroke_depth
from metaballs_cli.engine.stage import GOLDEN, Stage
from metaballs_cli.engine.tracks import noise
from metaballs_cli.scene.paths import Gather

type Places = NDArray[np.complex128]

OUTLINE_DENSITY = 1 / 3  # at this density, a bead, a chain of them or a pool covers about as much area as it has ink
SPREAD_OF_DEPTH = 0.62  # of the stroke that a bead lies in, at least, or the stroke would be lumpy
SPREAD_OF_RADIUS = 0.85  # of a disc with the bead's ink
LEAST_SPREAD = 1.4  # pixels; any less would show the grid
RADIUS_OF_DEPTH = 1.0  # beads this small make a smooth stroke
SMALLEST_RADIUS = 2.2  # pixels
DEEPEST = 18  # pixels; a thicker mark is a pool, not a stroke
DEPTH_SHARED = 0.25  # of the figure's usual depth, which a bead at the side of a stroke does not see
FEWEST_BEADS = 64
MOST_BEADS = 512
MOST_TILT = 0.07  # turns of a halving line, so that the parts do not form a grid
BEADS_A_BALL = 2  # at least, so that a ball can divide

SAMPLES = 4096  # points in the ink, which the beads share out
PLASTIC = 1.324717957244746  # its powers spread points over a square as the golden ratio does over a line
MOST_TRIES = 600_000  # points, of which those in the ink are kept
SETTLING_ROUNDS = 8
BALL_SAMPLES = 24  # each way, to weigh a ball's brush
MOST_PEAK = 255  # levels, where the buffer clips


class Beads(NamedTuple):
    places: Places
    ink: Floats  # each one's, as an area
    spreads: Floats  # their standard deviations
    matched_at: Places  # where each counts as being, when it is paired with a bead of the other figure
    balls: Integers | None = None  # the scattered ball that each is a part of


def as_places(points: Floats) -> Places:
    places: Places = points[..., 0] + 1j * points[..., 1]
    return places


def spreads_for(ink: Floats) -> Floats:
    spreads: Floats = np.maximum(SPREAD_OF_RADIUS * np.sqrt(ink / math.pi), LEAST_SPREAD)
    return spreads


def bead_count(wanted: float) -> int:
    """A power of two, so that they can be halved again and again."""
    return int(2 ** math.ceil(math.log2(min(max(wanted, FEWEST_BEADS), MOST_BEADS))))


def halving_orders(clouds: list[Places]) -> list[Integers]:
    """Halves the clouds again and again along the same lines. In these orders, each first half comes first."""
    count = len(clouds[0])
    orders: list[Integers] = [np.arange(count) for _ in clouds]
    for halving in range(count.bit_length() - 1):
        tilts = np.exp(2j * np.pi * MOST_TILT * (2 * noise(np.arange(2**halving) + (halving << 16)) - 1))[:, None]
        parts = [places[order].reshape(2**halving, -1) * tilts for places, order in zip(clouds, orders, strict=True)]
        width = np.sum([part.real.std(axis=1) for part in parts], axis=0)
        height = np.sum([part.imag.std(axis=1) for part in parts], axis=0)
        across = (width >= height)[:, None]
        for index, part in enumerate(parts):
            ranks = np.argsort(np.where(across, part.real, part.imag), axis=1, kind="stable")
            orders[index] = np.take_along_axis(orders[index].reshape(part.shape), ranks, axis=1).ravel()
    return orders


def _ink_of(small: Small) -> Mask:
    ink: Mask = small.coverage >= min(0.5, float(small.coverage.max()))
    return ink


def _samples(ink: Mask) -> Places:
    """Points that cover the ink evenly."""
    rows, columns = ink.shape
    tries = np.arange(min(round(2 * SAMPLES / ink.mean()), MOST_TRIES))
    x = (0.5 + tries / PLASTIC) % 1 * columns
    y = (0.5 + tries / PLASTIC**2) % 1 * rows
    in_ink = ink[y.astype(np.intp), x.astype(np.intp)]
    if in_ink.any():
        return np.resize(x[in_ink] + 1j * y[in_ink], SAMPLES)
    speck_y, speck_x = np.nonzero(ink)  # which every try missed
    return np.resize(speck_x + 1j * speck_y, SAMPLES)


def _nearest(samples: Places, places: Places) -> Integers:
    """By the squared distance, less the sample's own square, which is the same for every place."""
    by_sample = np.array([samples.real, samples.imag, np.ones(len(samples))], np.float32).T
    by_place = np.array([-2 * places.real, -2 * places.imag, np.abs(places) ** 2], np.float32)
    nearest: Integers = (by_sample @ by_place).argmin(axis=1)
    return nearest


def beads_wanted_by_pose(small: Small) -> float:
    radius = max(RADIUS_OF_DEPTH * stroke_depth(small.distance), SMALLEST_RADIUS)
    return int(np.count_nonzero(_ink_of(small))) / (math.pi * radius**2)


def pose_beads(small: Small, count: int) -> Beads:
    """Each bead moves to the middle of the ink that is nearest to it, which spreads them along every stroke."""
    ink = _ink_of(small)
    samples = _samples(ink)
    (order,) = halving_orders([samples])
    places = samples[order][SAMPLES // count // 2 :: SAMPLES // count]
    for _ in range(SETTLING_ROUNDS):
        nearest = _nearest(samples, places)
        owned = np.bincount(nearest, minlength=count)
        sums = np.bincount(nearest, samples.real, count) + 1j * np.bincount(nearest, samples.imag, count)
        places = np.where(owned, sums / np.maximum(owned, 1), places)
    areas = owned * (np.count_nonzero(ink) / SAMPLES)
    depths = np.zeros(count)
    np.maximum.at(depths, nearest, small.distance[samples.imag.astype(np.intp), samples.real.astype(np.intp)])
    depth = min(stroke_depth(small.distance), DEEPEST)
    spreads = np.maximum(spreads_for(areas), SPREAD_OF_DEPTH * np.minimum(depths + DEPTH_SHARED * depth, depth))
    places += complex(small.box.left, small.box.top)
    return Beads(places, ink=areas, spreads=spreads, matched_at=places)


def ball_places(layout: Layout, frame: int) -> Places:
    return as_places(layout.routes.at(frame) * small_grid(layout.scene))


def beads_wanted_by_balls(layout: Layout) -> float:
    return BEADS_A_BALL * sum(len(members) for spec, members in layout.groups if spec.melts)


def _as_gaussians(layout: Layout, frame: int) -> tuple[Floats, Floats]:
    """For every ball, the ink and the spread of the Gaussian with its brush's volume and peak."""
    scene = layout.scene
    settling = 1 if scene.trail == "hold" else 1 / (1 - scene.decay_factor)
    ink = np.zeros(len(layout.balls))
    spreads = np.full(len(layout.balls), LEAST_SPREAD)
    for spec, members in layout.groups:
        body, strength = spec.at(scene, frame, float(small_grid(scene).min()))
        step = 2 * max(body.extent()) / BALL_SAMPLES
        offsets = (np.arange(BALL_SAMPLES, dtype=np.float32) + 0.5 - BALL_SAMPLES / 2) * step
        heights = body.heights(offsets, offsets[:, None])
        if volume := float(heights.sum()) * step**2:
            peak = min(max(strength, 0) * settling, MOST_PEAK)
            ink[members] = volume * peak * OUTLINE_DENSITY / edge_level(scene)
            spreads[members] = max(math.sqrt(volume / float(heights.max()) / math.tau), LEAST_SPREAD)
    return ink, spreads


def _destinations(layout: Layout, frame: int) -> Places:
    """Where each ball is or, if it was given a target, where it makes for."""
    places = ball_places(layout, frame)
    for index, ball in enumerate(layout.balls):
        if isinstance(ball.path, Gather) and ball.path.target:
            on_picture = Stage.of(layout.scene).to_picture(np.array(ball.path.target))
            places[index] = as_places(on_picture * small_grid(layout.scene))
    return places


def ball_beads(layout: Layout, frame: int, count: int) -> Beads:
    """A ball is several beads in one place. Where there are more balls than beads, the rest just shrink away."""
    melting = np.sort(np.concatenate([members for spec, members in layout.groups if spec.melts]))
    balls = melting[np.arange(count) * len(melting) // count]
    ink, spreads = _as_gaussians(layout, frame)
    around = np.exp(2j * np.pi * GOLDEN * np.arange(count))  # so that a ball's beads part in an orderly way
    return Beads(
        places=ball_places(layout, frame)[balls],
        ink=ink[balls] / np.bincount(balls)[balls],
        spreads=spreads[balls],
        matched_at=_destinations(layout, frame)[balls] + around,
        balls=balls,
    )
