"""The colours that balls carry. Each ball adds weights to a coarse grid, which say whose a place is."""

import math

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.engine.layout import Layout
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.color import Color, to_oklab

MOST_SEPARATE_COLORS = 8  # each takes a plane of weights; more are averaged as they are added


def _averageable(color: Color) -> list[float]:
    """A weight of 1, Oklab, chroma and alpha."""
    lightness, green_red, blue_yellow = to_oklab(color)
    return [1, lightness, green_red, blue_yellow, math.hypot(green_red, blue_yellow), color.alpha]


class Tints:
    """The first plane is the total weight. The rest are each colour's weight if `separate`, or else `vectors`."""

    def __init__(self, layout: Layout) -> None:
        self._scene = layout.scene
        dealt = bands_of(layout.scene).colors
        carried = [ball.color or dealt[index % len(dealt)] for index, ball in enumerate(layout.balls)]
        carried.append(dealt[-1])  # the text or shape
        self._colors = tuple(dict.fromkeys(carried))
        places = {color: index for index, color in enumerate(self._colors)}
        self._owners = np.array([places[color] for color in carried])
        self._fixed_vectors = self._vectors_at(0) if all(color.is_constant for color in self._colors) else None
        self.separate = len(self._colors) <= MOST_SEPARATE_COLORS

    def _vectors_at(self, number: int) -> Floats:
        moment = self._scene.moment(number)
        return np.array([_averageable(color.at(moment)) for color in self._colors], np.float32)

    def vectors(self, number: int) -> Floats:
        """For each distinct colour: a weight of 1, Oklab, chroma and alpha."""
        return self._vectors_at(number) if self._fixed_vectors is None else self._fixed_vectors

    def gains(self, number: int) -> Floats:
        """How much each ball adds to each plane. The last row is for the text or shape."""
        if not self.separate:
            return self.vectors(number).take(self._owners, axis=0)
        gains = np.zeros((len(self._owners), 1 + len(self._colors)), np.float32)
        gains[:, 0] = 1
        gains[np.arange(len(gains)), 1 + self._owners] = 1
        return gains
