"""The Python interface, which the commands use too. It never prints or exits."""

import io
import os
import time
from collections.abc import Generator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from metaballs_cli import limits
from metaballs_cli.delivery.plan import jobs_of, make_plan
from metaballs_cli.delivery.ranges import Range, span_of
from metaballs_cli.delivery.run import Run
from metaballs_cli.errors import InputError, shown
from metaballs_cli.export import record
from metaballs_cli.export.formats import FORMATS
from metaballs_cli.export.job import Options
from metaballs_cli.pipeline.clip import Clip, Progress
from metaballs_cli.pipeline.renderer import Renderer
from metaballs_cli.scene.layers import Layer, flag_layer, merge, preset_layer, toml_layer
from metaballs_cli.scene.model import Origin, Rank, Scene

__all__ = ["Result", "Scene", "digest", "frames", "load_scene", "render"]

File = str | os.PathLike[str] | BinaryIO
SCENE_SUFFIXES = {".toml", *(format.suffix for format in FORMATS.values())}
PICTURE_KEYS = ("shape", "brush")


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


def _plain(value: Any, key: object = None) -> Any:
    """Python's own numbers and lists in place of numpy's. A picture stays as it is."""
    if isinstance(value, np.ndarray) and value.ndim > 1 and key in PICTURE_KEYS:
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {name: _plain(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


def _stored_layer(contents: dict[str, Any], name: str, file: Path | None) -> Layer:
    if not contents.get("scene"):
        raise InputError(f"{name} carries no scene: another program wrote it, or --no-metadata was given")
    still_at = Fraction(0)
    match contents.get("frame"):
        case [int(number), int(count)] if 0 <= number < count:
            still_at = Fraction(number, count)
    return Layer(contents["scene"], Origin(Rank.STORED, name), None, file, still_at)


def _scene_layer(source: File) -> Layer:
    file = None
    if isinstance(source, str | os.PathLike):
        file = Path(os.path.expanduser(source))
    elif not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise InputError(f"--scene: expected a scene, a file name or a binary stream, not {shown(source)}")
    name = str(file or "the scene on stdin")
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(file.open("rb")) if file else source
            if not (file and stream.seekable()):
                stream = io.BytesIO(stream.read(limits.TEXT_FILE_BYTES + 1))
            head = stream.read(record.HEAD_BYTES)
            if file and not head:
                raise InputError(f"--scene: {name} is empty")
            stream.seek(0)
            if container := record.container_of(head):
                return _stored_layer(record.read(stream, container, name, file), name, file)
            return toml_layer(stream, Origin(Rank.FILE, name), file)
    except OSError as error:
        raise InputError(f"--scene: cannot read {name}: {error.strerror}") from None


def load_scene(path: File | Scene | None = None, /, **settings: Any) -> Scene:
    """A checked scene from the defaults, then `preset=`, then a TOML or rendered file, then the other settings.

    Settings have the names and take the values of scene keys, or of flags: `size="1080p"`, `threshold=[90, 130]`.
    A setting is called `path` too, so `path=` is the scene's file if it has such a suffix, and the balls' table if not.
    Given a `Scene` in place of a file, it derives a new one: `load_scene(scene, duration=1)`.
    """
    settings = _plain(settings)
    named = settings.get("path")
    if path is None and isinstance(named, str | os.PathLike) and Path(named).suffix.lower() in SCENE_SUFFIXES:
        path = settings.pop("path")
    preset = settings.pop("preset", None)
    if isinstance(path, Scene):
        if preset is not None:
            raise InputError("--preset: a preset lies below a scene; give it when you first load the scene")
        return merge([flag_layer(settings)], base=path)
    layers = [] if preset is None else [preset_layer(preset)]
    if path is not None:
        layers.append(_scene_layer(path))
    return merge([*layers, flag_layer(settings)])


def _check_scene(scene: object) -> None:
    if not isinstance(scene, Scene):
        raise InputError(f"expected a scene from load_scene(), not {shown(scene)}")


def _clip(scene: Scene, span: Range | None, jobs: int | None) -> Clip:
    _check_scene(scene)
    return Clip(Renderer(scene), span_of(scene, _plain(span)), jobs_of(_plain(jobs)))


def frames(scene: Scene, *, range: Range | None = None, jobs: int | None = None) -> Generator[NDArray[np.uint8]]:
    """Each frame as a new array shaped (height, width, 3), or (height, width, 4) if any colour has alpha."""
    clip = _clip(scene, range, jobs)
    return clip.map(lambda shot: shot.frame.channels(clip.look.channels))


def digest(scene: Scene, *, range: Range | None = None, jobs: int | None = None) -> str:
    """SHA-256 of "WxH" followed by the SHA-256 of each array that `frames` yields."""
    import hashlib

    clip = _clip(scene, range, jobs)
    total = hashlib.sha256("{}x{}".format(*scene.size).encode())
    for part in clip.map(lambda shot: hashlib.sha256(shot.frame.channels(clip.look.channels).data).digest()):
        total.update(part)
    return total.hexdigest()


def _name_and_stream(output: File, format: str | None) -> tuple[str, BinaryIO | None]:
    if isinstance(output, str | os.PathLike):
        return os.path.expanduser(output), None
    if not hasattr(output, "write") or isinstance(output, io.TextIOBase):
        raise InputError(f"the output must be a file name or a binary stream, not {shown(output)}")
    name = getattr(output, "name", None)
    if isinstance(name, str) and format is None:
        return name, output
    if format is None:
        raise InputError('a stream has no suffix to pick the format; add one, as in format="gif"')
    return "<stream>", output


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
        scene, name, options, name=format, span=_plain(range), shard=_plain(shard), to_stream=stream is not None
    )
    delivered = Run(plan, name, stream, jobs_of(_plain(jobs)), progress).deliver()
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
    )
