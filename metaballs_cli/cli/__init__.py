"""The commands. Only this package prints, exits, or imports click and tqdm."""

import gc
import os

from metaballs_cli.stopping import exiting_on_signals

OBJECTS_BETWEEN_COLLECTIONS = 200_000  # start-up makes many objects and no garbage


def main() -> None:
    with exiting_on_signals():
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we need
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        from metaballs_cli.cli.commands import run

        try:
            run()
        finally:
            gc.freeze()  # spares the interpreter a search for garbage as it exits
