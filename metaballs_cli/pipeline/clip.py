"""A run of frames, through the stages that make them.

stamp (any thread) -> paint (in order) -> shade (any thread) -> encode (any thread)
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from metaballs_cli.arrays import Box, Size
from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.steps import Step, exact_steps
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.pool import Pool
from metaballs_cli.pipeline.renderer import Renderer, shrunk
from metaballs_cli.pipeline.schedule import HERE, Schedule

T = TypeVar("T")
Progress = Callable[[int, int], None]  # frames done, of how many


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


def _paired(shots: Iterable[Shot]) -> Iterator[Shot]:
    previous = None
    for shot in shots:
        yield Shot(shot.number, shot.frame, previous)
        previous = shot.frame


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
        self._schedule = Schedule.of(renderer, min(jobs, self.count))
        self._progress = progress
        self._stepped = progress.stepped if isinstance(progress, WarmUpProgress) else None
        self._made_any = False
        self._saw_any = False

    @property
    def threads(self) -> int:
        """How many may be encoding at once."""
        return max(1, self._schedule.threads)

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

    def _fields(self, pool: Pool, numbers: Iterable[int] | None) -> Iterator[Field]:
        engine = self.renderer.engine
        buffers = engine.new_buffers()
        wanted = self.numbers() if numbers is None else numbers
        steps = exact_steps(self.scene, map(self.scene.scene_frame, wanted))
        for stamped in pool.map(partial(engine.stamp, merge=self._schedule.merges), steps, self._schedule.stamping):
            engine.paint(buffers, stamped)
            self._report(stamped.step)
            if not stamped.step.to_go:
                yield self._noted(engine.field(buffers, stamped.step.frame))

    def _noted(self, field: Field) -> Field:
        self._made_any = True
        if field.box & Box(0, 0, *self.scene.size):
            self._saw_any = True
        return field

    def _run(self, stages: Callable[[Pool], Iterator[T]]) -> Generator[T]:
        with closing(self.look), closing(Pool(self._schedule.threads)) as pool:
            pool.start()
            for done, result in enumerate(stages(pool)):
                yield result
                if self._progress:
                    self._progress(done % self.count + 1, self.count)  # a stream may play many times

    def map_fields(self, trace: Callable[[Field], T], *, numbers: Iterable[int] | None = None) -> Generator[T]:
        """`trace` of every field, in order, for outputs that shade nothing."""
        return self._run(lambda pool: pool.map(trace, self._fields(pool, numbers), self._schedule.encoding))

    def map(
        self,
        encode: Callable[[Shot], T],
        *,
        pairs: bool = False,
        numbers: Iterable[int] | None = None,
        convert: Callable[[Frame], Frame] | None = None,
    ) -> Generator[T]:
        """`encode` of every frame, in order. With `pairs` it sees the frame before too, both after `convert`."""
        schedule = self._schedule

        def shade(field: Field) -> Shot:
            frame = self.look.shade(field)
            if convert:  # before enlarging, so that an encoder's own dither keeps each square one colour
                frame = convert(frame)
            return Shot(self.scene.output_frame(field.number), frame.enlarged(self.scene.scale), previous=None)

        def stages(pool: Pool) -> Iterator[T]:
            fields = self._fields(pool, numbers)
            if not pairs and schedule.shading != HERE:  # in one task, the frame is still in that core's cache
                return pool.map(lambda field: encode(shade(field)), fields, schedule.encoding)
            shots = pool.map(shade, fields, schedule.shading)
            return pool.map(encode, _paired(shots) if pairs else shots, schedule.encoding)

        return self._run(stages)
