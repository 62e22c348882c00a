"""Values that change over a clip. A sweep is a tuple of stops; a fixed value is a sweep with one."""

import math
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Sweep = tuple[float, ...]


class Moment(NamedTuple):
    """A time in a clip: `progress` runs from 0 to 1."""

    progress: float
    loop: bool

    def leg(self, stops: tuple[T, ...]) -> tuple[T, T, float]:
        """The two stops that this moment lies between, and the eased share of the way."""
        if len(stops) == 1:
            return stops[0], stops[0], 0.0
        index, part = divmod(self.progress * (len(stops) if self.loop else len(stops) - 1), 1)
        here = int(index) % len(stops)
        return stops[here], stops[(here + 1) % len(stops)], (1 - math.cos(math.pi * part)) / 2

    def value(self, stops: Sweep) -> float:
        start, end, share = self.leg(stops)
        return start + (end - start) * share


def middle(stops: Sweep) -> float:
    return sum(stops) / len(stops)
