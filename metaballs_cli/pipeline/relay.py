"""Handing a value from each task to the next, while they run side by side."""

from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import NamedTuple


class Baton[T](NamedTuple):
    """One task's place in a relay."""

    take: Callable[[], T]  # waits for the task before
    give: Callable[[T], None]
    drop: Callable[[], None]  # for a task that has failed, so that the next does not wait in vain


class Dropped(Exception):
    """The task before has failed. Its own error comes first, so no one sees this one."""


class _Handover[T]:
    def __init__(self) -> None:
        self._given: SimpleQueue[tuple[T] | None] = SimpleQueue()

    def give(self, value: T) -> None:
        self._given.put((value,))

    def drop(self) -> None:
        self._given.put(None)

    def take(self) -> T:
        given = self._given.get()
        if given is None:
            raise Dropped
        return given[0]


def between_threads[T](first: T) -> Iterator[Baton[T]]:
    """A baton for each task, which must start in this order. The first takes `first`."""
    before: _Handover[T] = _Handover()
    before.give(first)
    while True:
        after: _Handover[T] = _Handover()
        yield Baton(before.take, after.give, after.drop)
        before = after
