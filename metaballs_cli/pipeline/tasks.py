"""Each step of the buffers as one task:

    stamp -> paint (in turn) -> draw -> encode

One worker takes a frame through them all, so the frame stays in that core's cache and the workers seldom wait.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import repeat
from typing import NamedTuple

from metaballs_cli.arrays import Box
from metaballs_cli.engine.buffer import Extent
from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.steps import Step
from metaballs_cli.pipeline.pool import Pool
from metaballs_cli.pipeline.relay import Baton
from metaballs_cli.pipeline.renderer import Renderer
from metaballs_cli.pipeline.schedule import Schedule
lazy from metaballs_cli.pipeline.forks import Forks


class Stages[D, T](NamedTuple):
    draw: Callable[[Field], D]
    encode: Callable[[D, D | None], T]  # given what was drawn before too, with `pairs`
    pairs: bool = False


class Done[T](NamedTuple):
    step: Step
    results: list[T]  # one, or none for a step of a warm-up
    shows: bool  # anything but the background


class _Task[D](NamedTuple):
    step: Step
    turn: Baton[list[Extent]]  # at the buffers
    last_drawn: Baton[D | None] | None


def _workers(schedule: Schedule) -> Pool | Forks:
    if not schedule.forks:
        return Pool(schedule.workers)
    return Forks(schedule.workers)


class Run[D, T]:
    def __init__(self, renderer: Renderer, schedule: Schedule, stages: Stages[D, T]) -> None:
        self._engine = renderer.engine
        self._picture = Box(0, 0, *renderer.scene.size)
        self._schedule = schedule
        self._stages = stages
        self._buffers = self._engine.new_buffers()
        if schedule.forks:
            for buffer in self._buffers.values():
                buffer.share()

    def _painted(self, task: _Task[D]) -> Field | None:
        """The step's field, unless it is part of a warm-up."""
        step = task.step
        # A flood has no buffers to wait for. Threads take turns all the same, or they would fight over the GIL.
        if self._schedule.forks and not self._buffers:
            task.turn.give(task.turn.take())  # which still keeps a copy from running further ahead than it has slots
            return None if step.to_go else self._engine.field(self._buffers, step.frame)
        stamped = self._engine.stamp(step, merge=self._schedule.merges)
        for buffer, extent in zip(self._buffers.values(), task.turn.take(), strict=True):
            buffer.extent = extent
        self._engine.paint(self._buffers, stamped)
        field = None if step.to_go else self._engine.field(self._buffers, step.frame)
        task.turn.give([buffer.extent for buffer in self._buffers.values()])
        return field

    def _drawn(self, task: _Task[D]) -> Done[tuple[D, D | None]]:
        last_drawn = task.last_drawn
        try:
            field = self._painted(task)
            if field is None:
                if last_drawn:
                    last_drawn.give(last_drawn.take())
                return Done(task.step, [], shows=False)
            drawn = self._stages.draw(field)
            before = None
            if last_drawn:
                last_drawn.give(drawn)
                before = last_drawn.take()
            return Done(task.step, [(drawn, before)], shows=bool(field.box & self._picture))
        except Exception:
            task.turn.drop()
            if last_drawn:
                last_drawn.drop()
            raise

    def _encoded(self, done: Done[tuple[D, D | None]]) -> Done[T]:
        return Done(done.step, [self._stages.encode(*pair) for pair in done.results], done.shows)

    def through(self, steps: Iterable[Step]) -> Generator[Done[T]]:
        """In order."""
        with closing(_workers(self._schedule)) as workers:
            workers.start()
            turns = workers.relay([buffer.extent for buffer in self._buffers.values()])
            last_drawn: Iterable[Baton[D | None] | None] = workers.relay(None) if self._stages.pairs else repeat(None)
            tasks = map(_Task[D], steps, turns, last_drawn, strict=False)  # the relays never end
            if self._schedule.only_encodes:
                yield from workers.map(self._encoded, map(self._drawn, tasks), self._schedule.ahead)
            else:
                yield from workers.map(lambda task: self._encoded(self._drawn(task)), tasks, self._schedule.ahead)
