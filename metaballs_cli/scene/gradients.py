"""CSS's linear and radial gradients, as plain data."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from metaballs_cli.scene.color import Color, ramp
from metaballs_cli.scene.curves import Curve


class Length(NamedTuple):
    """A share of whatever it lies along, and so many of the picture's shorter sides on top of that."""

    share: float = 0
    sides: float = 0

    def in_pixels(self, *, along: float, shorter: float) -> float:
        return self.share * along + self.sides * shorter


class Stop(NamedTuple):
    color: Curve[Color] | None  # a stop without one says where its neighbours are mixed half and half
    position: Length | None


class Linear(NamedTuple):
    angle: Curve[float]  # in degrees, clockwise from the top
    to_corner: bool = False  # the angle is a square's diagonal, and leans with the picture's shape


class Radial(NamedTuple):
    is_circle: bool
    reach: str  # such as farthest-corner
    radii: tuple[Length, ...]  # in place of the reach
    center: tuple[Length, Length]


@dataclass(frozen=True)
class Gradient:
    written: str  # CSS that means the same at any size
    shape: Linear | Radial
    stops: tuple[Stop, ...]
    space: str  # that colours are mixed in
    hue: str  # which way round, in a space that has a hue
    repeats: bool

    @property
    def colors(self) -> list[Curve[Color]]:
        return [stop.color for stop in self.stops if stop.color]

    @property
    def curves(self) -> list[Curve[Any]]:
        return [*self.colors, self.shape.angle] if isinstance(self.shape, Linear) else [*self.colors]

    @property
    def tone(self) -> Color:
        """One colour that stands for it."""
        return ramp([color.first for color in self.colors], 0.5)

    @property
    def alphas(self) -> set[int]:
        given = {alpha for color in self.colors for alpha in color.alphas}
        return set(range(min(given), max(given) + 1))
