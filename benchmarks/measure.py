"""Timing whole processes, and printing tables."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
BENCH = HERE / "scenes" / "bench.toml"
REPEATS = int(os.environ.get("REPEATS", 3))
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # the bytes in one unit of ru_maxrss
# A child's peak memory starts from its parent's, so a small process starts the one that is measured.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak memory of the largest process
    bytes: int


def metaballs(line: str) -> list[str]:
    return [sys.executable, "-m", "metaballs_cli", *shlex.split(line)]


def on_one_core(command: Sequence[str]) -> list[str]:
    """Linux only."""
    return ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *command]


def one_on_each_core(command_for: Callable[[int, int], Sequence[str]]) -> list[str]:
    """Starts them all at once. `command_for` is given a core's number from 1, and how many there are. Linux only."""
    cores = sorted(os.sched_getaffinity(0))
    starts = []
    for number, core in enumerate(cores, 1):
        pinned = ["taskset", "--cpu-list", str(core), *command_for(number, len(cores))]
        starts.append(f'{shlex.join(pinned)} & started="$started $!"')
    return ["sh", "-c", "; ".join([*starts, "for one in $started; do wait $one || exit; done"])]


def run_or_exit(command: Sequence[str], stdout: int = subprocess.DEVNULL) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
    return done


def bytes_in(output: Path) -> int:
    files = list(output.iterdir()) if output.is_dir() else [output]
    return sum(file.stat().st_size for file in files if file.exists())


def once(command: Sequence[str], output: Path) -> Cost:
    """`output` is the file or folder that the command writes."""
    if not output.suffix:
        shutil.rmtree(output, ignore_errors=True)
        output.mkdir()
    done = run_or_exit([sys.executable, "-S", "-c", LAUNCHER, *command])
    seconds, peak = done.stderr.split()[-2:]
    return Cost(seconds=float(seconds), megabytes=int(peak) * PEAK_UNIT / 1e6, bytes=bytes_in(output))


def side_by_side(*runs: tuple[Sequence[str], Path], repeats: int = REPEATS) -> list[Cost]:
    """The best run of each command. They take turns, so that a busy spell hits all alike."""
    rounds = [[once(*run) for run in runs] for _ in range(repeats)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def seconds_to_exhaust(items: Iterable[object]) -> float:
    started = time.perf_counter()
    for _ in items:
        pass
    return time.perf_counter() - started


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns), flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
