"""A bounded pool of threads that keeps order.

It is built on `SimpleQueue`, whose waits a Ctrl-C can interrupt at any point. The locks of `concurrent.futures` can be
left held by one, and cost more for each of a clip's many small tasks.
"""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path, PurePosixPath
from queue import SimpleQueue
from threading import Thread
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_DEFAULT_JOBS = 8
OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _words_in(file: Path) -> list[str]:
    try:
        return os.fsdecode(file.read_bytes()).split()
    except OSError:
        return []


def _quota_words() -> Iterator[list[str]]:
    """The CPU quota and period of each Linux control group that holds this process, and of the groups above it."""
    for line in _words_in(OWN_CGROUPS):
        controllers, _, path = line.partition(":")[2].partition(":")
        own = PurePosixPath(path.lstrip("/"))
        for group in (own, *own.parents):
            if not controllers:  # version 2
                yield _words_in(CGROUP_ROOT / group / "cpu.max")
            elif "cpu" in controllers.split(","):
                folder = CGROUP_ROOT / "cpu" / group
                yield _words_in(folder / "cpu.cfs_quota_us") + _words_in(folder / "cpu.cfs_period_us")


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for words in _quota_words():
        if len(words) == 2 and words[0].isdigit():  # no quota reads "max" or "-1"
            quota, period = map(int, words)
            cores = min(cores, math.ceil(quota / period))
    return min(cores, MOST_DEFAULT_JOBS)


class Promise(Generic[T]):
    """The outcome of some work, for one reader."""

    def __init__(self) -> None:
        self._outcome: SimpleQueue[tuple[T] | BaseException] = SimpleQueue()

    def keep(self, work: Callable[[], T]) -> tuple[T] | BaseException:
        outcome: tuple[T] | BaseException
        try:
            outcome = (work(),)
        except Exception as error:
            outcome = error
        self._outcome.put(outcome)
        return outcome

    def result(self) -> T:
        return unwrap(self._outcome.get())


def unwrap(outcome: tuple[T] | BaseException) -> T:
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome[0]


def in_order(tasks: Iterable[Callable[[], T]], jobs: int, ahead: int) -> Generator[T]:
    """Each task's result. Tasks start in order, and at most `ahead` are waiting, running or unread."""
    if jobs == 1:
        yield from (task() for task in tasks)
        return
    waiting: SimpleQueue[tuple[Callable[[], T], Promise[T]] | None] = SimpleQueue()
    unread: deque[Promise[T]] = deque()

    def work() -> None:
        while job := waiting.get():
            job[1].keep(job[0])

    threads = [Thread(target=work, daemon=True) for _ in range(jobs)]
    try:
        for thread in threads:
            try:
                thread.start()
            except RuntimeError as error:
                raise MemoryError from error
        for task in tasks:
            unread.append(Promise())
            waiting.put((task, unread[-1]))
            if len(unread) >= ahead:
                yield unread.popleft().result()
        while unread:
            yield unread.popleft().result()
    finally:
        for _ in threads:
            waiting.put(None)
        for thread in threads:
            if thread.is_alive() and not sys.is_finalizing():  # by then a daemon thread can no longer end
                thread.join()
