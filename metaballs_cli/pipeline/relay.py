"""Handing a value from each task to the next, while they run on different threads."""

from collections.abc import Iterator
from queue import SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")


class Dropped(Exception):
    """The task before ended with nothing to hand on. Its own error comes first, so no one sees this one."""


class Baton(Generic[T]):
    """One task's place in a relay. The task must close it, so that the next never waits in vain."""

    def __init__(self, before: SimpleQueue[tuple[T] | None], after: SimpleQueue[tuple[T] | None]) -> None:
        self._before = before
        self._after = after

    def take(self) -> T:
        """Waits for the task before."""
        handed = self._before.get()
        if handed is None:
            raise Dropped
        return handed[0]

    def give(self, value: T) -> None:
        self._after.put((value,))

    def close(self) -> None:
        self._after.put(None)


def relay(first: T) -> Iterator[Baton[T]]:
    """A baton for each task, which must start in this order. The first task takes `first`."""
    before: SimpleQueue[tuple[T] | None] = SimpleQueue()
    before.put((first,))
    while True:
        after: SimpleQueue[tuple[T] | None] = SimpleQueue()
        yield Baton(before, after)
        before = after
