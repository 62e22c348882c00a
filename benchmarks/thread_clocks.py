"""Run a metaballs command, and print the CPU seconds of each thread and of the whole process as JSON.

Usage: python benchmarks/thread_clocks.py render out.gif
"""

import atexit
import json
import threading
import time

from metaballs_cli.cli import main

seconds_of: dict[threading.Thread, float] = {}
plain_start = threading.Thread.start


def start_with_clock(thread: threading.Thread) -> None:
    """A thread's clock ends with it, so each thread reads its own as its last act."""
    plain_run = thread.run

    def run_and_read_clock() -> None:
        try:
            plain_run()
        finally:
            seconds_of[thread] = time.thread_time()

    thread.run = run_and_read_clock  # type: ignore[method-assign]
    plain_start(thread)


def report() -> None:
    seconds_of[threading.main_thread()] = time.thread_time()
    for thread in threading.enumerate():
        if thread not in seconds_of and thread.ident is not None:  # a daemon, which outlives the command
            seconds_of[thread] = time.clock_gettime(time.pthread_getcpuclockid(thread.ident))
    print(json.dumps({"threads": list(seconds_of.values()), "process": time.process_time()}))


if __name__ == "__main__":
    threading.Thread.start = start_with_clock  # type: ignore[method-assign, assignment]
    atexit.register(report)
    main()
