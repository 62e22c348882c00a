"""The progress bar."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, NoReturn

lazy from tqdm import tqdm

if TYPE_CHECKING:
    from metaballs_cli.pipeline.clip import Progress

LONG_WAIT = 10  # steps; a shorter wait between two frames is not worth a word


class Bar:
    """Counts the buffer's steps until the first frame is done, so that a warm-up has an estimate too; then frames."""

    def __init__(self, bar: tqdm[NoReturn]) -> None:
        self._bar = bar
        self._drawing = False
        self._finished = False  # --max-size goes through the frames several times

    def stepped(self, steps_left: int, frames: int) -> None:
        bar = self._bar
        if self._drawing:
            description = f"warming up, {steps_left} to go" if steps_left > LONG_WAIT else ""
            bar.set_description(description, refresh=False)
            bar.update(0)  # redraws it, if that is due
            return
        bar.set_description("warming up", refresh=False)
        if self._finished:
            self._finished = False
            bar.reset()
        bar.total = bar.n + steps_left + frames
        bar.update()

    def __call__(self, done: int, total: int) -> None:
        if done == 1:
            self._bar.set_description("", refresh=False)
            self._bar.reset(total)
        self._bar.update()
        self._finished = done == total
        self._drawing = not self._finished


class RowBar:
    """Counts a batch's rows as they are checked, and then as they are drawn."""

    def __init__(self, bar: tqdm[NoReturn]) -> None:
        self._bar = bar

    def __call__(self, checked: int, done: int, total: int) -> None:
        count = done or checked
        if count == 1:
            self._bar.set_description("" if done else "checking", refresh=False)
            self._bar.reset(total)
        self._bar.update()

    def aside(self) -> AbstractContextManager[None]:
        """Takes the bar off the screen while lines are printed."""
        return self._bar.external_write_mode(sys.stderr)


@contextmanager
def terminal_bar(quiet: bool, unit: str) -> Iterator[tqdm[NoReturn] | None]:
    """A bar on a terminal only. tqdm is imported late, as that takes a tenth as long as a small render."""
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    if quiet or not on_terminal:
        yield None
        return
    tqdm.monitor_interval = 0  # no thread of its own
    tqdm.set_lock(threading.RLock())  # its default lock would import multiprocessing
    # miniters=0 redraws by the clock alone, as steps and frames come at very different rates.
    with tqdm(unit=unit, leave=False, disable=None, miniters=0) as bar:
        yield bar


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Progress | None]:
    with terminal_bar(quiet, unit="frame") as bar:
        yield None if bar is None else Bar(bar)
