"""A scene's curves on a contact sheet: their values for the labels, and a plot of each."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from metaballs_cli.pipeline.renderer import CHECK_COLORS
from metaballs_cli.scene.checks import curves_in
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import COLOR
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.canvas import CURVE_COLOR, FAINT, FONT, INK, PAPER, text_strip

PLOT_HEIGHT = 48
STRIP_HEIGHT = 16  # of a colour's
OVERSAMPLING = 3  # Pillow draws lines without smoothing
LINE_WIDTH = 2 * OVERSAMPLING
AXIS_HEIGHT = 22
TICK_LABEL_GAP = 12


class NamedCurve(NamedTuple):
    where: tuple[str | int, ...]  # the keys that lead to it
    curve: Curve[Any]
    scene: Scene

    @property
    def key(self) -> str | int:
        return self.where[0]

    @property
    def name(self) -> str:
        """Lists count from 1, as in "ball 2 radius"."""
        return " ".join(str(step + 1) if isinstance(step, int) else step for step in self.where)

    def at(self, number: int) -> Any:
        """Its value at a frame of the output."""
        return self.curve.at(self.scene.moment(self.scene.scene_frame(number)))

    def label(self, number: int) -> str:
        value = self.at(number)
        return f"{self.name} {COLOR.write(value) if isinstance(value, Color) else _short(value)}"


def _short(number: float) -> str:
    """Three digits, but never an exponent."""
    return np.format_float_positional(round(number, 4), precision=3, fractional=False, trim="-")


def changing_curves(scene: Scene) -> list[NamedCurve]:
    """Of balls that have the same curve, the first stands for all."""
    found: dict[tuple[object, Curve[Any]], NamedCurve] = {}
    for where, curve in curves_in(scene):
        if len(set(curve.stops)) > 1:
            setting = where[-1] if where[0] == "ball" else where
            found.setdefault((setting, curve), NamedCurve(where, curve, scene))
    return list(found.values())


def _color_strip(colors: list[Color]) -> Image.Image:
    strip = Image.fromarray(np.array([colors] * STRIP_HEIGHT, np.uint8))
    return Image.alpha_composite(Image.new("RGBA", strip.size, CHECK_COLORS[0]), strip).convert("RGB")


def _graph(values: list[float], ticks: list[int]) -> Image.Image:
    height = PLOT_HEIGHT * OVERSAMPLING
    graph = Image.new("RGB", (len(values) * OVERSAMPLING, height), PAPER)
    draw = ImageDraw.Draw(graph)
    for x in ticks:
        draw.line([(x * OVERSAMPLING + 1, 0), (x * OVERSAMPLING + 1, height)], FAINT, OVERSAMPLING)
    heights = np.interp(values, (min(values), max(values)), (height - LINE_WIDTH, LINE_WIDTH))
    draw.line([(x * OVERSAMPLING, y) for x, y in enumerate(heights.tolist())], CURVE_COLOR, LINE_WIDTH, joint="curve")
    return graph.reduce(OVERSAMPLING)


def _titled_plot(named: NamedCurve, span: range, ticks: list[int], width: int) -> list[Image.Image]:
    places = np.arange(width) * len(span) / width
    before = places.astype(int)
    values = {index: named.at(span[index]) for index in set(before.tolist())}
    if isinstance(named.curve.first, Color):
        return [text_strip(named.name, width), _color_strip([values[index] for index in before.tolist()])]
    indices, numbers = zip(*sorted(values.items()), strict=True)
    title = f"{named.name}: least {_short(min(numbers))}, most {_short(max(numbers))}"
    return [text_strip(title, width), _graph(np.interp(places, indices, numbers).tolist(), ticks)]


def _time_axis(ticks: dict[int, float], width: int) -> Image.Image:
    """Each tick's seconds, where there is room."""
    axis = Image.new("RGB", (width, AXIS_HEIGHT), PAPER)
    draw = ImageDraw.Draw(axis)
    free_from = 0.0
    for x, seconds in ticks.items():
        text = f"{seconds:.2f} s"
        end = x + FONT.getlength(text)
        if free_from <= x and end <= width:
            draw.text((x, AXIS_HEIGHT / 2), text, fill=INK, font=FONT, anchor="lm")
            free_from = end + TICK_LABEL_GAP
    return axis


def plots(curves: list[NamedCurve], span: range, *, marked: list[int], width: int) -> list[Image.Image]:
    """Strips to stack, which share one time axis, with a tick at each marked frame."""
    if not curves:
        return []
    fps = curves[0].scene.fps
    ticks = {span.index(number) * width // len(span): float(number / fps) for number in marked}
    strips = [strip for named in curves for strip in _titled_plot(named, span, list(ticks), width)]
    return [*strips, _time_axis(ticks, width)]
