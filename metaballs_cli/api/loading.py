"""From settings, presets and files to a checked scene."""

import io
import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from metaballs_cli import limits
from metaballs_cli.errors import InputError, shown
from metaballs_cli.export import record
from metaballs_cli.export.formats import FORMATS
from metaballs_cli.scene.layers import Layer, flag_layer, merge, preset_layer, toml_layer
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.origins import Origin, Rank

type File = str | os.PathLike[str] | BinaryIO
SCENE_SUFFIXES = {".toml", *(format.suffix for format in FORMATS.values())}
STREAM_NAME = "the scene on stdin"
PICTURE_KEYS = ("shape", "brush", "background", "fill")  # the settings that take an image


def without_numpy(value: Any, key: object = None) -> Any:
    """Python's own numbers and lists in place of numpy's. A picture stays as it is."""
    if isinstance(value, np.ndarray) and value.ndim > 1 and key in PICTURE_KEYS:
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {name: without_numpy(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_numpy(item) for item in value]
    return value


def _stored_layer(contents: dict[str, Any], name: str, file: Path | None) -> Layer:
    if not contents.get("scene"):
        raise InputError(f"{name} carries no scene: another program wrote it, or --no-metadata was given")
    still_at = None
    match contents.get("frame"):
        case [int(number), int(count)] if 0 <= number < count:  # a still says which frame it is
            still_at = Fraction(number, count)
    return Layer(contents["scene"], Origin(Rank.STORED, name), folder=None, file=file, still_at=still_at)


def _layer_in(stream: BinaryIO, name: str, file: Path | None) -> Layer:
    """The scene in a stream that can seek: a rendered file's stored one, or else TOML."""
    head = stream.read(record.HEAD_BYTES)
    if file and not head:
        raise InputError(f"--scene: {name} is empty")
    if not head:  # as the commands give when there is no --scene
        return Layer({}, Origin(Rank.FILE, name), folder=None)
    stream.seek(0)
    if container := record.container_of(head):
        return _stored_layer(record.read(stream, container, name, file), name, file)
    return toml_layer(stream, Origin(Rank.FILE, name), file)


def _in_memory(stream: BinaryIO) -> BinaryIO:
    return io.BytesIO(stream.read(limits.TEXT_FILE_BYTES + 1))  # one more, to tell that it is too long


def _file_layer(file: Path) -> Layer:
    try:
        with file.open("rb") as stream:
            seekable = stream if stream.seekable() else _in_memory(stream)
            return _layer_in(seekable, str(file), file)
    except OSError as error:
        raise _unreadable(str(file), error) from None


def _stream_layer(stream: BinaryIO) -> Layer:
    try:
        return _layer_in(_in_memory(stream), STREAM_NAME, file=None)
    except OSError as error:
        raise _unreadable(STREAM_NAME, error) from None


def _unreadable(name: str, error: OSError) -> InputError:
    return InputError(f"--scene: cannot read {name}: {error.strerror}")


def _scene_layer(source: File) -> Layer:
    if isinstance(source, str | os.PathLike):
        return _file_layer(Path(os.path.expanduser(source)))
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise InputError(f"--scene: expected a scene, a file name or a binary stream, not {shown(source)}")
    return _stream_layer(source)


def _names_a_scene(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and Path(value).suffix.lower() in SCENE_SUFFIXES


def load_scene(path: File | Scene | None = None, /, **settings: Any) -> Scene:
    """A checked scene from the defaults, then `preset=`, then a TOML or rendered file, then the other settings.

    Settings have the names and take the values of scene keys, or of flags: `size="1080p"`, `threshold=[90, 130]`.
    A setting is called `path` too, so `path=` is the scene's file if it has such a suffix, and the balls' table if not.
    Given a `Scene` in place of a file, it derives a new one: `load_scene(scene, duration=1)`.
    """
    settings = without_numpy(settings)
    if path is None and _names_a_scene(settings.get("path")):
        path = settings.pop("path")
    preset = settings.pop("preset", None)
    if isinstance(path, Scene):
        if preset is not None:
            raise InputError("--preset: a preset lies below a scene; give it when you first load the scene")
        return merge([flag_layer(settings)], base=path)
    layers = []
    if preset is not None:
        layers.append(preset_layer(preset))
    if path is not None:
        layers.append(_scene_layer(path))
    return merge([*layers, flag_layer(settings)])
