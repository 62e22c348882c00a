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
    caught: list[int] = []
    in_main = threading.current_thread() is threading.main_thread()
    handled = [number for number in STOP_SIGNALS if in_main and callable(signal.getsignal(number))]
    handlers = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in handled}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])
