"""A worker process: it reads a pickled call from stdin, writes its result to stdout, and so on until stdin ends."""

import os
import pickle
import sys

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
            pickle.dump(call(), results)
            results.flush()


if __name__ == "__main__":
    serve()
