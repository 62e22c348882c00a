"""Frames before encoding, at 1080p with 8 balls, against the baseline's bare 8-bit buffer loop."""

from pathlib import Path

import baselines
import numpy as np
import reference
from measure import BENCH, REPEATS, row, seconds_to_exhaust, table
from PIL import Image

from metaballs_cli import Scene, frames, load_scene
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.finishes import FINISHES
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.cores import default_jobs
from metaballs_cli.pipeline.renderer import Renderer

LOOP_REPEATS = 5  # every row is divided by this time, so it gets more runs
GLOWING = ("bands", "mix")
EFFECTS = (("shadow", 0.5), ("blur", "1px"), ("blur", "2px"), ("blur", "4px"), ("blur", 0.05), ("grain", 0.3))
EVERYTHING = {"finish": "gloss", "shadow": 0.5, "glow": True, "grain": 0.2}
GRADIENT = "linear-gradient(135deg, coral, navy)"
MOTION_TEXTS = {"gather": "HELLO"}
TWO_COLOR_LOGO = np.pad(np.array([[[230, 40, 90, 255], [40, 160, 240, 255]]], np.uint8), ((1, 1), (1, 1), (0, 0)))
TWO_COLOR_LOGO = TWO_COLOR_LOGO.repeat(128, axis=0).repeat(128, axis=1)
MEASURED_BRUSH = "cosine"  # the default, which the motions' rows have already


def milliseconds_a_frame(scene: Scene, jobs: int) -> float:
    """The best of a few runs that draw each frame and drop it."""
    times = []
    for _ in range(REPEATS):
        clip = Clip(Renderer(scene), range(scene.frames), jobs)
        times.append(seconds_to_exhaust(clip.map(lambda _: None)))
    return 1000 * min(times) / scene.frames


def milliseconds_of_bare_loop() -> float:
    scene = reference.load(BENCH)
    best = min(seconds_to_exhaust(baselines.buffers(scene)) for _ in range(LOOP_REPEATS))
    return 1000 * best / int(scene["frames"])


def cases() -> dict[str, Scene]:
    scenes = {}
    for style in STYLES:
        scenes[f"style {style}"] = load_scene(BENCH, style=style)
    for style in GLOWING:
        scenes[f"{style} + glow"] = load_scene(BENCH, style=style, glow=True)
    for effect, amount in EFFECTS:
        scenes[f"{effect} {amount}"] = load_scene(BENCH, **{effect: amount})
    scenes["dither bayer"] = load_scene(BENCH, dither="bayer")
    scenes["dither, scale 6"] = load_scene(size="320x180", scale=6, dither="bayer")
    scenes["color source"] = load_scene(size="1080p", shape=TWO_COLOR_LOGO, color="source", motion="gather")
    scenes["gradient backdrop"] = load_scene(BENCH, background=GRADIENT)
    scenes["picture fill"] = load_scene(BENCH, fill=Image.radial_gradient("L"))
    for finish in FINISHES:
        scenes[f"finish {finish}"] = load_scene(BENCH, finish=finish)
    scenes["finish gloss, metal 1"] = load_scene(BENCH, finish="gloss", metal=1)
    scenes["glass + gradient backdrop"] = load_scene(BENCH, finish="glass", background=GRADIENT)
    scenes["glow + gradient backdrop"] = load_scene(BENCH, glow=True, background=GRADIENT)
    scenes["mix + gloss + shadow + glow + grain"] = load_scene(BENCH, style="mix", **EVERYTHING)
    scenes["three poses"] = load_scene(size="1080p", pose=[{"text": word} for word in ("ONE", "TWO", "THREE")])
    for motion in MOTIONS:
        scenes[f"motion {motion}"] = load_scene(size="1080p", motion=motion, text=MOTION_TEXTS.get(motion))
    for brush in BRUSHES:
        if brush != MEASURED_BRUSH:
            scenes[f"brush {brush}"] = load_scene(size="1080p", brush=brush)
    return scenes


def run(_: Path) -> None:
    loop = milliseconds_of_bare_loop()
    title = f"Looks (the buffer loop takes {loop:.2f} ms)"
    table(title, "Look", "One job", "Default jobs", "Against the plain loop", "`frames()`")
    for name, scene in cases().items():
        alone = milliseconds_a_frame(scene, jobs=1)
        pooled = milliseconds_a_frame(scene, jobs=default_jobs())
        arrays = 1000 * seconds_to_exhaust(frames(scene)) / scene.frames
        row(name, f"{alone:.1f} ms", f"{pooled:.1f} ms", f"{pooled / loop:.1f}x", f"{arrays:.1f} ms")
