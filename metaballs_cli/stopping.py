"""Turning Ctrl-C and SIGTERM into an orderly exit, wherever they land."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from metaballs_cli.signals import STOP_SIGNALS

SIGNALLED = 128  # shells report a signal as this status plus its number
RESEND_DELAY = 0.01  # seconds, for the destructor to finish


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """The first signal unwinds the stack, so that temporary files and ffmpeg go. Later ones cannot cut that short."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        if not received:
            received.append(number)
            sys.exit(SIGNALLED + number)

    def when_swallowed(details: sys.UnraisableHookArgs) -> None:
        """Python drops an exception that is raised in a destructor or a callback, so the signal is sent again."""
        if received and details.exc_type is SystemExit:
            threading.Timer(RESEND_DELAY, signal.raise_signal, [received.pop()]).start()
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
            sys.exit(SIGNALLED + received[0])
