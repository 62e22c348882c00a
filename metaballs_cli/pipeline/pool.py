"""A bounded pool of threads that keeps order.

It is built on `SimpleQueue`, whose waits a Ctrl-C can interrupt at any point. The locks of `concurrent.futures` can be
left held by one: about one interruption in a hundred then hangs its shutdown.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any

from metaballs_cli.pipeline.relay import Baton, between_threads


class _Task[T, R]:
    """Some work for a thread, and its outcome for one reader."""

    def __init__(self, work: Callable[[T], R], item: T) -> None:
        self._work = work
        self._items = [item]
        self._outcome: SimpleQueue[tuple[R] | BaseException] = SimpleQueue()

    def run(self) -> None:
        try:
            self._outcome.put((self._work(self._items.pop()),))  # popped, so that a finished task holds no input
        except Exception as error:
            self._outcome.put(error)

    def result(self) -> R:
        outcome = self._outcome.get()
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome[0]


class Pool:
    """Tasks start in the order that they were given."""

    def __init__(self, threads: int) -> None:
        self._waiting: SimpleQueue[_Task[Any, Any] | None] = SimpleQueue()
        self._threads = [Thread(target=self._serve, daemon=True) for _ in range(threads)]
        self._closing = False
        self._taking = Lock()  # only the pool's own threads hold it, and no Ctrl-C reaches them

    def _next_task(self) -> _Task[Any, Any] | None:
        """Once one task is dropped, so are all that follow. A task can therefore wait for an earlier one."""
        with self._taking:
            task = self._waiting.get()
            return None if self._closing else task

    def _serve(self) -> None:
        while task := self._next_task():
            task.run()
            del task  # or its result would be held through the wait for the next

    def start(self) -> None:
        for thread in self._threads:
            try:
                thread.start()
            except RuntimeError as error:
                raise MemoryError from error

    def relay[T](self, first: T) -> Iterator[Baton[T]]:
        """A baton for each item of a `map`. The first takes `first`."""
        return between_threads(first)

    def close(self) -> None:
        """Waits for the tasks that are running, and drops the rest."""
        self._closing = True
        for _ in self._threads:
            self._waiting.put(None)
        for thread in self._threads:
            if thread.is_alive() and not sys.is_finalizing():  # by then a daemon thread can no longer end
                thread.join()

    def map[T, R](self, work: Callable[[T], R], items: Iterable[T], ahead: int) -> Iterator[R]:
        """`work` of each item, in order. At most `ahead` are waiting, running or unread; with 0, it is done here."""
        if not ahead:
            yield from map(work, items)
            return
        unread: deque[_Task[T, R]] = deque()
        for task in map(partial(_Task, work), items):
            self._waiting.put(task)
            unread.append(task)
            if len(unread) >= ahead:
                yield unread.popleft().result()
        while unread:
            yield unread.popleft().result()
