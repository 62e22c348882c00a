"""Labelled contact sheets: across time, across seeds, or across any setting."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from PIL import Image, ImageDraw

from metaballs_cli.arrays import Array
from metaballs_cli.delivery.ranges import span_of, still_of
from metaballs_cli.errors import InputError, NoEffect, suggest
from metaballs_cli.pipeline.renderer import Renderer, on_checks, shrunk
from metaballs_cli.scene.declare import settings_of, tidy_keys
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.canvas import FONT, INK, PAPER, save

Axis = tuple[str, list[str]]  # a setting and its values
Load = Callable[..., Scene]

THUMBNAIL = (288, 216)
ACROSS_TIME, MOST_THUMBNAILS = 24, 400
GAP, LABEL_HEIGHT = 8, 22


def _seed_axis(text: str) -> Axis:
    seeds: list[str] = []
    for item in (item.strip() for item in text.split(",")):
        if run := re.fullmatch(r"(\d{1,15})\s*(?:-|\.\.)\s*(\d{1,15})", item):
            if not 0 <= int(run[2]) - int(run[1]) < MOST_THUMBNAILS:
                raise InputError(f"--seeds: {item} must count up, by at most {MOST_THUMBNAILS} seeds")
            seeds += map(str, range(int(run[1]), int(run[2]) + 1))
        else:
            seeds.append(item)
    return "seed", seeds


def _varied_axis(text: str) -> Axis:
    name, equals, values = text.partition("=")
    if not equals or not values:
        raise InputError(f"--vary: expected KEY=a/b/c, such as threshold=60/90/120, not {text!r}")
    (key,), known = tidy_keys({name.lstrip("-"): None}), ["preset", *settings_of(Scene)]
    if key not in known:
        raise InputError(f"--vary: unknown setting {name!r}. {suggest(key, known)}")
    if "/" not in values:
        raise InputError(f"--vary: separate the values with /, as in {key}=a/b/c")
    return key, values.split("/")


def _scenes(load: Load, changes: list[dict[str, str]]) -> list[Scene]:
    """A scene for each thumbnail. A flag is only refused if it has no effect on any of them."""
    refusals: list[NoEffect] = []

    def lenient(change: Mapping[str, str | None]) -> Scene:
        try:
            return load(**change)
        except NoEffect as error:
            if error.key in change and change[error.key] is None:
                raise
            refusals.append(error)
            return lenient({**change, error.key: None})

    scenes = list(map(lenient, changes))
    for error in refusals:
        if sum(other.key == error.key for other in refusals) == len(changes):
            raise error
    return scenes


def _across_time(scene: Scene, span: range) -> Iterator[tuple[str, Array]]:
    renderer, count = Renderer(shrunk(scene, THUMBNAIL)), min(ACROSS_TIME, len(span))
    for number in (span[index * len(span) // count] for index in range(count)):
        yield f"frame {number}, {float(number / scene.fps):.2f} s", on_checks(renderer.glimpse(number))


def _arranged(thumbnails: list[tuple[str, Array]], columns: int | None) -> Image.Image:
    height, width = (max(pixels.shape[axis] for _, pixels in thumbnails) for axis in (0, 1))
    width = max(width, min(THUMBNAIL[0], max(math.ceil(FONT.getlength(label)) for label, _ in thumbnails)))
    count = len(thumbnails)
    near_square = math.ceil(math.sqrt(count))
    columns = columns or (count if count <= 4 else min(range(near_square, near_square + 2), key=lambda n: -count % n))
    step_x, step_y = width + GAP, height + LABEL_HEIGHT + GAP
    sheet = Image.new("RGB", (columns * step_x + GAP, -(-count // columns) * step_y + GAP), PAPER)
    for index, (label, pixels) in enumerate(thumbnails):
        x, y = GAP + index % columns * step_x, GAP + index // columns * step_y
        caption = Image.new("RGB", (width, LABEL_HEIGHT), PAPER)  # its own image, which cuts a long label off
        ImageDraw.Draw(caption).text((0, 3), label, INK, FONT)
        sheet.paste(Image.fromarray(pixels), (x, y))
        sheet.paste(caption, (x, y + height))
    return sheet


def write_sheet(load: Load, output: str, seeds: str | None, vary: Sequence[str], span: str | None) -> int:
    """Returns the number of thumbnails. `load` gives the scene, with any settings changed."""
    if Path(output).suffix.lower() != ".png":
        raise InputError(f"{output}: a sheet is a PNG; give a name that ends in .png")
    axes = [*map(_varied_axis, vary), *([] if seeds is None else [_seed_axis(seeds)])]
    keys = [key for key, _ in axes]
    if len(axes) > 2 or len(set(keys)) < len(keys):
        raise InputError("--vary: a sheet varies one setting, or two different ones, counting --seeds")
    if (count := math.prod(len(values) for _, values in axes)) > MOST_THUMBNAILS:
        raise InputError(f"--vary: that makes {count:,} thumbnails, and the limit is {MOST_THUMBNAILS}")
    changes = [dict(zip(keys, values, strict=True)) for values in product(*(values for _, values in axes))]
    scenes = _scenes(load, changes)
    if axes:
        labels = ["  ".join(f"{key} {' '.join(value.split())}" for key, value in change.items()) for change in changes]
        frames = (Renderer(shrunk(scene, THUMBNAIL)).glimpse(still_of(scene, span)) for scene in scenes)
        thumbnails = list(zip(labels, map(on_checks, frames), strict=True))
    else:
        thumbnails = list(_across_time(scenes[0], span_of(scenes[0], span)))
    columns = len(axes[1][1]) if len(axes) == 2 else None
    save(_arranged(thumbnails, columns), output, {file for scene in scenes for file in scene.inputs})
    return len(thumbnails)
