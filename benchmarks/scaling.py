"""How time grows with pixels, balls, decay and frames, and how far each case is from its floor.

The floor is three numpy passes (a saturating add) over the picture and over each ball's square, for each frame,
plus Pillow compressing the changed part of each frame. It is one thread's work, shared out over the cores.
"""

import math
import time
from pathlib import Path

import numpy as np
from measure import metaballs, row, side_by_side, table
from PIL import Image

from metaballs_cli import Scene, load_scene, render
from metaballs_cli.pipeline.pool import default_jobs
from metaballs_cli.pipeline.renderer import Renderer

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


def floor(scene: Scene) -> float:
    renderer = Renderer(scene)
    sides = [2 * spec.radius.mean * min(scene.size) for spec, members in renderer.layout.groups for _ in members]
    passes = 1 + sum(side * side for side in sides) / math.prod(scene.size)
    buffer = np.ones(scene.size, f"uint{renderer.engine.depth}")
    samples = []
    for number in range(0, scene.frames, max(1, scene.frames // 6)):
        frame = renderer.glimpse(number)
        image = (
            Image.fromarray(frame.pixels)
            if frame.palette is not None
            else Image.fromarray(frame.channels(3, frame.box)).quantize()
        )
        started = time.perf_counter()
        image.tobytes("gif", image.mode)
        compressed = time.perf_counter()
        buffer += buffer
        samples.append(compressed - started + 3 * passes * (time.perf_counter() - compressed))
    return float(np.mean(samples)) * scene.frames / default_jobs()


def run(folder: Path) -> None:
    table("Scaling: GIF of generated balls, seed 77", "Settings", "Command", "Memory", "`render()`", "Times the floor")
    for case in CASES:
        flags = " ".join(f"--{key}" if value is True else f"--{key} {value}" for key, value in case.items())
        (cost,) = side_by_side((metaballs(f"render --seed 77 {flags} {folder}/out.gif"), folder / "out.gif"), repeats=1)
        scene = load_scene(seed=77, **case)
        seconds = render(scene, folder / "out.gif").seconds
        row(
            f"`{flags}`",
            f"{cost.seconds:.2f} s",
            f"{cost.megabytes:.0f} MB",
            f"{seconds:.2f} s",
            f"{seconds / floor(scene):.1f}x",
        )
