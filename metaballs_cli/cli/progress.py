"""The progress bar."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from metaballs_cli.clip import Progress


@contextmanager
def progress_bar(quiet: bool) -> Iterator["Progress | None"]:
    """A bar on a terminal only. tqdm is imported late, as that takes a tenth as long as a small render."""
    if quiet or not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())  # its default lock would import multiprocessing
    with tqdm(unit="frame", leave=False, disable=None) as bar:

        def advance(done: int, total: int) -> None:
            if done == 1:
                bar.reset(total)
            bar.update()

        yield advance
