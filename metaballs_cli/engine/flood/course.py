"""The way that a flood runs over the picture.

A place on a course has a distance along it, from 0 to `length`, and a lane across it, from 0 to 1. Points are measured
from the middle of the picture. Lengths are in the flood's unit, which is the height of a 16:9 picture of the same area.
"""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.scene.floods import CENTER, SIDES, Direction

type Point = tuple[float, float]

ROUND_BREADTH = 0.62  # of a round course's last circle: the front's length while most of it is in view
CALM_MIDDLE = 0.4  # within this distance of the middle, lanes are too narrow to differ fully


class Places(NamedTuple):
    along: Floats
    lane: Floats
    freedom: Floats | float  # from 0 to 1: how far neighbouring lanes may differ here


class Straight(NamedTuple):
    heading: Point
    length: float
    breadth: float

    def reversed(self) -> Straight:
        x, y = self.heading
        return self._replace(heading=(-x, -y))

    def places(self, x: Floats, y: Floats) -> Places:
        right, down = self.heading
        return Places(x * right + y * down + self.length / 2, (y * right - x * down) / self.breadth + 0.5, freedom=1)

    def point(self, along: float, lane: float) -> Point:
        right, down = self.heading
        ahead = along - self.length / 2
        aside = (lane - 0.5) * self.breadth
        return ahead * right - aside * down, ahead * down + aside * right


class Round(NamedTuple):
    outward: bool
    length: float
    breadth: float

    def reversed(self) -> Round:
        return self._replace(outward=not self.outward)

    def places(self, x: Floats, y: Floats) -> Places:
        distance = np.sqrt(x * x + y * y)
        along = distance if self.outward else self.length - distance
        return Places(along, np.arctan2(y, x) / math.tau, freedom=np.tanh(distance / CALM_MIDDLE) ** 2)

    def point(self, along: float, lane: float) -> Point:
        distance = max(along if self.outward else self.length - along, 0)
        return distance * math.cos(math.tau * lane), distance * math.sin(math.tau * lane)


type Course = Straight | Round


def course_from(direction: Direction, width: float, height: float) -> Course:
    if direction == CENTER:
        to_corner = math.hypot(width, height) / 2
        return Round(outward=True, length=to_corner, breadth=math.tau * to_corner * ROUND_BREADTH)
    angle = math.radians(SIDES[direction] if isinstance(direction, str) else direction)
    right = -math.sin(angle)
    down = math.cos(angle)
    return Straight(
        heading=(right, down),
        length=width * abs(right) + height * abs(down),
        breadth=width * abs(down) + height * abs(right),
    )
