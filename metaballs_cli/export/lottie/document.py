"""A clip as Lottie's JSON, a layer at a time."""

import json
from collections.abc import Iterator
from fractions import Fraction

from metaballs_cli.export.job import Job
from metaballs_cli.export.lottie.layers import Run
from metaballs_cli.export.lottie.runs import keys_of, runs_of
from metaballs_cli.vector.drawing import drawings, tolerance_at

BODYMOVIN_VERSION = "5.5.2"  # players read older files by other rules


def _opening(job: Job, marks: dict[str, int], *, fps: Fraction, frames: int) -> str:
    width, height = job.clip.size
    rate = int(fps) if fps.denominator == 1 else float(fps)
    header = marks | {"v": BODYMOVIN_VERSION, "fr": rate, "ip": 0, "op": frames, "w": width, "h": height}
    members = json.dumps(header, separators=(",", ":")).removesuffix("}")
    if job.record.text:
        members += f',"meta":{job.record.text}'
    return members + ',"assets":[],"layers":['


def document(job: Job, *, fps: Fraction, marks: dict[str, int] | None = None) -> Iterator[bytes]:
    """The file counts `fps` frames a second, which may be more than the clip draws. `marks` are its first members."""
    clip = job.clip

    def time_of(frame: int) -> int:
        return round(frame * fps / clip.fps)

    tolerance = tolerance_at(job.quality)
    # Rounding to a grid as fine as the tolerance adds about half as much again.
    unit = 1.0 if clip.scene.is_pixel_art else round(tolerance, 2)
    yield _opening(job, marks or {}, fps=fps, frames=time_of(clip.count)).encode()
    separator = ""
    for keys in runs_of(keys_of(drawings(clip, tolerance), unit)):
        run = Run(
            keys=keys,
            times=[time_of(key.start) for key in keys],
            stop=time_of(keys[-1].stop),
            is_last=keys[-1].stop == clip.count,
            unit=unit,
            scale=clip.scene.scale,
        )
        for layer in run.layers():
            yield (separator + layer).encode()
            separator = ","
    yield b"]}"
