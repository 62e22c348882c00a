"""The run of frames that goes into one output."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from typing import NamedTuple, Protocol, runtime_checkable

from metaballs_cli.arrays import Size
from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.steps import Step, exact_steps
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.renderer import Renderer, shrunk
from metaballs_cli.pipeline.schedule import Results, Schedule
from metaballs_cli.pipeline.tasks import Run, Stages

type Progress = Callable[[int, int], None]  # frames done, of how many


@runtime_checkable
class WarmUpProgress(Protocol):
    """A `Progress` with this method also hears of the buffer's steps, of which a warm-up or a seek takes many."""

    def stepped(self, steps_left: int, frames: int) -> None:
        """One step is done, and `steps_left` remain before the next of the clip's `frames` can be drawn."""


class Shot(NamedTuple):
    """What an encoder gets for each frame."""

    number: int  # in the output; a field's number is in the scene
    frame: Frame
    previous: Frame | None  # only for encoders that ask


class Clip:
    """The frames that go into one output. Above `most_fps` it selects frames, and keeps the duration."""

    def __init__(
        self,
        renderer: Renderer,
        span: range,
        jobs: int,
        most_fps: Fraction | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.renderer = renderer
        self.scene = renderer.scene
        self.look = renderer.look
        self.size = self.scene.output_size
        self.span = span
        self.jobs = jobs
        self.count = len(span)
        if most_fps and self.scene.fps > most_fps:
            self.count = max(1, math.floor(len(span) * most_fps / self.scene.fps))
        self.fps = self.scene.fps * self.count / len(span)
        self._progress = progress
        self._stepped = progress.stepped if isinstance(progress, WarmUpProgress) else None
        self._made_any = False
        self._saw_any = False

    @property
    def blank(self) -> bool:
        """Whether frames were made, and all were only background."""
        return self._made_any and not self._saw_any

    def numbers(self) -> Iterator[int]:
        if self.scene.motion_traits.floods and self.count > 1:  # its last frame, which is empty, must be among them
            return (self.span.start + index * (len(self.span) - 1) // (self.count - 1) for index in range(self.count))
        return (self.span.start + index * len(self.span) // self.count for index in range(self.count))

    def _ticks_before(self, index: int, ticks_a_second: int) -> int:
        """Rounded half up, in whole numbers since fractions are slow."""
        frames, seconds = self.fps.as_integer_ratio()
        return (2 * index * ticks_a_second * seconds + frames) // (2 * frames)

    def delay(self, index: int, ticks_a_second: int) -> int:
        """A frame's time in ticks, rounded on the running total so that the errors never add up."""
        return self._ticks_before(index + 1, ticks_a_second) - self._ticks_before(index, ticks_a_second)

    def _report(self, step: Step) -> None:
        if self._stepped:
            self._stepped(step.to_go, self.count)

    def thumbnails(self, room: Size, count: int, *, also: Iterable[int] = ()) -> list[Frame]:
        """Small frames from across the whole output, whatever the range. `also` names more of them."""
        small = Renderer(shrunk(self.scene, room))
        middles = [(2 * index + 1) * self.scene.output_frames // (2 * count) for index in range(count)]
        with closing(small.look):
            return [small.glimpse(number, self._report) for number in [*middles, *also]]

    def _run[D, T](self, stages: Stages[D, T], numbers: Iterable[int] | None, kind: Results) -> Generator[T]:
        schedule = Schedule.of(self.renderer, min(self.jobs, self.count), kind)
        steps = exact_steps(self.scene, map(self.scene.scene_frame, self.numbers() if numbers is None else numbers))
        made = 0
        with closing(self.look), closing(Run(self.renderer, schedule, stages).through(steps)) as tasks:
            for step, results, shows in tasks:
                self._report(step)
                for result in results:
                    self._made_any = True
                    self._saw_any |= shows
                    yield result
                    if self._progress:
                        self._progress(made % self.count + 1, self.count)  # a stream may play many times
                    made += 1

    def map_fields[T](self, trace: Callable[[Field], T], *, numbers: Iterable[int] | None = None) -> Generator[T]:
        """`trace` of every field, in order, for outputs that shade nothing."""
        return self._run(Stages(draw=lambda field: field, encode=lambda field, _: trace(field)), numbers, Results.PATHS)

    def map[T](
        self,
        encode: Callable[[Shot], T],
        *,
        pairs: bool = False,
        results: Results = Results.COMPRESSED,
        numbers: Iterable[int] | None = None,
        convert: Callable[[Frame], Frame] | None = None,
    ) -> Generator[T]:
        """`encode` of every frame, in order. With `pairs` it sees the frame before too, both after `convert`.

        They may run in other processes, so their results are all that counts.
        """

        def shade(field: Field) -> Shot:
            frame = self.look.shade(field)
            if convert:  # before enlarging, so that an encoder's own dither keeps each square one colour
                frame = convert(frame)
            return Shot(self.scene.output_frame(field.number), frame.enlarged(self.scene.scale), previous=None)

        def encode_after(shot: Shot, before: Shot | None) -> T:
            return encode(shot._replace(previous=before.frame) if before else shot)

        return self._run(Stages(shade, encode_after, pairs), numbers, results)
