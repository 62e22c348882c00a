"""Copies of this process, in place of a pool's threads, which lose much of their time in passing the GIL.

Copies share only memory that was made to be shared, so a task's only effect is its result.
"""

import os
import pickle
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, cycle, islice
from typing import IO, Any, NoReturn

from metaballs_cli import process
from metaballs_cli.arrays import shared_memory
from metaballs_cli.errors import RenderError
from metaballs_cli.pipeline.relay import Baton
from metaballs_cli.pipeline.schedule import LARGEST_FORKED_FRAME
from metaballs_cli.signals import STOP_SIGNALS, uninterrupted

LENGTH_BYTES = 8
SLOTS = 2  # a copy may give a second value before its first is taken, but never a third
SLOT_BYTES = 5 * LARGEST_FORKED_FRAME  # four channels, and room to spare
NO_MORE = ()  # what a copy sends after its last result


class _Mailbox:
    """Values from one copy to the next. They wait in memory, and only their lengths go down a pipe."""

    def __init__(self) -> None:
        self._reading_end, self._writing_end = os.pipe()
        self._slots = [shared_memory(SLOT_BYTES) for _ in range(SLOTS)]
        self._next_slots = cycle(self._slots)  # the giver and the taker each have their own copy of this

    def put(self, value: object) -> None:
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        next(self._next_slots)[: len(data)] = data
        os.write(self._writing_end, len(data).to_bytes(LENGTH_BYTES))

    def get(self) -> Any:
        length = int.from_bytes(os.read(self._reading_end, LENGTH_BYTES))
        return pickle.loads(next(self._next_slots)[:length])

    def close(self) -> None:
        os.close(self._reading_end)
        os.close(self._writing_end)


def _batons[T](mailboxes: list[_Mailbox], first: T) -> Iterator[Baton[T]]:
    """Nothing needs dropping: a copy that fails ends them all."""
    takes = chain([lambda: first], (mailbox.get for mailbox in cycle(mailboxes)))
    for take, mailbox in zip(takes, cycle(mailboxes)):
        yield Baton(take, mailbox.put, drop=lambda: None)


def _serve[T, R](work: Callable[[T], R], items: Iterable[T], results: IO[bytes]) -> None:
    def send(outcome: tuple[R] | tuple[()] | Exception) -> None:
        results.write(pickle.dumps(outcome, pickle.HIGHEST_PROTOCOL))
        results.flush()

    try:
        for item in items:
            send((work(item),))
    except Exception as error:
        error.add_note(traceback.format_exc())  # which pickling would lose
        send(error)
    else:
        send(NO_MORE)


def _be_a_copy(parent: int, serve: Callable[[], None]) -> NoReturn:
    """It leaves at once, since the files and the clean-ups that it has inherited are the parent's."""
    try:
        for number in STOP_SIGNALS:  # the parent hears of them too, and stops the copies
            signal.signal(number, signal.SIG_IGN)
        process.end_with(parent)
        serve()
    finally:
        os._exit(0)


class Forks:
    """Like a `Pool`, for one `map` whose results can be pickled. The copies take the items in turn."""

    def __init__(self, copies: int) -> None:
        self._copies = copies
        self._mailboxes: list[_Mailbox] = []
        self._results: list[IO[bytes]] = []
        self._children: list[int] = []

    def start(self) -> None:
        """The copies are made by `map`, once there is work for them to inherit."""

    def relay[T](self, first: T) -> Iterator[Baton[T]]:
        """A baton for each item of the `map`. The first takes `first`."""
        mailboxes = [_Mailbox() for _ in range(self._copies)]
        self._mailboxes += mailboxes
        return _batons(mailboxes, first)

    def _fork[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> None:
        parent = os.getpid()
        reading_end, writing_end = os.pipe()
        self._results.append(open(reading_end, "rb"))  # noqa: SIM115
        with open(writing_end, "wb") as results, uninterrupted():
            process.widen(results)
            try:
                child = os.fork()
            except OSError as error:
                raise MemoryError from error
            if not child:
                _be_a_copy(parent, lambda: _serve(work, items, results))
            self._children.append(child)

    def map[T, R](self, work: Callable[[T], R], items: Iterable[T], ahead: int) -> Iterator[R]:
        """`work` of each item, in order. Whatever `ahead` is, a copy works as far ahead as its pipe has room for."""
        for index in range(self._copies):
            self._fork(work, islice(items, index, None, self._copies))
        for results in cycle(self._results):
            try:
                outcome = pickle.load(results)
            except EOFError, pickle.UnpicklingError:
                raise RenderError("a process that drew frames ended suddenly, perhaps for lack of memory") from None
            if isinstance(outcome, Exception):
                raise outcome
            if not outcome:
                return
            yield outcome[0]

    def close(self) -> None:
        with uninterrupted():
            for child in self._children:
                os.kill(child, signal.SIGKILL)
            for child in self._children:
                os.waitpid(child, 0)
            for results in self._results:
                results.close()
            for mailbox in self._mailboxes:
                mailbox.close()
