"""Labelled contact sheets: across time, across seeds, or across any setting."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from metaballs_cli.delivery.ranges import span_of, still_of
from metaballs_cli.errors import InputError, NoEffect
from metaballs_cli.pipeline.renderer import Renderer, on_checks, shrunk
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.axes import Axis, combinations, read_axes
from metaballs_cli.tools.canvas import FONT, INK, PAPER, one_line, save

Load = Callable[..., Scene]

THUMBNAIL_WIDTH = 288
THUMBNAIL_HEIGHT = 216
FRAMES_ACROSS_TIME = 24
MOST_IN_ONE_ROW = 4  # more than this are laid out as a grid
GAP = 8
LABEL_HEIGHT = 22
LABEL_TOP = 3


class Thumbnail(NamedTuple):
    label: str
    image: Image.Image


def _load_leniently(load: Load, change: Mapping[str, str | None], refusals: list[NoEffect]) -> Scene:
    """Load without the settings that have no effect, and add each of those to `refusals`."""
    try:
        return load(**change)
    except NoEffect as error:
        is_left_out = error.key in change and change[error.key] is None
        if is_left_out:  # so it is not a flag's doing
            raise
        refusals.append(error)
        return _load_leniently(load, {**change, error.key: None}, refusals)


def _scenes(load: Load, changes: list[dict[str, str]]) -> list[Scene]:
    """A scene for each thumbnail. A flag is only refused if it has no effect on any of them."""
    refusals: list[NoEffect] = []
    scenes = [_load_leniently(load, change, refusals) for change in changes]
    times_refused = Counter(error.key for error in refusals)
    for error in refusals:
        if times_refused[error.key] == len(changes):
            raise error
    return scenes


def _small_renderer(scene: Scene) -> Renderer:
    return Renderer(shrunk(scene, (THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT)))


def _picture(renderer: Renderer, number: int) -> Image.Image:
    return Image.fromarray(on_checks(renderer.glimpse(number)))


def _across_time(scene: Scene, span: range) -> Iterator[Thumbnail]:
    renderer = _small_renderer(scene)
    count = min(FRAMES_ACROSS_TIME, len(span))
    for index in range(count):
        number = span[index * len(span) // count]
        yield Thumbnail(f"frame {number}, {float(number / scene.fps):.2f} s", _picture(renderer, number))


def _across_settings(scenes: list[Scene], changes: list[dict[str, str]], span: str | None) -> Iterator[Thumbnail]:
    for scene, change in zip(scenes, changes, strict=True):
        label = "  ".join(f"{key} {one_line(value)}" for key, value in change.items())
        yield Thumbnail(label, _picture(_small_renderer(scene), still_of(scene, span)))


def _columns_for(count: int, axes: list[Axis]) -> int:
    """The second axis, or else a grid near a square that leaves few gaps in its last row."""
    if len(axes) > 1:
        return len(axes[1].values)
    if count <= MOST_IN_ONE_ROW:
        return count
    square = math.ceil(math.sqrt(count))
    return min(square, square + 1, key=lambda columns: -count % columns)


def _caption(label: str, width: int) -> Image.Image:
    """An image of its own, which cuts a long label off."""
    caption = Image.new("RGB", (width, LABEL_HEIGHT), PAPER)
    ImageDraw.Draw(caption).text((0, LABEL_TOP), label, fill=INK, font=FONT)
    return caption


def _arranged(thumbnails: list[Thumbnail], columns: int) -> Image.Image:
    widest_image = max(each.image.width for each in thumbnails)
    widest_label = max(math.ceil(FONT.getlength(each.label)) for each in thumbnails)
    width = max(widest_image, min(widest_label, THUMBNAIL_WIDTH))
    height = max(each.image.height for each in thumbnails)
    step_x = width + GAP
    step_y = height + LABEL_HEIGHT + GAP
    rows = math.ceil(len(thumbnails) / columns)
    sheet = Image.new("RGB", (GAP + columns * step_x, GAP + rows * step_y), PAPER)
    for index, thumbnail in enumerate(thumbnails):
        row, column = divmod(index, columns)
        x = GAP + column * step_x
        y = GAP + row * step_y
        sheet.paste(thumbnail.image, (x, y))
        sheet.paste(_caption(thumbnail.label, width), (x, y + height))
    return sheet


def write_sheet(
    load: Load, output: str, *, seeds: str | None = None, vary: Sequence[str] = (), span: str | None = None
) -> int:
    """Returns the number of thumbnails. `load` gives the scene, with any settings changed."""
    if Path(output).suffix.lower() != ".png":
        raise InputError(f"{output}: a sheet is a PNG; give a name that ends in .png")
    axes = read_axes(seeds, vary)
    changes = combinations(axes)
    scenes = _scenes(load, changes)
    if axes:
        thumbnails = list(_across_settings(scenes, changes, span))
    else:
        (scene,) = scenes
        thumbnails = list(_across_time(scene, span_of(scene, span)))
    inputs = {file for scene in scenes for file in scene.inputs}
    save(_arranged(thumbnails, _columns_for(len(thumbnails), axes)), output, inputs)
    return len(thumbnails)
