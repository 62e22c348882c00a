"""A clip's clock, times on it, and the moment that a frame shows."""

import math
from fractions import Fraction
from typing import NamedTuple

from metaballs_cli.scene.sound_track import SignalSource

SECONDS = "s"
FRAMES = "f"
PERCENT = "%"
FRAME_DECIMALS = 6  # beyond them is rounding error: 0.14s at 50 fps is frame 7, not a little after it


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
    signals: SignalSource | None = None  # for the curves that follow a sound

    @property
    def end(self) -> int:
        """The frame at 100%. A loop stops one short of it, and a clip that plays once ends on it."""
        return self.frames if self.loop else self.frames - 1

    def frame_at(self, time: Time) -> float:
        if time.unit == PERCENT:
            return time.amount / 100 * self.end
        return time.amount * float(self.fps) if time.unit == SECONDS else time.amount

    def first_frame_from(self, time: Time) -> int:
        """The first frame at or after a time. The end of a loop is its frame 0, and of any other clip its last."""
        frame = math.ceil(round(self.frame_at(time), FRAME_DECIMALS))
        return frame % self.frames if self.loop else min(frame, self.end)

    def progress_at(self, time: Time) -> float:
        """From 0 to 1. The last frame's own duration counts as the end."""
        if time.unit == PERCENT:
            return time.amount / 100
        return min(self.frame_at(time) / max(self.end, 1), 1)

    def moment(self, frame: float) -> Moment:
        if self.loop:
            return Moment(frame % self.frames / self.frames, self)
        return Moment(frame / self.end if self.end else 1.0, self)


class Moment(NamedTuple):
    """A time in a clip: `progress` runs from 0 to 1."""

    progress: float
    clock: Clock
