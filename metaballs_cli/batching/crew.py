"""Worker processes for a batch. Small renders are mostly Python, which threads cannot share.

They are started as plain programs. multiprocessing would fork a caller that may have threads, or run its script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Lock

from metaballs_cli.batching.tasks import Failure
from metaballs_cli.pipeline.pool import Pool
from metaballs_cli.signals import uninterrupted

type Worker = subprocess.Popen[bytes]

AHEAD_A_WORKER = 32  # rows that may finish behind a slow one before the other workers wait


def _tidily[Outcome](call: Callable[[], Outcome]) -> Outcome:
    """A finished render's parts refer to each other, so its buffers would wait for a collection that seldom comes."""
    try:
        return call()
    finally:
        gc.collect(generation=0)


class Crew:
    """Workers are started when they are first needed, and one that dies is replaced."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._workers: list[Worker] = []
        self._hiring = Lock()
        self._closed = False

    def _worker(self) -> Worker:
        with suppress(Empty):
            return self._idle.get_nowait()
        # -P keeps the current folder off its path, and the caller's own path finds the same packages.
        command = [sys.executable, "-P", "-m", "metaballs_cli.batching.worker"]
        found_in = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = os.environ | {"PYTHONPATH": found_in, "OPENBLAS_NUM_THREADS": "1"}
        with self._hiring:
            if self._closed:
                raise EOFError
            worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
            self._workers.append(worker)
        return worker

    def _call[Outcome](self, call: Callable[[], Outcome]) -> Outcome | Failure:
        scratch_prefix = None
        try:
            worker = self._worker()
            if not (worker.stdin and worker.stdout):
                raise EOFError
            worker.stdin.write(pickle.dumps(partial(_tidily, call)))
            worker.stdin.flush()
            scratch_prefix = pickle.load(worker.stdout)
            outcome: Outcome = pickle.load(worker.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            return Failure("its process ended suddenly, perhaps for lack of memory", scratch_prefix=scratch_prefix)
        self._idle.put(worker)
        return outcome

    def run[Label, Outcome](
        self, calls: Iterable[tuple[Label, Callable[[], Outcome]]], workers: int
    ) -> Generator[tuple[Label, Outcome | Failure]]:
        """Each call's outcome with its label, in order. One worker is this process."""
        if workers == 1:
            yield from ((label, _tidily(call)) for label, call in calls)
            return
        with closing(Pool(workers)) as pool:
            pool.start()
            try:
                yield from pool.map(lambda each: (each[0], self._call(each[1])), calls, AHEAD_A_WORKER * workers)
            except BaseException:
                self.close()  # the pool's threads are waiting for them
                raise

    def close(self) -> None:
        """A worker that is told to stop removes what it had begun to write."""
        with uninterrupted(), self._hiring:
            self._closed = True
            for worker in self._workers:
                worker.terminate()
            for worker in self._workers:
                worker.wait()

    def release(self) -> None:
        """After `close`, and once no thread is reading from them."""
        for worker in self._workers:
            for pipe in (worker.stdin, worker.stdout):
                with suppress(OSError):
                    if pipe:
                        pipe.close()
