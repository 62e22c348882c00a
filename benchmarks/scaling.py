"""How time grows with pixels, balls, decay and frames, and how far each case is from the least possible.

That is three numpy passes (a saturating add) over the picture and over each ball's square, for each frame,
plus Pillow compressing the changed part of each frame. It is one thread's work, shared out over the cores.
"""

import math
import time
from pathlib import Path

import numpy as np
from measure import metaballs, once, row, table
from PIL import Image

from metaballs_cli import Scene, load_scene, render
from metaballs_cli.look.frames import Frame, PaletteFrame
from metaballs_cli.pipeline.cores import default_jobs
from metaballs_cli.pipeline.renderer import Renderer

SEED = 77
PASSES_AN_ADD = 3
SAMPLED_FRAMES = 6
CASES = [
    *({"size": size} for size in (64, "360p", "1080p", "4k")),
    {"size": "8k", "frames": 100},
    *({"size": "720p", "balls": balls} for balls in (1, 10, 100, 1000, 10_000)),
    *({"size": "720p", "decay": decay} for decay in (0, 0.9, 0.99)),
    *({"frames": frames} for frames in (10, 1000, 10_000)),
    {"size": "720p", "balls": 1000, "style": "mix"},
    {"size": "720p", "radius": "0.1..0.3"},
    {"size": "720p", "style": "gloss"},
    {"size": "720p", "style": "outline", "glow": True},
]


def brush_pixels(renderer: Renderer) -> float:
    """The area of all the balls' squares."""
    total = 0.0
    for spec, members in renderer.layout.groups:
        side = 2 * spec.radius.mean * min(renderer.scene.size)
        total += len(members) * side**2
    return total


def indexed_image(frame: Frame) -> Image.Image:
    if isinstance(frame, PaletteFrame):
        return Image.fromarray(frame.pixels)
    return Image.fromarray(frame.channels(3, frame.box)).quantize()


def floor(scene: Scene) -> float:
    renderer = Renderer(scene)
    passes = PASSES_AN_ADD * (1 + brush_pixels(renderer) / math.prod(scene.size))
    buffer = np.ones(scene.size, f"uint{renderer.engine.depth}")
    samples = []
    for number in range(0, scene.frames, max(1, scene.frames // SAMPLED_FRAMES)):
        image = indexed_image(renderer.glimpse(number))
        started = time.perf_counter()
        image.tobytes("gif", image.mode)
        compressing = time.perf_counter() - started
        started = time.perf_counter()
        buffer += buffer
        one_pass = time.perf_counter() - started
        samples.append(compressing + passes * one_pass)
    return float(np.mean(samples)) * scene.frames / default_jobs()


def run(folder: Path) -> None:
    table(
        f"Scaling: GIF of generated balls, seed {SEED}",
        "Settings",
        "Command",
        "Memory",
        "`render()`",
        "Against the least possible",
    )
    output = folder / "out.gif"
    for case in CASES:
        flags = " ".join(f"--{key}" if value is True else f"--{key} {value}" for key, value in case.items())
        cost = once(metaballs(f"render --seed {SEED} {flags} {output}"), output)
        scene = load_scene(seed=SEED, **case)
        seconds = render(scene, output).seconds
        ratio = seconds / floor(scene)
        row(f"`{flags}`", f"{cost.seconds:.2f} s", f"{cost.megabytes:.0f} MB", f"{seconds:.2f} s", f"{ratio:.1f}x")
