"""The signals that a curve can follow, and their values at a frame of the clip."""

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple, Protocol

lazy from metaballs_cli.assets.sound_signals import BANDS, FALL_SECONDS

if TYPE_CHECKING:
    from metaballs_cli.assets.sound_signals import Sound
    from metaballs_cli.scene.clock import Moment

SPECTRUM = "spectrum"
SIGNALS = ("level", "bass", "mid", "treble", "beat", SPECTRUM)


class Signal(NamedTuple):
    name: str
    bands: tuple[int, int] | None = None  # one ball's part of the spectrum, from and up to

    def for_ball(self, index: int, count: int) -> Signal:
        """The first ball has the lowest pitches. With more balls than bands, neighbours share one."""
        first = index * BANDS // count
        last = max((index + 1) * BANDS // count, first + 1)
        return Signal(self.name, (first, last))


class SignalSource(Hashable, Protocol):
    def value(self, signal: Signal, moment: Moment) -> float:
        """From 0 to 1."""


class Soundtrack(NamedTuple):
    """A sound, laid against a clip."""

    sound: Sound
    start: float  # seconds into the sound, at frame 0

    def _at_frame(self, signal: Signal, frame: float, fps: float) -> float:
        """The peak nearest to the frame, so that no hit falls between two."""
        return self.sound.highest(
            signal.name,
            bands=slice(*signal.bands) if signal.bands else slice(None),
            start=self.start + max(frame - 0.5, 0) / fps,
            end=self.start + (frame + 0.5) / fps,
        )

    def value(self, signal: Signal, moment: Moment) -> float:
        clock = moment.clock
        fps = float(clock.fps)
        frame = round(moment.progress * clock.end, 6)  # without the rounding error of the progress
        heard = self._at_frame(signal, frame, fps)
        if not clock.loop:
            return heard
        # The end of a loop goes on falling into its beginning.
        at_the_end = self._at_frame(signal, clock.frames - 1, fps)
        return max(heard, at_the_end * math.exp(-(frame + 1) / fps / FALL_SECONDS))


class RisingSignals:
    """Stands in for the sound where planning must meet every value: all signals rise from 0 to 1 over the clip."""

    def value(self, signal: Signal, moment: Moment) -> float:
        return moment.progress
