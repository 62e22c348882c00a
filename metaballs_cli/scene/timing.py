"""When the stops of a curve or the keys of a path are reached, and how. This is the one evaluator of both."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import PERCENT, Clock, Moment, Time
from metaballs_cli.scene.easing import DEFAULT_EASE, ease_function

SAME_TIME = 1e-9  # of the clip: closer than this is rounding error


class Cue(NamedTuple):
    """When one stop is reached, and the ease of the leg that arrives at it."""

    time: Time | None = None  # without one, it shares out the time between its neighbours
    ease: str = DEFAULT_EASE


type Cues = tuple[Cue, ...]


class Leg(NamedTuple):
    """A moment between two stops, given by their indices."""

    start: int
    end: int
    share: float  # of the way, eased. It may overshoot


@lru_cache(maxsize=1024)
def arrivals(cues: Cues, clock: Clock) -> tuple[float, ...]:
    """Each stop's progress through the clip. A loop has one more, where it is back at the first stop."""
    given = {index: clock.progress_at(cue.time) for index, cue in enumerate(cues) if cue.time}
    given.setdefault(0, 0.0)
    given.setdefault(len(cues) if clock.loop else len(cues) - 1, 1.0)
    anchors = sorted(given.items())
    found = []
    for (first, start), (last, end) in pairwise(anchors):
        found += [start + (end - start) * step / (last - first) for step in range(last - first)]
    return (*found, anchors[-1][1])


def leg_at(cues: Cues, moment: Moment) -> Leg:
    return leg_among(cues, arrivals(cues, moment.clock), moment.progress)


def leg_among(cues: Cues, times: tuple[float, ...], progress: float) -> Leg:
    """For a caller that keeps the `arrivals`, as looking them up takes longer the more stops there are."""
    reached = bisect_right(times, progress + SAME_TIME) - 1
    if reached < 0:
        return Leg(0, 0, 0.0)
    if reached == len(times) - 1:
        return Leg(reached % len(cues), reached % len(cues), 0.0)
    following = (reached + 1) % len(cues)
    elapsed = max(progress - times[reached], 0) / (times[reached + 1] - times[reached])
    return Leg(reached, following, ease_function(cues[following].ease)(elapsed))


def eventful_times(timings: Iterable[Cues], clock: Clock, *, in_a_leg: int, most: int) -> list[float]:
    """Progress at every stop and along every leg, however brief. More than `most` are thinned out evenly."""
    found: set[float] = set()
    for cues in set(timings):
        times = arrivals(cues, clock)
        found.update(times)
        for start, end in pairwise(times):
            found.update(start + (end - start) * step / in_a_leg for step in range(in_a_leg))
    return sorted(found)[:: max(1, math.ceil(len(found) / most))]


def check_within(time: Time, clock: Clock) -> None:
    """Raises `Invalid` if the time is past the end of the clip."""
    frames = clock.frame_at(time)
    if time.unit == PERCENT or frames <= clock.frames * (1 + SAME_TIME):
        return
    length = f"{clock.frames} frames, {float(clock.frames / clock.fps):.4g}s"
    needed = float(frames / clock.fps)
    raise Invalid(f"{time} is past the end of the clip ({length}). Use an earlier time, or --duration {needed:.6g}")


def check_cues(cues: Cues, clock: Clock, *, ends_as_it_starts: bool) -> None:
    """Raises `Invalid` unless the stops come in order, lie within the clip, and in a loop leave time to return."""
    times = [cue.time for cue in cues if cue.time]
    for time in times:
        check_within(time, clock)
    for earlier, later in pairwise(times):
        if clock.progress_at(later) < clock.progress_at(earlier) - SAME_TIME:
            raise Invalid(f"{later} is written after {earlier}, but comes before it; put the stops in order")
    if clock.loop and times and not ends_as_it_starts and clock.progress_at(times[-1]) > 1 - SAME_TIME:
        raise Invalid(
            f"reaches the end of the loop at {times[-1]}, with no time left to return to its first value. "
            "End on the first value, use an earlier time or a longer --duration, or add --no-loop"
        )
