"""The whole command against what someone would write instead."""

import math
import random
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import baselines
import imageio_ffmpeg
import numpy as np
import reference
from measure import BENCH, HERE, metaballs, row, side_by_side, table

from metaballs_cli import frames, load_scene

HARD = "--edges hard --depth 8"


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
    (file := folder / f"fresh-{seed}.toml").write_text("\n".join(lines))
    return file


def psnr(video: Path, sources: Iterable[np.ndarray]) -> float:
    decoded = imageio_ffmpeg.read_frames(str(video))
    next(decoded)
    pairs = enumerate(zip(decoded, sources, strict=True))
    errors = [
        np.square(np.frombuffer(a, np.uint8) - b.ravel().astype(np.float32)).mean() for n, (a, b) in pairs if n % 5 == 0
    ]
    return 10 * math.log10(255**2 / np.mean(errors))


def compare(job: str, scene: Path, rival: str, flags: str, suffix: str, folder: Path) -> None:
    ours, theirs = folder / f"ours{suffix}", folder / f"theirs{suffix}"
    our_name, their_name = (f"{out}" if suffix else f"{out}/%04d.png" for out in (ours, theirs))
    mine, other = side_by_side(
        (metaballs(f"render --scene {scene} {flags} {our_name}"), ours),
        ([sys.executable, str(HERE / "baselines.py"), rival, str(scene), their_name], theirs),
    )
    note = ""
    if suffix == ".mp4":
        plain = reference.load(scene)
        colors = reference.palette(plain)[np.searchsorted(plain["threshold"], np.arange(256), side="right")]
        their_psnr = psnr(theirs, (colors.take(buffer, axis=0) for buffer in baselines.buffers(plain)))
        note = f"PSNR {psnr(ours, frames(load_scene(scene, edges='hard', depth=8))):.1f} dB against {their_psnr:.1f}"
    elif suffix == ".gif" and shutil.which("gifsicle"):
        squeezed = subprocess.run(["gifsicle", "-O3", "--no-conserve-memory", ours], capture_output=True, check=True)
        note = f"{mine.bytes / len(squeezed.stdout):.3f}x the bytes of `gifsicle -O3`"
    speed, size = f"**{other.seconds / mine.seconds:.1f}x**", f"{mine.bytes / other.bytes:.2f}x"
    row(job, f"{mine.seconds:.2f} s", f"`{rival}` {other.seconds:.2f} s", speed, size, f"{mine.megabytes:.0f} MB", note)


def run(folder: Path) -> None:
    for scene in (BENCH, fresh_scene(random.randrange(10_000), folder)):
        table(f"Against the baselines: {scene.name}", "Job", "Ours", "Rival", "Speed", "Bytes", "Memory", "Also")
        compare("1080p GIF, hard", scene, "tuned", HARD, ".gif", folder)
        compare("1080p PNG sequence, hard", scene, "tuned", HARD, "", folder)
        compare("1080p MP4, hard", scene, "script", HARD, ".mp4", folder)
        compare("1080p GIF, smooth", scene, "tuned", "", ".gif", folder)
        (small := folder / "small.toml").write_text(scene.read_text().replace("1920x1080", "640x360"))
        compare("640x360 GIF, smooth", small, "script", "", ".gif", folder)
    table("Other whole commands", "Command", "Time", "Memory")
    for line in (
        "render --frames 300 {}.gif",
        *(f"render --scene {BENCH} --frames {count} {{}}.gif" for count in (300, 3000)),
        *(f"render --frames 1000000 --range {start}:{start + 10} {{}}.gif" for start in (900, 900_000, 900_299)),
        "render --size 1080p --radius 0.05..0.4 {}.gif",
        "render --size 1080p --radius 0.05..0.4 --frames 1500 {}.gif",
        "render {}.png",
        "sheet {}.png",
        "sheet --seeds 1-24 {}.png",
    ):
        output = folder / f"out{Path(line).suffix}"
        cost = side_by_side((metaballs(line.format(folder / "out")), output))[0]
        row(
            f"`{line.format('out').replace(str(BENCH), BENCH.name)}`",
            f"{cost.seconds:.2f} s",
            f"{cost.megabytes:.0f} MB",
        )
