"""A clip's clock, times on it, and the moment that a frame shows."""

from fractions import Fraction
from typing import NamedTuple

SECONDS = "s"
FRAMES = "f"
PERCENT = "%"


class Time(NamedTuple):
    """A time in a clip or a stretch of one: 1.5s, 75f or 40%."""

    amount: float
    unit: str

    def __str__(self) -> str:
        return f"{self.amount:.12g}{self.unit}"


class Clock(NamedTuple):
    frames: int
    fps: Fraction
    loop: bool

    @property
    def end(self) -> int:
        """The frame at 100%. A loop stops one short of it, and a clip that plays once ends on it."""
        return self.frames if self.loop else self.frames - 1

    def frame_at(self, time: Time) -> float:
        if time.unit == PERCENT:
            return time.amount / 100 * self.end
        return time.amount * float(self.fps) if time.unit == SECONDS else time.amount

    def progress_at(self, time: Time) -> float:
        """From 0 to 1. The last frame's own duration counts as the end."""
        if time.unit == PERCENT:
            return time.amount / 100
        return min(self.frame_at(time) / max(self.end, 1), 1)

    def moment(self, frame: float) -> "Moment":
        if self.loop:
            return Moment(frame % self.frames / self.frames, self)
        return Moment(frame / self.end if self.end else 1.0, self)


class Moment(NamedTuple):
    """A time in a clip: `progress` runs from 0 to 1."""

    progress: float
    clock: Clock
