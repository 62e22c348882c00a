"""How far a render could spread over more cores than this machine has.

No number of cores shortens the busiest thread's work, nor the work that holds the GIL, which counts as one thread's.
The larger of those two shares therefore limits the speed-up.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from measure import BENCH, HERE, REPEATS, metaballs, row, run_or_exit, table

JOBS = 8
SAMPLES_A_SECOND = 250  # py-spy falls behind at much more
CASES = {
    "bench.toml, fixed radii": f"--scene {shlex.quote(str(BENCH))}",
    "`--radius 0.1..0.3`": "--size 1080p --radius 0.1..0.3",
    "`--balls 2000`": "--size 1080p --balls 2000",
}


def busiest_share(flags: str, output: Path) -> float:
    """The busiest thread's share of the process's CPU time, start-up included."""
    arguments = ["render", *shlex.split(flags), "--jobs", str(JOBS), str(output)]
    done = run_or_exit([sys.executable, str(HERE / "thread_clocks.py"), *arguments], stdout=subprocess.PIPE)
    seconds = json.loads(done.stdout)
    return max(seconds["threads"]) / seconds["process"]


def count_samples(command: list[str], folder: Path, *options: str) -> int:
    """How often py-spy finds the command at work."""
    profile = folder / "profile.txt"
    profile.unlink(missing_ok=True)
    py_spy = Path(sys.executable).with_name("py-spy")
    if not py_spy.exists():
        sys.exit("the cores benchmark needs py-spy, from the bench extra")
    recording = ["record", "--format", "raw", "--rate", str(SAMPLES_A_SECOND), "--output", str(profile), *options]
    # py-spy can end with an error when the command exits in the middle of a sample, so its file is what counts.
    done = subprocess.run([py_spy, *recording, "--", *command], capture_output=True, text=True)
    if not profile.exists():
        sys.exit(f"py-spy failed:\n{done.stderr}")
    return sum(int(stack.split()[-1]) for stack in profile.read_text().splitlines())


def gil_share(flags: str, output: Path) -> float:
    """Sampled with one job: with more threads than cores, a holder that only waits for a core would count too."""
    command = metaballs(f"render {flags} --jobs 1 {shlex.quote(str(output))}")
    holding = 0
    working = 0
    for _ in range(REPEATS):
        holding += count_samples(command, output.parent, "--gil")
        working += count_samples(command, output.parent)
    return holding / working


def run(folder: Path) -> None:
    table(f"Cores: a 1080p GIF with `--jobs {JOBS}`", "Scene", "Busiest thread", "Holding the GIL", "Speed-up at most")
    output = folder / "out.gif"
    for name, flags in CASES.items():
        busiest = sum(busiest_share(flags, output) for _ in range(REPEATS)) / REPEATS
        gil = gil_share(flags, output)
        row(name, f"{busiest:.0%}", f"{gil:.0%}", f"{1 / max(busiest, gil):.1f}x")
