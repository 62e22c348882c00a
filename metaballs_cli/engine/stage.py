"""The part of the picture that the balls move in."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.scene.model import Scene

GOLDEN = (5**0.5 - 1) / 2  # its multiples, less whole numbers, spread evenly from 0 to 1 at any count


class Stage(NamedTuple):
    """The region, or the whole picture."""

    corner: Floats  # x and y, as shares of the picture
    shares: Floats  # its width and height, likewise
    width: float  # in shorter sides of the picture, like a radius
    height: float

    @staticmethod
    def of(scene: Scene) -> Stage:
        x, y, across, down = scene.region or (0.0, 0.0, 1.0, 1.0)
        width, height = scene.sides
        return Stage(np.array([x, y]), np.array([across, down]), across * width, down * height)

    @property
    def shorter(self) -> float:
        return min(self.width, self.height)

    def to_picture(self, points: Floats) -> Floats:
        """Shares of the stage as shares of the picture."""
        return self.corner + self.shares * points
