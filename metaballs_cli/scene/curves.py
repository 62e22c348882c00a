"""Values that change over a clip. A fixed value is a curve with one stop."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from metaballs_cli.scene.color import Color

T = TypeVar("T", float, Color)
U = TypeVar("U", float, Color)


class Moment(NamedTuple):
    """A time in a clip: `progress` runs from 0 to 1."""

    progress: float
    loop: bool


def _eased(share: float) -> float:
    return (1 - math.cos(math.pi * share)) / 2


@dataclass(frozen=True)
class Curve(Generic[T]):
    """Numbers or colours, reached at even times. In a loop, the last leads back to the first.

    >>> Curve((60.0, 180.0)).at(Moment(progress=0.5, loop=True))
    180.0
    """

    stops: tuple[T, ...]

    @property
    def is_constant(self) -> bool:
        return len(self.stops) == 1

    @property
    def first(self) -> T:
        return self.stops[0]

    @property
    def lowest(self: "Curve[float]") -> float:
        return min(self.stops)

    @property
    def highest(self: "Curve[float]") -> float:
        return max(self.stops)

    @property
    def mean(self: "Curve[float]") -> float:
        return sum(self.stops) / len(self.stops)

    @property
    def alphas(self: "Curve[Color]") -> set[int]:
        """Every alpha that the colour passes through."""
        given = [color.alpha for color in self.stops]
        return set(range(min(given), max(given) + 1))

    def map(self, change: Callable[[T], U]) -> "Curve[U]":
        """The same timing, with each stop changed."""
        return Curve(tuple(change(stop) for stop in self.stops))

    def at(self, moment: Moment) -> T:
        stops = self.stops
        if len(stops) == 1:
            return stops[0]
        legs = len(stops) if moment.loop else len(stops) - 1
        leg, elapsed = divmod(moment.progress * legs, 1)
        start = stops[int(leg) % len(stops)]
        end = stops[(int(leg) + 1) % len(stops)]
        if isinstance(start, Color):
            return start.blend(end, _eased(elapsed))
        return start + (end - start) * _eased(elapsed)


def constant(value: T) -> Curve[T]:
    return Curve((value,))
