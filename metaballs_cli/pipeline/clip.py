"""A run of frames: one thread runs the buffer, and a pool shades and encodes."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Protocol, TypeVar, runtime_checkable

from metaballs_cli.arrays import Box, Size
from metaballs_cli.engine.fields import Field
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.pool import Promise, in_order, unwrap
from metaballs_cli.pipeline.renderer import Renderer, shrunk

T = TypeVar("T")
Progress = Callable[[int, int], None]  # frames done, of how many

TINY_PICTURE, SMALL_PICTURE = 12_000, 300_000
SPARE_BITS = 100_000_000  # of fields that wait for a thread, which evens out the work
PIXELS_IN_FLIGHT = 70_000_000  # keeps the largest pictures within 2 GB, whatever the number of jobs


@runtime_checkable
class WarmUpProgress(Protocol):
    """A `Progress` with this method also hears of the buffer's steps, of which a warm-up or a seek takes many."""

    def stepped(self, steps_left: int, frames: int) -> None:
        """One step is done, and `steps_left` remain before the next of the clip's `frames` can be drawn."""


class Shot(NamedTuple):
    """What an encoder gets for each frame."""

    number: int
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
        self.renderer, self.scene, self.span = renderer, renderer.scene, span
        self.look = renderer.look
        self.size, self.count = self.scene.size, len(span)
        if most_fps and self.scene.fps > most_fps:
            self.count = max(1, math.floor(len(span) * most_fps / self.scene.fps))
        self.fps = self.scene.fps * self.count / len(span)
        spare = min(6, max(2, SPARE_BITS // (math.prod(self.size) * renderer.engine.depth)))
        self._ahead = max(1, min(jobs + spare, PIXELS_IN_FLIGHT // math.prod(self.size)))
        self.jobs = (
            1 if math.prod(self.size) <= TINY_PICTURE and renderer.look.flat else min(jobs, self._ahead, self.count)
        )
        self._progress = progress
        if isinstance(progress, WarmUpProgress):
            renderer.engine.on_step = partial(progress.stepped, frames=self.count)
        self._drew: set[bool] = set()
        # Small flat frames are many short numpy calls, and threads would spend longer passing the GIL than they save.
        self._shade_here = renderer.look.flat and math.prod(self.size) <= SMALL_PICTURE

    @property
    def threads(self) -> int:
        """With pairs, one thread is often waiting for the frame before its own, so there is one more."""
        return self.jobs + (self.jobs > 1 and not self._shade_here)

    @property
    def blank(self) -> bool:
        """Whether frames were shaded, and all were only background."""
        return self._drew == {False}

    def numbers(self) -> Iterator[int]:
        return (self.span.start + index * len(self.span) // self.count for index in range(self.count))

    def delay(self, index: int, ticks_a_second: int) -> int:
        """A frame's time in ticks, rounded on the running total so that the errors never add up."""
        top, bottom = 2 * ticks_a_second * self.fps.denominator, 2 * self.fps.numerator
        return ((index + 1) * top + bottom // 2) // bottom - (index * top + bottom // 2) // bottom

    def thumbnails(self, room: Size, count: int) -> list[Frame]:
        """Small frames from across the whole scene, whatever the range."""
        small = Renderer(shrunk(self.scene, room))
        frames = self.scene.frames
        return [small.glimpse((2 * index + 1) * frames // (2 * count)) for index in range(count)]

    def map_fields(self, trace: Callable[[Field], T], *, numbers: Iterable[int] | None = None) -> Generator[T]:
        """`trace` of every field, in order, for outputs that shade nothing."""
        for done, number in enumerate(self.numbers() if numbers is None else numbers, 1):
            field = self.renderer.engine.at(number)
            self._drew.add(bool(field.box & Box(0, 0, *self.size)))
            yield trace(field)
            if self._progress:
                self._progress(done, self.count)

    def map(
        self,
        encode: Callable[[Shot], T],
        *,
        pairs: bool = False,
        numbers: Iterable[int] | None = None,
        convert: Callable[[Frame], Frame] | None = None,
    ) -> Generator[T]:
        """`encode` of every frame, in order, run on the pool. With `pairs` it sees the frame before, too."""

        def shaded(field: Field) -> Frame:
            frame = self.look.shade(field)
            self._drew.add(bool(frame.box))
            return convert(frame) if convert else frame

        def task(number: int, handed: list[Field | Frame], mine: Promise[Frame], before: Promise[Frame] | None) -> T:
            # Popped, so that the field is freed before the slow part.
            frame = unwrap(mine.keep(lambda: shaded(got) if isinstance(got := handed.pop(), Field) else got))
            return encode(Shot(number, frame, before.result() if before else None))

        def tasks() -> Iterator[Callable[[], T]]:
            before, at = None, self.renderer.engine.at
            for number in self.numbers() if numbers is None else numbers:
                mine: Promise[Frame] = Promise()
                yield partial(task, number, [shaded(at(number)) if self._shade_here else at(number)], mine, before)
                before = mine if pairs else None

        results = in_order(tasks(), self.threads if pairs else self.jobs, self._ahead)
        try:
            for done, result in enumerate(results):
                yield result
                if self._progress:
                    self._progress(done % self.count + 1, self.count)
        finally:
            results.close()
