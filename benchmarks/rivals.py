"""The whole command against what someone would write instead."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

import baselines
import numpy as np
import reference
from fidelity import psnr
from measure import BENCH, HERE, metaballs, row, side_by_side, table

from metaballs_cli import frames, load_scene

HARD = "--edges hard --depth 8"
OTHER_COMMANDS = [
    "render --frames 300 out.gif",
    f"render --scene {BENCH} --frames 300 out.gif",
    f"render --scene {BENCH} --frames 3000 out.gif",
    "render --frames 1000000 --range 900:910 out.gif",
    "render --frames 1000000 --range 900000:900010 out.gif",
    "render --frames 1000000 --range 900299:900309 out.gif",
    "render --size 1080p --radius 0.05..0.4 out.gif",
    "render --size 1080p --radius 0.05..0.4 --frames 1500 out.gif",
    "render out.png",
    "sheet out.png",
    "sheet --seeds 1-24 out.png",
]


def fresh_scene(seed: int, folder: Path) -> Path:
    """A 1080p scene that nothing was tuned to."""
    chance = random.Random(seed)
    lines = BENCH.read_text().partition("[[ball]]")[0].splitlines()
    for _ in range(chance.randint(5, 14)):
        lines += ["[[ball]]", f'brush = "{chance.choice(["cone", "cosine"])}"', 'path.kind = "sines"']
        lines += [f"radius = {chance.uniform(0.12, 0.32):.2f}", f"strength = {chance.randint(70, 120)}"]
        lines.append(f"path.center = [{chance.uniform(0.3, 0.7):.2f}, {chance.uniform(0.4, 0.6):.2f}]")
        for axis in "xy":
            wave = f"amplitude = {chance.uniform(0.1, 0.35):.2f}, cycles = {chance.randint(1, 3)}"
            lines.append(f"path.{axis} = [{{ {wave}, phase = {chance.random():.2f} }}]")
    file = folder / f"fresh-{seed}.toml"
    file.write_text("\n".join(lines))
    return file


def video_note(scene: Path, ours: Path, theirs: Path) -> str:
    """How close each video is to its own source frames."""
    plain = reference.load(scene)
    colors = reference.palette(plain)[np.searchsorted(plain["threshold"], np.arange(256), side="right")]
    their_psnr = psnr(theirs, (colors.take(buffer, axis=0) for buffer in baselines.buffers(plain)))
    our_psnr = psnr(ours, frames(load_scene(scene, edges="hard", depth=8)))
    return f"PSNR {our_psnr:.1f} dB against {their_psnr:.1f}"


def gif_note(ours: Path) -> str:
    if not shutil.which("gifsicle"):
        return ""
    squeezed = subprocess.run(["gifsicle", "-O3", "--no-conserve-memory", ours], capture_output=True, check=True)
    return f"{ours.stat().st_size / len(squeezed.stdout):.3f}x the bytes of `gifsicle -O3`"


def output_name(output: Path) -> str:
    return str(output if output.suffix else output / "%04d.png")


def compare(job: str, scene: Path, folder: Path, *, rival: str, suffix: str, flags: str = "") -> None:
    """Print one row. An empty suffix means a PNG sequence."""
    ours = folder / f"ours{suffix}"
    theirs = folder / f"theirs{suffix}"
    our_cost, their_cost = side_by_side(
        (metaballs(f"render --scene {scene} {flags} {output_name(ours)}"), ours),
        ([sys.executable, str(HERE / "baselines.py"), rival, str(scene), output_name(theirs)], theirs),
    )
    note = ""
    if suffix == ".mp4":
        note = video_note(scene, ours, theirs)
    elif suffix == ".gif":
        note = gif_note(ours)
    row(
        job,
        f"{our_cost.seconds:.2f} s",
        f"`{rival}` {their_cost.seconds:.2f} s",
        f"**{their_cost.seconds / our_cost.seconds:.1f}x**",
        f"{our_cost.bytes / their_cost.bytes:.2f}x",
        f"{our_cost.megabytes:.0f} MB",
        note,
    )


def against_baselines(scene: Path, folder: Path) -> None:
    table(f"Against the baselines: {scene.name}", "Job", "Ours", "Rival", "Speed", "Bytes", "Memory", "Also")
    compare("1080p GIF, hard", scene, folder, rival="tuned", suffix=".gif", flags=HARD)
    compare("1080p PNG sequence, hard", scene, folder, rival="tuned", suffix="", flags=HARD)
    compare("1080p MP4, hard", scene, folder, rival="script", suffix=".mp4", flags=HARD)
    compare("1080p GIF, smooth", scene, folder, rival="tuned", suffix=".gif")
    small = folder / "small.toml"
    small.write_text(scene.read_text().replace("1920x1080", "640x360"))
    compare("640x360 GIF, smooth", small, folder, rival="script", suffix=".gif")


def other_commands(folder: Path) -> None:
    table("Other whole commands", "Command", "Time", "Memory")
    for line in OTHER_COMMANDS:
        start, _, name = line.rpartition(" ")
        output = folder / name
        (cost,) = side_by_side((metaballs(f"{start} {output}"), output))
        label = line.replace(str(BENCH), BENCH.name)
        row(f"`{label}`", f"{cost.seconds:.2f} s", f"{cost.megabytes:.0f} MB")


def run(folder: Path) -> None:
    against_baselines(BENCH, folder)
    against_baselines(fresh_scene(random.randrange(10_000), folder), folder)
    other_commands(folder)
