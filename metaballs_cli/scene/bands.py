"""Pairing thresholds with colours."""

from typing import NamedTuple

from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.scene.color import Color, ramp
from metaballs_cli.scene.colors import parse_color
from metaballs_cli.scene.curves import Curve, Moment, constant
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.rules import ONE_EDGE_STYLES, overruled

LOWEST_LEVEL, HIGHEST_LEVEL = 80, 210  # the span of automatic thresholds


class Bands(NamedTuple):
    """One frame's levels, rising, with their colours."""

    levels: tuple[float, ...]
    colors: tuple[Color, ...]
    background: Color


class BandCurves(NamedTuple):
    """A scene's thresholds and colours, with nothing left automatic."""

    levels: tuple[Curve[float], ...]
    colors: tuple[Curve[Color], ...]
    background: Curve[Color]

    def at(self, moment: Moment) -> Bands:
        levels = [level.at(moment) for level in self.levels]
        colors = [color.at(moment) for color in self.colors]
        if len(levels) == len(colors):
            colors = [color for _, color in sorted(zip(levels, colors, strict=True), key=lambda band: band[0])]
        return Bands(tuple(sorted(levels)), tuple(colors), self.background.at(moment))


def _mean(level: Curve[float]) -> float:
    return level.mean


def _spread(count: int, lowest: float = LOWEST_LEVEL, highest: float = HIGHEST_LEVEL) -> tuple[Curve[float], ...]:
    return tuple(constant(round(lowest + (highest - lowest) * index / max(count - 1, 1), 2)) for index in range(count))


def _colors_for(levels: tuple[Curve[float], ...], colors: tuple[Curve[Color], ...]) -> tuple[Curve[Color], ...]:
    """The same run of colours, in as many steps as there are levels, and in their order."""
    count = len(levels)
    if count == 1:
        return (colors[len(colors) // 2],)
    stops = max(len(color.stops) for color in colors)
    runs = [[color.stops[stop % len(color.stops)] for color in colors] for stop in range(stops)]
    steps = [Curve(tuple(ramp(run, step / (count - 1)) for run in runs)) for step in range(count)]
    rising = sorted(range(count), key=lambda index: _mean(levels[index]))
    return tuple(steps[rising.index(index)] for index in range(count))


def _levels_for(count: int, levels: tuple[Curve[float], ...]) -> tuple[Curve[float], ...]:
    """Levels that keep the outer edge where it was."""
    if count < len(levels):
        return tuple(sorted(levels, key=_mean)[index * len(levels) // count] for index in range(count))
    lowest, highest = min(levels, key=_mean), _mean(max(levels, key=_mean))
    if len(levels) == 1:
        highest += (255 - highest) * 0.75
    return (lowest, *_spread(count, _mean(lowest), highest)[1:])


def pair(scene: Scene) -> Scene:
    """Make the thresholds and colours that were given agree in number. The one from the lower layer gives way."""
    levels, colors = scene.threshold, scene.color
    if levels and scene.style in ONE_EDGE_STYLES:
        if len(levels) > 1 and not overruled(scene, "threshold", "style"):
            raise scene.error("threshold", f"the {scene.style} style has one edge, so it takes one threshold")
        return scene.unchecked(threshold=(min(levels, key=_mean),))
    if not levels or not colors or len(levels) == len(colors):
        return scene
    if scene.origin("color").rank < scene.origin("threshold").rank and (len(levels) > 1 or scene.style != "gradient"):
        return scene.unchecked(color=_colors_for(levels, colors))
    if scene.style == "outline" and len(colors) < len(levels):  # the lines stay, and share the colours
        return scene.unchecked(color=tuple(colors[index * len(colors) // len(levels)] for index in range(len(levels))))
    if overruled(scene, "threshold", "color style") or (len(levels) == 1 and scene.style == "gradient"):
        return scene.unchecked(threshold=_levels_for(len(colors), levels))
    problem = f"has {len(colors)} where there are {len(levels)} thresholds; give one colour for each threshold"
    raise scene.error("color", problem)


def bands_of(scene: Scene) -> BandCurves:
    background, *palette = (constant(parse_color(color)) for color in PALETTES[scene.palette].split())
    colors, levels = scene.color or tuple(palette), scene.threshold
    if scene.style in ONE_EDGE_STYLES:
        levels = levels or _spread(1)
    elif levels is None:
        levels = _spread(len(colors))
    elif scene.color is None and len(levels) == 1 and scene.style == "gradient":
        levels = _levels_for(len(colors), levels)
    elif scene.color is None:
        colors = _colors_for(levels, colors)
    return BandCurves(levels, colors, scene.background or background)


def alphas(scene: Scene) -> set[int]:
    """Every alpha among the scene's colours."""
    bands = bands_of(scene)
    sweeps = [bands.background, *bands.colors, *(ball.color for ball in scene.ball if ball.color)]
    return {alpha for sweep in sweeps for alpha in sweep.alphas}
