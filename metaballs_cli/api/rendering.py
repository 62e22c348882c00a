"""From a scene to frames, a hash or a file."""

import io
import os
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import BinaryIO
lazy import hashlib

from metaballs_cli.api.loading import File, without_numpy
from metaballs_cli.arrays import Bytes
from metaballs_cli.delivery.cover import covered_at
from metaballs_cli.delivery.plan import jobs_of, make_plan
from metaballs_cli.delivery.ranges import Range, span_of
from metaballs_cli.delivery.run import Run
from metaballs_cli.errors import InputError, shown
from metaballs_cli.export.job import Options
from metaballs_cli.pipeline.clip import Clip, Progress, Shot
from metaballs_cli.pipeline.renderer import Renderer
from metaballs_cli.scene.model import Scene


@dataclass(frozen=True)
class Result:
    """What `render` wrote. `frames` is 0 when `no_clobber` left everything as it was."""

    output: str
    frames: int
    width: int
    height: int
    fps: float
    bytes: int
    seed: int | str
    depth: int
    seconds: float
    notes: tuple[str, ...]  # what was changed or left out, and what may surprise
    atlas: str | None = None  # the second file of a sprite sheet
    covered_at: float | None = None  # seconds into the output: the middle of the time that a flood covers it wholly


def _check_scene(scene: object) -> None:
    if not isinstance(scene, Scene):
        raise InputError(f"expected a scene from load_scene(), not {shown(scene)}")


def _clip(scene: Scene, span: Range | None, jobs: int | None) -> Clip:
    _check_scene(scene)
    return Clip(Renderer(scene), span_of(scene, without_numpy(span)), jobs_of(without_numpy(jobs)))


def frames(scene: Scene, *, range: Range | None = None, jobs: int | None = None) -> Generator[Bytes]:
    """Each frame as a new array shaped (height, width, 3), or (height, width, 4) if any colour has alpha."""
    clip = _clip(scene, range, jobs)
    return clip.map(lambda shot: shot.frame.channels(clip.look.channels))


def digest(scene: Scene, *, range: Range | None = None, jobs: int | None = None) -> str:
    """SHA-256 of "WxH" followed by the SHA-256 of each array that `frames` yields."""
    clip = _clip(scene, range, jobs)

    def hash_of(shot: Shot) -> bytes:
        return hashlib.sha256(shot.frame.channels(clip.look.channels).data).digest()

    width, height = scene.output_size
    total = hashlib.sha256(f"{width}x{height}".encode())
    for frame_hash in clip.map(hash_of):
        total.update(frame_hash)
    return total.hexdigest()


def _name_and_stream(output: File, format: str | None) -> tuple[str, BinaryIO | None]:
    if isinstance(output, str | os.PathLike):
        return os.path.expanduser(output), None
    if not hasattr(output, "write") or isinstance(output, io.TextIOBase):
        raise InputError(f"the output must be a file name or a binary stream, not {shown(output)}")
    if format is not None:
        return "<stream>", output
    if hasattr(output, "name") and isinstance(output.name, str):  # an open file
        return output.name, output
    raise InputError('a stream has no suffix to pick the format; add one, as in format="gif"')


def render(
    scene: Scene,
    output: File,
    *,
    format: str | None = None,
    range: Range | None = None,
    shard: tuple[int, int] | None = None,
    jobs: int | None = None,
    no_clobber: bool = False,
    clean: bool = False,
    overwrite: bool = False,
    metadata: bool = True,
    realtime: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Write the scene to `output`, whose suffix picks the format. The options are those of `metaballs render`."""
    started = time.perf_counter()
    _check_scene(scene)
    name, stream = _name_and_stream(output, format)
    options = Options(metadata=metadata, realtime=realtime, clean=clean, no_clobber=no_clobber, overwrite=overwrite)
    plan = make_plan(
        scene,
        name,
        options,
        name=format,
        span=without_numpy(range),
        shard=without_numpy(shard),
        to_stream=stream is not None,
    )
    run = Run(plan, name, stream, jobs=jobs_of(without_numpy(jobs)), progress=progress)
    delivered = run.deliver()
    width, height = delivered.clip.size
    return Result(
        output=name,
        frames=delivered.frames,
        width=width,
        height=height,
        fps=float(delivered.clip.fps),
        bytes=delivered.bytes,
        seed=scene.seed if isinstance(scene.seed, int) else str(scene.seed),
        depth=delivered.clip.renderer.engine.depth,
        seconds=time.perf_counter() - started,
        notes=delivered.notes,
        atlas=delivered.atlas,
        covered_at=covered_at(delivered.clip),
    )
