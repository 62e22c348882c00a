"""Every look, pose and signal at four sizes, short and long, in a format and on a seed that each run picks anew.

A case's floor is the plain look at the same size and length, in the same format. The cases furthest from it are listed.
"""

import random
import shlex
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

from measure import HERE, metaballs, once, row, table

from metaballs_cli import ffmpeg, load_scene, render
from metaballs_cli.catalog.finishes import FINISHES
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.export.formats import FORMATS, Can
from metaballs_cli.scene.sound_track import SIGNALS

LENGTHS = {"64": (10, 1000), "360p": (10, 200), "1080p": (8, 40), "4k": (4, 12)}  # short and long, in frames
LOGO = HERE.parent / "examples/logo.svg"
WORST = 10


class Timing(NamedTuple):
    command: float
    function: float  # `render()`


def cases(folder: Path) -> dict[str, dict]:
    track, video, picture = (str(folder / name) for name in ("track.wav", "video.mp4", "picture.jpg"))
    sources = {track: "anoisesrc=d=20", video: "testsrc2=s=1280x720:d=2", picture: "mandelbrot=s=3000x2000,trim=0:0.04"}
    for file, source in sources.items():
        subprocess.run([ffmpeg.executable(), "-v", "error", "-f", "lavfi", "-i", source, file], check=True)
    found = {f"style {style}": {"style": style} for style in STYLES}
    found |= {f"finish {finish}": {"finish": finish} for finish in FINISHES}
    found |= {f"by {signal}": {"audio": track, "radius": f"0.1..0.3 by {signal}"} for signal in SIGNALS}
    return found | {
        "glow": {"glow": True},
        "shadow": {"shadow": 0.5},
        "blur": {"blur": 0.02},
        "grain": {"grain": 0.3},
        "dither": {"dither": "bayer"},
        "gradient backdrop": {"background": "radial-gradient(coral, navy)"},
        "picture backdrop": {"background": picture},
        "video backdrop": {"background": video},
        "video fill": {"fill": video},
        "text": {"text": "Hello"},
        "lit text": {"text": "Hello", "finish": "gloss"},
        "wobble": {"text": "Hello", "wobble": 0.5},
        "gather": {"text": "Hello", "motion": "gather"},
        "logo in its colours": {"shape": str(LOGO), "color": "source", "motion": "gather"},
        "flood": {"motion": "flood"},
    }


def timed(settings: dict, format: str, folder: Path) -> Timing:
    output = folder / f"out{FORMATS[format].suffix}"
    target = str(output)
    if Can.STILL in FORMATS[format].can:
        output = folder / "frames"
        target = f"{output}/"
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in settings.items()]
    command = once(metaballs(shlex.join(["render", *flags, "--format", format, target])), output)
    return Timing(command.seconds, render(load_scene(**settings), target, format=format).seconds)


def run(folder: Path) -> None:
    seed = random.randrange(10_000)
    chance = random.Random(seed)
    formats = [name for name, format in FORMATS.items() if not (format.vector or format.atlas_suffix)]
    floors: dict[tuple[str, int, str], Timing] = {}
    results = []
    for name, settings in cases(folder).items():
        for size, lengths in LENGTHS.items():
            frames = chance.choice(lengths)
            format = chance.choice(formats)
            plain = {"size": size, "frames": frames, "seed": seed}
            if (size, frames, format) not in floors:
                floors[size, frames, format] = timed(plain, format, folder)
            timing = timed(plain | settings, format, folder)
            results.append((timing.command / floors[size, frames, format].command, name, size, frames, format, timing))
    median = statistics.median(ratio for ratio, *_ in results)
    title = f"Survey: the worst of {len(results)} cases, from seed {seed}. The median is {median:.1f}x"
    table(title, "Case", "Size", "Frames", "Format", "Command", "`render()`", "Against the plain look")
    for ratio, name, size, frames, format, timing in sorted(results, reverse=True)[:WORST]:
        row(name, size, frames, format, f"{timing.command:.2f} s", f"{timing.function:.2f} s", f"{ratio:.1f}x")
