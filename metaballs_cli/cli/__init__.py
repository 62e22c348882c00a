"""The commands. Only this package prints, exits, or imports click and tqdm."""

import gc
import os
import signal
import sys
from types import FrameType

from metaballs_cli.signals import STOP_SIGNALS


def _stop(number: int, _: FrameType | None) -> None:
    """Unwind, so that temporary files and ffmpeg go. A second signal must not cut that short."""
    for each in STOP_SIGNALS:
        signal.signal(each, lambda *_: None)
    sys.exit(128 + number)


def main() -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as nohup leaves it
            signal.signal(number, _stop)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we need
    gc.set_threshold(200_000)  # start-up makes many objects and no garbage
    from metaballs_cli.cli.commands import run

    try:
        run()
    finally:
        gc.freeze()  # spares the interpreter a search for garbage as it exits
