"""A run of frames, through the stages that make them.

    stamp -> paint (in turn) -> shade -> encode

One thread takes a frame through them all, so the frame stays in that core's cache and the threads seldom wait.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from metaballs_cli.arrays import Box, Size
from metaballs_cli.engine.fields import Buffers, Field
from metaballs_cli.engine.steps import Step, exact_steps
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.pool import Pool
from metaballs_cli.pipeline.relay import Baton, relay
from metaballs_cli.pipeline.renderer import Renderer, shrunk
from metaballs_cli.pipeline.schedule import HERE, Schedule

T = TypeVar("T")
D = TypeVar("D")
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


LastFrame = Baton[Frame | None]  # takes the frame before, and gives this one


class _Leg(NamedTuple):
    """One step of the buffers, as a task."""

    step: Step
    buffers: Baton[Buffers]
    last_frame: LastFrame | None  # a step of a warm-up has no frame

    def close(self) -> None:
        self.buffers.close()
        if self.last_frame:
            self.last_frame.close()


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

    def _legs(self, numbers: Iterable[int] | None) -> Iterator[_Leg]:
        buffers = relay(self.renderer.engine.new_buffers())
        frames: Iterator[LastFrame] = relay(None)
        wanted = self.numbers() if numbers is None else numbers
        for step in exact_steps(self.scene, map(self.scene.scene_frame, wanted)):
            yield _Leg(step, next(buffers), None if step.to_go else next(frames))

    def _drawn(
        self, pool: Pool, numbers: Iterable[int] | None, finish: Callable[[Field, LastFrame], T], ahead: int
    ) -> Iterator[T]:
        """`finish` of each frame's field, in order."""
        engine = self.renderer.engine

        def run(leg: _Leg) -> tuple[Step, list[T]]:
            with closing(leg):
                stamped = engine.stamp(leg.step, merge=self._schedule.merges)
                buffers = leg.buffers.take()
                engine.paint(buffers, stamped)
                del stamped  # or its brushes would be held while the frame is encoded
                if not leg.last_frame:
                    leg.buffers.give(buffers)
                    return leg.step, []
                field = self._noted(engine.field(buffers, leg.step.frame))
                leg.buffers.give(buffers)
                return leg.step, [finish(field, leg.last_frame)]

        for step, results in pool.map(run, self._legs(numbers), ahead):
            self._report(step)
            yield from results

    def _noted(self, field: Field) -> Field:
        self._made_any = True
        if field.box & Box(0, 0, *self.scene.size):
            self._saw_any = True
        return field

    def _run(
        self, numbers: Iterable[int] | None, draw: Callable[[Field, LastFrame], D], encode: Callable[[D], T]
    ) -> Generator[T]:
        schedule = self._schedule
        with closing(self.look), closing(Pool(schedule.threads)) as pool:
            pool.start()
            if schedule.only_encodes:
                results = pool.map(encode, self._drawn(pool, numbers, draw, HERE), schedule.ahead)
            else:
                results = self._drawn(pool, numbers, lambda field, last: encode(draw(field, last)), schedule.ahead)
            for done, result in enumerate(results):
                yield result
                if self._progress:
                    self._progress(done % self.count + 1, self.count)  # a stream may play many times

    def map_fields(self, trace: Callable[[Field], T], *, numbers: Iterable[int] | None = None) -> Generator[T]:
        """`trace` of every field, in order, for outputs that shade nothing."""
        return self._run(numbers, lambda field, _: field, trace)

    def map(
        self,
        encode: Callable[[Shot], T],
        *,
        pairs: bool = False,
        numbers: Iterable[int] | None = None,
        convert: Callable[[Frame], Frame] | None = None,
    ) -> Generator[T]:
        """`encode` of every frame, in order. With `pairs` it sees the frame before too, both after `convert`."""

        def shade(field: Field, last_frame: LastFrame) -> Shot:
            frame = self.look.shade(field)
            if convert:  # before enlarging, so that an encoder's own dither keeps each square one colour
                frame = convert(frame)
            frame = frame.enlarged(self.scene.scale)
            number = self.scene.output_frame(field.number)
            if not pairs:
                return Shot(number, frame, previous=None)
            last_frame.give(frame)
            return Shot(number, frame, previous=last_frame.take())

        return self._run(numbers, shade, encode)
