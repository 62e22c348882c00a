"""Values that change over a clip. A fixed value is a curve with one stop."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from metaballs_cli.scene.clock import Clock, Moment
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.easing import reach_of
from metaballs_cli.scene.sound_track import SPECTRUM, Signal
from metaballs_cli.scene.timing import Cue, Cues, check_cues, leg_at

UNLIMITED = (-math.inf, math.inf)
SIGNAL_EASE = "linear"  # a signal has its own shape, which the default ease would blunt
SIGNAL_RANGE = Clock(frames=2, fps=Fraction(1), loop=False)  # stops lie along a signal as along a clip that plays once


@dataclass(frozen=True)
class Curve[T: (float, Color)]:
    """Numbers or colours, and when each is reached. In a loop, the last leads back to the first.

    >>> Curve((60.0, 180.0)).at(Clock(frames=100, fps=Fraction(50), loop=True).moment(50))
    180.0
    """

    stops: tuple[T, ...]
    cues: Cues = ()  # one for each stop; with none, they are evenly spaced
    limits: tuple[float, float] = field(default=UNLIMITED, compare=False)  # where an overshoot stops
    written: str | None = field(default=None, compare=False)  # as the user typed it
    signal: Signal | None = None  # what it follows in place of time

    @property
    def is_constant(self) -> bool:
        return len(self.stops) == 1

    @property
    def first(self) -> T:
        return self.stops[0]

    @cached_property
    def timing(self) -> Cues:
        return self.cues or (Cue(),) * len(self.stops)

    def _limited(self, number: float) -> float:
        return min(max(number, self.limits[0]), self.limits[1])

    def _extremes(self: Curve[float]) -> list[float]:
        """The stops, and the furthest that each leg overshoots."""
        extremes = list(self.stops)
        for index, cue in enumerate(self.cues):
            start = self.stops[index - 1]
            change = self.stops[index] - start
            extremes += [self._limited(start + change * share) for share in reach_of(cue.ease) if not 0 <= share <= 1]
        return extremes

    @property
    def lowest(self: Curve[float]) -> float:
        return min(self._extremes())

    @property
    def highest(self: Curve[float]) -> float:
        return max(self._extremes())

    @property
    def mean(self: Curve[float]) -> float:
        """Of the stops."""
        return sum(self.stops) / len(self.stops)

    @property
    def alphas(self: Curve[Color]) -> set[int]:
        """Every alpha that the colour passes through."""
        given = [color.alpha for color in self.stops]
        return set(range(min(given), max(given) + 1))

    def map[U: (float, Color)](self, change: Callable[[T], U]) -> Curve[U]:
        """The same timing, with each stop changed."""
        return Curve(tuple(change(stop) for stop in self.stops), self.cues, self.limits, signal=self.signal)

    def for_ball(self, index: int, count: int) -> Curve[T]:
        """The curve of one ball among `count`. They differ only if it follows the spectrum."""
        if self.signal is None or self.signal.name != SPECTRUM:
            return self
        return replace(self, signal=self.signal.for_ball(index, count))

    def check(self, clock: Clock) -> None:
        """Raises `Invalid` if its times do not fit the clip."""
        if self.cues:
            check_cues(
                self.cues, SIGNAL_RANGE if self.signal else clock, ends_as_it_starts=self.stops[0] == self.stops[-1]
            )

    def at(self, moment: Moment) -> T:
        if len(self.stops) == 1:
            return self.stops[0]
        if self.signal:
            signals = moment.clock.signals
            moment = Moment(signals.value(self.signal, moment) if signals else 0.0, SIGNAL_RANGE)
        leg = leg_at(self.timing, moment)
        start = self.stops[leg.start]
        end = self.stops[leg.end]
        if isinstance(start, Color):
            return start.blend(end, min(max(leg.share, 0), 1))
        return self._limited(start + (end - start) * leg.share)


def constant[T: (float, Color)](value: T) -> Curve[T]:
    return Curve((value,))


def following[T: (float, Color)](signal: Signal, *stops: T) -> Curve[T]:
    return Curve(stops, cues=(Cue(ease=SIGNAL_EASE),) * len(stops), signal=signal)
