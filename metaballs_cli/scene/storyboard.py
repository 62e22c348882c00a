"""When each pose holds, and when one flows into the next."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from metaballs_cli.scene.clock import FRAMES, SECONDS, Clock, Time
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.poses import Pose
from metaballs_cli.scene.timing import Cue

HOLD = Time(1, SECONDS)
MORPH = Time(1, SECONDS)
LONE_HOLD = Time(1.8, SECONDS)  # of the only pose, between gathering and scattering
GATHERING = Time(1.6, SECONDS)  # and scattering
WANDERING = Time(0.5, SECONDS)  # before the one and after the other
LONGEST_LABEL = 20  # characters

type Figure = int | None  # the index of a pose, or None for scattered balls


class Passage(NamedTuple):
    """A stretch of the clip in which one figure holds, or flows into another."""

    before: Figure
    after: Figure
    length: Time


class Position(NamedTuple):
    """Where a frame lies in the storyboard."""

    passage: int
    before: Figure
    after: Figure
    share: float  # of the passage that has gone by

    @property
    def is_morph(self) -> bool:
        return self.before != self.after


def passages_of(poses: Sequence[Pose], *, gathers: bool, loop: bool, scattering: Time | None) -> list[Passage]:
    passages = []
    for index, pose in enumerate(poses):
        if index:
            passages.append(Passage(index - 1, index, pose.morph or MORPH))
        passages.append(Passage(index, index, pose.hold or (HOLD if len(poses) > 1 else LONE_HOLD)))
    last = len(poses) - 1
    if gathers:
        passages = [Passage(None, None, WANDERING), Passage(None, 0, poses[0].morph or GATHERING), *passages]
        if loop:
            passages += [Passage(last, None, scattering or GATHERING), Passage(None, None, WANDERING)]
    elif loop and last:
        passages.append(Passage(last, 0, poses[0].morph or MORPH))
    return passages


def _name(pose: Pose, index: int) -> str:
    words = " ".join((pose.text or f"logo {index + 1}").split())
    return words if len(words) <= LONGEST_LABEL else f"{words[: LONGEST_LABEL - 3]}..."


class Storyboard:
    """The passages, scaled to fill the clip."""

    def __init__(self, poses: Sequence[Pose], passages: list[Passage], clock: Clock) -> None:
        self._poses = poses
        self.passages = passages
        self._clock = clock
        starts = list(accumulate((clock.frame_at(passage.length) for passage in passages), initial=0.0))
        self.natural_frames = starts[-1]
        self._starts = [start * clock.frames / (self.natural_frames or 1) for start in starts]

    def span(self, passage: int) -> tuple[float, float]:
        """The frames at which it starts and ends."""
        return self._starts[passage], self._starts[passage + 1]

    def at(self, frame: int) -> Position:
        last = len(self.passages) - 1
        if self._clock.loop:
            frame %= self._clock.frames
        if frame >= self._clock.end:  # a clip that plays once ends on its last pose, however briefly that holds
            index = last
        else:
            index = min(bisect_right(self._starts, frame) - 1, last)
        start, end = self.span(index)
        passage = self.passages[index]
        share = min(max((frame - start) / (end - start), 0), 1) if end > start else 1
        return Position(index, passage.before, passage.after, share)

    @property
    def first_held_frame(self) -> int:
        """The middle of the first pose's hold."""
        index = next(index for index, passage in enumerate(self.passages) if passage.before == passage.after == 0)
        return min(round(sum(self.span(index)) / 2), self._clock.frames - 1)

    def label(self, frame: int) -> str:
        """What a frame shows, in a few words."""
        if not self._poses:
            return ""
        position = self.at(frame)
        figures = dict.fromkeys([position.before, position.after])
        return " > ".join("balls" if index is None else _name(self._poses[index], index) for index in figures)

    def color_curve(self, colors: Sequence[Color]) -> Curve[Color]:
        """A curve that has each pose's colour while it holds."""
        stops = []
        cues = []
        for index, passage in enumerate(self.passages):
            if passage.before is not None and passage.before == passage.after:
                for frame in self.span(index):
                    stops.append(colors[passage.before])
                    cues.append(Cue(Time(frame, FRAMES)))
        return Curve(tuple(stops), tuple(cues))
