"""The liquid of a flood: three waves, one on another, each with its own lobes, fingers and drops.

A wave is a slope that crosses the picture, and everything else only adds to it. So once each slope has passed, the
picture is covered, whatever the balls do. The numbers were chosen by eye. Lengths are in the unit of `course`.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, smoothstep
from metaballs_cli.engine.flood.course import Course, Point
from metaballs_cli.engine.stage import GOLDEN


class Wave(NamedTuple):
    levels: float  # that it adds. Each wave passes one of three automatic thresholds, and together they pass 255
    start: float  # as shares of the time that the flood takes to arrive
    end: float
    reach: float  # of its fingers, as a share of the first wave's
    girth: float  # likewise
    drops: int  # that each long finger sheds


class Drop(NamedTuple):
    size: float  # in its finger's radii
    lead: float  # how far it gets ahead of the tip, likewise
    swelling: tuple[float, float]  # between these shares of the way there. The small one forms as the neck snaps


WAVES = (
    Wave(112, start=0, end=0.84, reach=1, girth=1, drops=2),
    Wave(66, start=0.08, end=0.92, reach=0.7, girth=0.85, drops=1),
    Wave(84, start=0.16, end=1, reach=0.55, girth=0.85, drops=0),
)
SLOPE = 0.3  # from a wave's foot to its full height
SWELLING = 10  # levels that a wave still gains behind its slope, so that no threshold meets a plateau
QUICKENING = 0.3  # a wave sets out gently, and is this share faster than its mean pace when it ends
LOBES = ((0.085, 1.1), (0.035, 0.5))  # each one's depth, and its length along the front
LOBE_DEPTH = sum(depth for depth, _ in LOBES)
LOBE_ROLL = 3.0  # radians by which they roll along the front while a wave crosses

# Shares of a wave's time.
BUDDING = 0.14  # in which its fingers swell from nothing
STRETCHING = 0.45  # in which they reach their length
SHEDDING = (0.1, 0.55)  # between which their drops pull away

LONGEST_FINGER = 0.42  # of the course's length...
LONGEST_EVER = 0.75  # ...up to this
LEAN = 0.02  # of its length, by which a finger may point aside
# In a finger's radii.
ROOT = 1.15
NECK = 0.62
TAIL = 0.9  # of a drop's
DROPS = (Drop(size=0.78, lead=3.2, swelling=(-1, 0)), Drop(size=0.5, lead=1.65, swelling=(0.3, 0.8)))
SHEDDING_REACH = (0.25, 0.6)  # from a finger that keeps its drops to one that throws them furthest


class Finger(NamedTuple):
    lane: float
    reach: float  # from 0 to 1
    radius: float


class Streak(NamedTuple):
    """A ball that is drawn out from one point and radius to another."""

    start: Point
    end: Point
    start_radius: float
    end_radius: float


class Sheet(NamedTuple):
    """The points at which the liquid is worked out: a row of x and a column of y."""

    x: Floats
    y: Floats

    def add(self, heights: Floats, streak: Streak) -> None:
        radius = max(streak.start_radius, streak.end_radius)
        if not min(streak.start_radius, streak.end_radius):
            return
        (start_x, start_y), (end_x, end_y) = streak.start, streak.end
        columns = slice(*self.x[0].searchsorted([min(start_x, end_x) - radius, max(start_x, end_x) + radius]))
        rows = slice(*self.y[:, 0].searchsorted([min(start_y, end_y) - radius, max(start_y, end_y) + radius]))
        x = self.x[:, columns] - start_x
        y = self.y[rows] - start_y
        if not (x.size and y.size):
            return
        radii: Floats | float = radius
        if length := math.dist(streak.start, streak.end):
            right = (end_x - start_x) / length
            down = (end_y - start_y) / length
            nearest = (x * right + y * down).clip(0, length)
            x = x - nearest * right
            y = y - nearest * down
            radii = streak.start_radius + (streak.end_radius - streak.start_radius) * (nearest / length)
        inside = np.maximum(1 - (x * x + y * y) / (radii * radii), 0)
        heights[rows, columns] += inside * inside * inside


class Surge:
    """A flood's arrival along one course. Played backwards along the reversed course, it is the flood's leaving."""

    def __init__(self, course: Course, sheet: Sheet, phase: float, tail: float) -> None:
        """`phase` tells one surge's lobes from another's. `tail` is a drop's, in its radii."""
        self._course = course
        self._sheet = sheet
        self._phase = phase
        self._tail = tail
        self._places = course.places(sheet.x, sheet.y)
        self._longest = min(LONGEST_FINGER * course.length + LOBE_DEPTH, LONGEST_EVER)

    def _lobes(self, lane: Floats | float, number: int, progress: float) -> Floats:
        """How far the wave runs ahead in these lanes. The count is whole, so that a round front closes."""
        ahead = np.zeros_like(lane)
        for index, (depth, length) in enumerate(LOBES):
            count = max(1, round(self._course.breadth / length)) + index
            roll = LOBE_ROLL * progress * (-1) ** (index + number)
            ahead += depth * np.sin(math.tau * (count * lane + self._phase * (index + 1) + number * GOLDEN) + roll)
        return ahead

    def _foot(self, progress: float) -> float:
        eased = progress * (1 + QUICKENING * (progress - 1))
        return -LOBE_DEPTH + eased * (self._course.length + SLOPE + 2 * LOBE_DEPTH)

    def _streaks(self, wave: Wave, finger: Finger, foot: float, progress: float) -> Iterator[Streak]:
        radius = finger.radius * wave.girth * float(smoothstep(0, BUDDING, progress))
        root = foot - SLOPE
        tip = foot - SLOPE / 2 + finger.reach * wave.reach * self._longest * float(smoothstep(0, STRETCHING, progress))
        lean = LEAN * math.sin(math.tau * finger.reach / GOLDEN + finger.lane * math.tau) / self._course.breadth

        def point(along: float) -> Point:
            return self._course.point(along, finger.lane + lean * (along - root))

        yield Streak(point(root), point(tip - radius * NECK), radius * ROOT, radius * NECK)
        yield Streak(point(tip), point(tip), radius, radius)
        shed = float(smoothstep(*SHEDDING, progress) * smoothstep(*SHEDDING_REACH, finger.reach))
        for size, lead, swelling in DROPS[: wave.drops]:
            drop = tip + radius * lead * shed
            drop_radius = radius * size * float(smoothstep(*swelling, shed))
            yield Streak(point(drop - drop_radius * self._tail), point(drop), drop_radius * TAIL, drop_radius)

    def _wave(self, number: int, progress: float, fingers: list[Finger]) -> Floats:
        places = self._places
        foot = self._foot(progress)
        lobes = self._lobes(places.lane, number, progress) * places.freedom
        depth = np.maximum(foot + lobes - places.along, 0) / SLOPE
        heights = depth * depth
        for finger in fingers:
            for streak in self._streaks(WAVES[number], finger, foot, progress):
                self._sheet.add(heights, streak)
        lacking = np.maximum(1 - heights, 0)
        levels: Floats = WAVES[number].levels * (1 - lacking * lacking) + SWELLING * np.tanh(heights / 2)
        return levels

    def levels(self, arrived: float, fingers: list[Finger]) -> Floats:
        """All zero when `arrived` is 0, and all above 255 when it is 1."""
        total = np.zeros_like(self._places.along)
        for number, wave in enumerate(WAVES):
            progress = min((arrived - wave.start) / (wave.end - wave.start), 1)
            if progress > 0:
                total += self._wave(number, progress, fingers)
        return total
