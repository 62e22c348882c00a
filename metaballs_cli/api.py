"""The Python interface, which the commands use too. It never prints or exits."""

import io
import os
import time
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.clip import Clip, Progress
from metaballs_cli.delivery.plan import jobs_of, make_plan, span_of
from metaballs_cli.delivery.run import Run
from metaballs_cli.errors import InputError
from metaballs_cli.export import record
from metaballs_cli.export.formats import FORMATS
from metaballs_cli.renderer import Renderer
from metaballs_cli.scene import limits
from metaballs_cli.scene.layers import Layer, flag_layer, merge, preset_layer, toml_layer
from metaballs_cli.scene.model import Origin, Rank, Scene

__all__ = ["Result", "Scene", "digest", "frames", "load_scene", "render"]

Source = str | os.PathLike[str] | BinaryIO
SCENE_SUFFIXES = {".toml", *(format.suffix for format in FORMATS.values())}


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
    notes: tuple[str, ...]  # what was changed to suit the format or the size limit


def _scene_layer(source: Source) -> Layer:
    file = Path(source) if isinstance(source, str | os.PathLike) else None
    name = str(file or "the scene on stdin")
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(open(source, "rb")) if isinstance(source, str | os.PathLike) else source
            if not (file and stream.seekable()):
                stream = io.BytesIO(stream.read(limits.TEXT_FILE_BYTES + 1))
            container = record.container_of(head := stream.read(record.HEAD_BYTES))
            if file and not head:
                raise InputError(f"--scene: {name} is empty")
            stream.seek(0)
            if not container:
                return toml_layer(stream, Origin(Rank.FILE, name), file)
            if not (table := record.read(stream, container, name, file).get("scene")):
                raise InputError(f"{name} carries no scene: another program wrote it, or --no-metadata was given")
            return Layer(table, Origin(Rank.STORED, name), None, file)
    except OSError as error:
        raise InputError(f"--scene: cannot read {name}: {error.strerror}") from None


def load_scene(path: Source | None = None, /, **settings: Any) -> Scene:
    """A checked scene from the defaults, then `preset=`, then a TOML or rendered file, then the other settings.

    Settings have the names and take the values of scene keys, or of flags: `size="1080p"`, `threshold=[90, 130]`.
    A setting is called `path` too, so `path=` is the scene's file if it has such a suffix, and the balls' table if not.
    """
    named = settings.get("path")
    if path is None and isinstance(named, str | os.PathLike) and Path(named).suffix.lower() in SCENE_SUFFIXES:
        path = settings.pop("path")
    preset = settings.pop("preset", None)
    layers = [] if preset is None else [preset_layer(preset)]
    layers += [] if path is None else [_scene_layer(path)]
    return merge([*layers, flag_layer(settings)])


def frames(scene: Scene, *, range: range | None = None, jobs: int | None = None) -> Generator[NDArray[np.uint8]]:
    """Each frame as a new array shaped (height, width, 3), or (height, width, 4) if any colour has alpha."""
    clip = Clip(Renderer(scene), span_of(scene, range), jobs_of(jobs))
    return clip.map(lambda shot: shot.frame.channels(clip.renderer.channels))


def digest(scene: Scene, *, range: range | None = None, jobs: int | None = None) -> str:
    """SHA-256 of "WxH" followed by the SHA-256 of each array that `frames` yields."""
    clip = Clip(Renderer(scene), span_of(scene, range), jobs_of(jobs))
    import hashlib

    total = hashlib.sha256("{}x{}".format(*scene.size).encode())
    for part in clip.map(lambda shot: hashlib.sha256(shot.frame.channels(clip.renderer.channels).data).digest()):
        total.update(part)
    return total.hexdigest()


def render(
    scene: Scene,
    output: str | os.PathLike[str],
    *,
    format: str | None = None,
    range: range | None = None,
    shard: tuple[int, int] | None = None,
    jobs: int | None = None,
    no_clobber: bool = False,
    clean: bool = False,
    metadata: bool = True,
    realtime: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Write the scene to `output`, whose suffix picks the format. The options are those of `metaballs render`."""
    started, name = time.perf_counter(), os.fspath(output)
    plan = make_plan(scene, name, format, range, shard)
    clip, count, size, notes = Run(plan, name, jobs_of(jobs), metadata, realtime, clean, no_clobber, progress).deliver()
    depth, seconds = clip.renderer.engine.depth, time.perf_counter() - started
    return Result(name, count, *clip.size, float(clip.fps), size, scene.seed, depth, seconds, notes)
