"""An attribute's values over a clip. Each is one list in the file, so they wait on disk until the last frame."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from metaballs_cli.export.job import FOR_EVER

HELD_CHARACTERS = 1 << 14  # of a track, before they go to its file
SPARE_DIGITS = 2  # of a key's time, which put it within a hundredth of a frame


class Timing(NamedTuple):
    frames: int
    fps: Fraction
    plays: int

    @property
    def attributes(self) -> str:
        seconds = f"{float(self.frames / self.fps):.6f}".rstrip("0").rstrip(".")
        repeats = "indefinite" if self.plays == FOR_EVER else self.plays
        return f'dur="{seconds}s" repeatCount="{repeats}" fill="freeze" calcMode="discrete"'

    def share(self, frame: int) -> str:
        """How far through the clip a frame begins. It is rounded down, so that a seek to that time finds the frame."""
        if frame == 0:
            return "0"
        digits = len(str(self.frames)) + SPARE_DIGITS
        return f"0.{frame * 10**digits // self.frames:0{digits}}".rstrip("0")


class Track:
    """Only changes are kept, so a value costs nothing while it holds."""

    def __init__(self, name: str, value: str, file: Path) -> None:
        self.name = name
        self.first = value
        self._last = value
        self._file = file
        self._changes = 0  # after frame 0
        self._waiting = ""  # a line for each change that is not yet in the file

    @property
    def is_constant(self) -> bool:
        return self._changes == 0

    def set(self, frame: int, value: str) -> None:
        if frame == 0:
            self.first = value
        elif value != self._last:
            self._changes += 1
            self._waiting += f"{frame};{value}\n"
        self._last = value
        if len(self._waiting) > HELD_CHARACTERS:
            with self._file.open("a", encoding="ascii") as file:  # not kept open: there may be hundreds of tracks
                file.write(self._waiting)
            self._waiting = ""

    def _lines(self) -> Iterator[str]:
        if self._file.exists():
            with self._file.open(encoding="ascii") as file:
                yield from file
        yield from self._waiting.splitlines()

    def _keys(self) -> Iterator[tuple[int, str]]:
        for line in self._lines():
            frame, value = line.rstrip().split(";")
            yield int(frame), value

    def animation(self, timing: Timing) -> Iterator[str]:
        """The element that plays the track, in pieces."""
        yield f'<animate attributeName="{self.name}" {timing.attributes} values="{self.first}'
        yield from (f";{value}" for _, value in self._keys())
        if self._changes < timing.frames - 1:  # otherwise the values share the time evenly
            # Older Safari takes the last key for the end, so the last value is given again there.
            yield f';{self._last}" keyTimes="0'
            yield from (f";{timing.share(frame)}" for frame, _ in self._keys())
            yield ";1"
        yield '"/>'
