"""Each format's bytes and closeness to the source, with gifski beside GIF where it is installed."""

import math
import shutil
from pathlib import Path

import numpy as np
from fidelity import psnr
from measure import Cost, metaballs, once, row, table

from metaballs_cli import Scene, frames, load_scene, render
from metaballs_cli.export.formats import FORMATS

SIZE = "640x360"
FRAMES = 300
PRESETS = (None, "neon", "candy", "mercury", "jelly", "lava", "glass", "mesh")
RASTER_FORMATS = ("gif", "webp", "avif", "mp4", "webm")
VECTOR_FORMATS = ("animated-svg", "lottie", "dotlottie")


def cell(cost: Cost, decibels: float | None = None) -> str:
    parts = [f"{cost.bytes / 1e3:,.0f} KB", f"{cost.seconds:.1f} s"]
    if decibels is not None:
        parts.insert(1, "exact" if math.isinf(decibels) else f"{decibels:.1f} dB")
    return ", ".join(parts)


def ours(preset: str | None, format: str, folder: Path) -> tuple[Cost, Path]:
    output = folder / f"ours{FORMATS[format].suffix}"
    start = f"--preset {preset}" if preset else ""
    return once(metaballs(f"render {start} --size {SIZE} --frames {FRAMES} --format {format} {output}"), output), output


def gifski(scene: Scene, sources: list[np.ndarray], folder: Path) -> str:
    """With its default quality, from finished PNGs, so its time leaves out the drawing."""
    if not shutil.which("gifski"):
        return "not installed"
    render(scene, folder / "frames/%04d.png")
    pictures = sorted(map(str, (folder / "frames").iterdir()))
    output = folder / "gifski.gif"
    cost = once(["gifski", "--quiet", "--fps", str(scene.fps), "--output", str(output), *pictures], output)
    return cell(cost, psnr(output, sources, gif_fps=scene.fps))


def run(folder: Path) -> None:
    table(f"Bytes, PSNR and time: {SIZE}, {FRAMES} frames", "Scene", "gifski", *RASTER_FORMATS)
    for preset in PRESETS:
        scene = load_scene(preset=preset, size=SIZE, frames=FRAMES)
        sources = list(frames(scene))
        cells = [gifski(scene, sources, folder)]
        for format in RASTER_FORMATS:
            cost, output = ours(preset, format, folder)
            cells.append(cell(cost, psnr(output, sources)))
        row(preset or "default", *cells)
    table("The default scene as curves", *VECTOR_FORMATS)
    row(*(cell(ours(None, format, folder)[0]) for format in VECTOR_FORMATS))
