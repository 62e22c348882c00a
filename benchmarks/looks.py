"""Frames before encoding, at 1080p with 8 balls, against the baseline's bare 8-bit buffer loop."""

from pathlib import Path

import baselines
import reference
from measure import BENCH, REPEATS, row, seconds_to_exhaust, table

from metaballs_cli import Scene, frames, load_scene
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.pool import default_jobs
from metaballs_cli.pipeline.renderer import Renderer


def milliseconds_a_frame(scene: Scene, jobs: int) -> float:
    clips = (Clip(Renderer(scene), range(scene.frames), jobs) for _ in range(REPEATS))
    return 1000 * min(seconds_to_exhaust(clip.map(lambda _: None)) for clip in clips) / scene.frames


def run(_: Path) -> None:
    loop = 1000 * min(seconds_to_exhaust(baselines.buffers(reference.load(BENCH))) for _ in range(5)) / 300
    cases = {f"style {style}": load_scene(BENCH, style=style) for style in STYLES}
    cases |= {
        f"{style} + glow": load_scene(BENCH, style=style, glow=True) for style in ("bands", "outline", "mix", "gloss")
    }
    cases |= {
        f"motion {m}": load_scene(size="1080p", motion=m, text="HELLO" if m == "gather" else None) for m in MOTIONS
    }
    cases |= {f"brush {brush}": load_scene(size="1080p", brush=brush) for brush in BRUSHES if brush != "cosine"}
    table(
        f"Looks (the buffer loop takes {loop:.2f} ms)",
        "Look",
        "One thread",
        "Default jobs",
        "Times the loop",
        "`frames()`",
    )
    for name, scene in cases.items():
        alone, pooled = (milliseconds_a_frame(scene, jobs) for jobs in (1, default_jobs()))
        arrays = 1000 * seconds_to_exhaust(frames(scene)) / scene.frames
        row(name, f"{alone:.1f} ms", f"{pooled:.1f} ms", f"{pooled / loop:.1f}x", f"{arrays:.1f} ms")
