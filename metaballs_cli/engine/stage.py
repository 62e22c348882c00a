"""The part of the picture that the balls move in."""

from typing import NamedTuple

from metaballs_cli.scene.model import Rectangle, Scene


class Stage(NamedTuple):
    """The region, or the whole picture. Lengths here are in shorter sides of the picture, like a radius."""

    region: Rectangle
    width: float
    height: float

    @staticmethod
    def of(scene: Scene) -> "Stage":
        region = scene.region or (0.0, 0.0, 1.0, 1.0)
        return Stage(region, region[2] * scene.sides[0], region[3] * scene.sides[1])

    @property
    def shorter(self) -> float:
        return min(self.width, self.height)
