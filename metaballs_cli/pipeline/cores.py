"""How many cores this process may use."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

MOST_DEFAULT_JOBS = 8
OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")


def _words_in(file: Path) -> list[str]:
    try:
        return os.fsdecode(file.read_bytes()).split()
    except OSError:
        return []


def _quota_words() -> Iterator[list[str]]:
    """The CPU quota and period of each Linux control group that holds this process, and of the groups above it."""
    for line in _words_in(OWN_CGROUPS):
        controllers, _, path = line.partition(":")[2].partition(":")
        own = PurePosixPath(path.lstrip("/"))
        for group in (own, *own.parents):
            if not controllers:  # version 2
                yield _words_in(CGROUP_ROOT / group / "cpu.max")
            elif "cpu" in controllers.split(","):
                folder = CGROUP_ROOT / "cpu" / group
                yield _words_in(folder / "cpu.cfs_quota_us") + _words_in(folder / "cpu.cfs_period_us")


def default_jobs() -> int:
    cores = os.process_cpu_count() or 1
    for words in _quota_words():
        if len(words) == 2 and words[0].isdigit():  # no quota reads "max" or "-1"
            quota, period = map(int, words)
            cores = min(cores, math.ceil(quota / period))
    return min(cores, MOST_DEFAULT_JOBS)
