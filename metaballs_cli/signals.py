"""The signals that ask a render to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# SIGBREAK is Windows' Ctrl-Break. Each system has only some of these.
STOP_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
STOP_SIGNALS = [getattr(signal, name) for name in STOP_NAMES if hasattr(signal, name)]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and SIGTERM until a short step that must not be cut in two is over."""
    if threading.current_thread() is not threading.main_thread():  # signals interrupt no other thread
        yield
        return
    caught: list[int] = []

    def hold_back(number: int, _frame: object) -> None:
        caught.append(number)

    handlers = {}
    for number in STOP_SIGNALS:
        if callable(signal.getsignal(number)):  # neither ignored nor left to the system
            handlers[number] = signal.signal(number, hold_back)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])
