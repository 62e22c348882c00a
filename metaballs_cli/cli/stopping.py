"""Turning Ctrl-C and SIGTERM into an orderly exit, wherever they land."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from metaballs_cli.signals import STOP_SIGNALS


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """The first signal unwinds the stack, so that temporary files and ffmpeg go. Later ones cannot cut that short."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        if not received:
            received.append(number)
            sys.exit(128 + number)

    def when_swallowed(details: Any) -> None:
        """Python drops an exception that is raised in a destructor or a callback, so the signal is sent again."""
        if received and details.exc_type is SystemExit:
            threading.Timer(0.01, signal.raise_signal, [received.pop()]).start()
        else:
            sys.__unraisablehook__(details)

    sys.unraisablehook = when_swallowed
    handled = [number for number in STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]  # as under nohup
    try:
        for number in handled:
            signal.signal(number, stop)
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_IGN)
        if received:  # an interrupted import may have turned the exit into an error of its own
            sys.exit(128 + received[0])
