"""How far time has come along the paths, under a speed that changes."""

from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

MOST_STEPS = 2**20  # nearly five hours at 60 fps; in a longer clip, a step spans several frames


class Warp(NamedTuple):
    distances: Sequence[float]  # the speeds so far, summed, at even steps from 0% to 100% of the clip

    @staticmethod
    def of(speed_at: Callable[[float], float], frames: int) -> Warp:
        """Each frame's speed is read halfway to the next, so that a rest from one frame to another is exact."""
        steps = min(max(frames, 1), MOST_STEPS)
        speeds = (speed_at((step + 0.5) * frames / steps) for step in range(steps))
        return Warp(array("d", accumulate(speeds, initial=0.0)))

    @property
    def mean_speed(self) -> float:
        return self.distances[-1] / (len(self.distances) - 1)
