"""Labelled contact sheets: across time, across seeds, or across any setting."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from metaballs_cli.delivery.ranges import span_of, still_of
from metaballs_cli.errors import InputError, NoEffect
from metaballs_cli.pipeline.renderer import Renderer, on_checks, shrunk
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.axes import Axis, combinations, read_axes
from metaballs_cli.tools.canvas import FONT, PAPER, one_line, save, text_strip
from metaballs_cli.tools.plots import NamedCurve, changing_curves, plots

type Load = Callable[..., Scene]

THUMBNAIL_WIDTH = 288
THUMBNAIL_HEIGHT = 216
FRAMES_ACROSS_TIME = 24
MOST_IN_ONE_ROW = 4  # more than this are laid out as a grid
GAP = 8
MOST_CURVES = 8  # that are labelled and plotted
LABEL_SPACING = "   "


class Thumbnail(NamedTuple):
    labels: list[str]
    image: Image.Image
    plots: Sequence[Image.Image] = ()  # under its labels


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


def _spread_over(span: range) -> list[int]:
    count = min(FRAMES_ACROSS_TIME, len(span))
    return [span[index * len(span) // count] for index in range(count)]


def _across_time(scene: Scene, numbers: list[int], curves: list[NamedCurve]) -> Iterator[Thumbnail]:
    renderer = _small_renderer(scene)
    for number in numbers:
        labels = [f"frame {number}, {float(number / scene.fps):.2f} s"]
        if pose := scene.storyboard.label(scene.scene_frame(number)):
            labels.append(one_line(pose))
        labels += [curve.label(number) for curve in curves]
        yield Thumbnail(labels, _picture(renderer, number))


def _across_settings(scenes: list[Scene], changes: list[dict[str, str]], span: str | None) -> Iterator[Thumbnail]:
    """A still says little of a curve, so each one that is varied gets a plot."""
    for scene, change in zip(scenes, changes, strict=True):
        labels = [f"{key} {one_line(value)}" for key, value in change.items()]
        number = still_of(scene, span)
        varied = [curve for curve in changing_curves(scene) if curve.key in change][:MOST_CURVES]
        strips = plots(varied, span_of(scene, None), marked=[number], width=THUMBNAIL_WIDTH)
        yield Thumbnail(labels, _picture(_small_renderer(scene), number), strips)


def _columns_for(count: int, axes: list[Axis]) -> int:
    """The second axis, or else a grid near a square that leaves few gaps in its last row."""
    if len(axes) > 1:
        return len(axes[1].values)
    if count <= MOST_IN_ONE_ROW:
        return count
    square = math.ceil(math.sqrt(count))
    return min(square, square + 1, key=lambda columns: -count % columns)


def _lines(labels: list[str]) -> list[str]:
    """As many labels to a line as fit under a thumbnail."""
    lines = labels[:1]
    for label in labels[1:]:
        joined = lines[-1] + LABEL_SPACING + label
        if FONT.getlength(joined) <= THUMBNAIL_WIDTH:
            lines[-1] = joined
        else:
            lines.append(label)
    return lines


def _stacked(images: Sequence[Image.Image], margin: int = 0) -> Image.Image:
    width = max(image.width for image in images)
    stack = Image.new("RGB", (width + 2 * margin, sum(image.height for image in images) + 2 * margin), PAPER)
    top = margin
    for image in images:
        stack.paste(image, (margin, top))
        top += image.height
    return stack


def _cell(thumbnail: Thumbnail) -> Image.Image:
    lines = _lines(thumbnail.labels)
    width = min(max(math.ceil(FONT.getlength(line)) for line in lines), THUMBNAIL_WIDTH)
    return _stacked([thumbnail.image, *(text_strip(line, width) for line in lines), *thumbnail.plots])


def _arranged(thumbnails: list[Thumbnail], columns: int) -> Image.Image:
    cells = [_cell(thumbnail) for thumbnail in thumbnails]
    step_x = max(cell.width for cell in cells) + GAP
    step_y = max(cell.height for cell in cells) + GAP
    rows = math.ceil(len(cells) / columns)
    grid = Image.new("RGB", (columns * step_x - GAP, rows * step_y - GAP), PAPER)
    for index, cell in enumerate(cells):
        row, column = divmod(index, columns)
        grid.paste(cell, (column * step_x, row * step_y))
    return grid


def _curve_strips(curves: list[NamedCurve], span: range, width: int) -> list[Image.Image]:
    strips = plots(curves[:MOST_CURVES], span, marked=_spread_over(span), width=width)
    if len(curves) > MOST_CURVES:
        strips.append(text_strip(f"Curves not shown: {len(curves) - MOST_CURVES:,}", width))
    return strips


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
        parts = [_arranged(thumbnails, _columns_for(len(thumbnails), axes))]
    else:
        (scene,) = scenes
        frames = span_of(scene, span)
        curves = changing_curves(scene)
        thumbnails = list(_across_time(scene, _spread_over(frames), curves[:MOST_CURVES]))
        grid = _arranged(thumbnails, _columns_for(len(thumbnails), axes))
        parts = [grid, *_curve_strips(curves, frames, grid.width)]
    inputs = {file for scene in scenes for file in scene.inputs}
    save(_stacked(parts, margin=GAP), output, inputs)
    return len(thumbnails)
