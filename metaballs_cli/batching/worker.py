"""A worker process: it reads a pickled call from stdin, writes its result to stdout, and so on until stdin ends.

Before each call it says how its hidden folders are named, so that they can be removed if it is killed.
"""

import os
import pickle
import sys

from metaballs_cli.export.outlet import SCRATCH_PREFIX
from metaballs_cli.process import tuned
from metaballs_cli.stopping import exiting_on_signals


def serve() -> None:
    with (
        exiting_on_signals(),
        tuned(),
        open(sys.stdin.fileno(), "rb", closefd=False) as calls,
        open(os.dup(sys.stdout.fileno()), "wb") as results,
    ):
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing else can write among the results
        while calls.peek(1):
            call = pickle.load(calls)
            pickle.dump(SCRATCH_PREFIX, results)
            results.flush()
            pickle.dump(call(), results)
            results.flush()


if __name__ == "__main__":
    serve()
