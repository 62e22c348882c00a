"""Pairing thresholds with colours."""

from typing import NamedTuple

from metaballs_cli.scene.clock import Moment
from metaballs_cli.scene.color import Color, ramp
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.enforcing import overruled
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.palettes import colors_of

type LevelCurves = tuple[Curve[float], ...]
type ColorCurves = tuple[Curve[Color], ...]

# The span of automatic thresholds.
LOWEST_LEVEL = 80
HIGHEST_LEVEL = 210
HEADROOM_USED = 0.75  # levels added above a lone threshold go this far towards 255, which few pixels reach


class Bands(NamedTuple):
    """One frame's levels, rising, with their colours."""

    levels: tuple[float, ...]
    colors: tuple[Color, ...]
    background: Color


class BandCurves(NamedTuple):
    """A scene's thresholds and colours, with nothing left automatic."""

    levels: LevelCurves
    colors: ColorCurves
    background: Curve[Color]

    @property
    def are_constant(self) -> bool:
        colors = (*self.colors, self.background)
        return all(level.is_constant for level in self.levels) and all(color.is_constant for color in colors)

    def at(self, moment: Moment) -> Bands:
        levels = [level.at(moment) for level in self.levels]
        colors = [color.at(moment) for color in self.colors]
        if len(levels) == len(colors):  # each colour stays with its level when levels cross
            colors = [colors[index] for index in _rising_order(levels)]
        return Bands(tuple(sorted(levels)), tuple(colors), self.background.at(moment))


def _rising_order(levels: list[float]) -> list[int]:
    return sorted(range(len(levels)), key=lambda index: levels[index])


def _rising(levels: LevelCurves) -> list[Curve[float]]:
    return sorted(levels, key=lambda level: level.mean)


def _spread(count: int, lowest: float = LOWEST_LEVEL, highest: float = HIGHEST_LEVEL) -> LevelCurves:
    """Evenly spaced, and rounded so that they print well."""
    gaps = max(count - 1, 1)
    return tuple(constant(round(lowest + (highest - lowest) * index / gaps, 2)) for index in range(count))


def _evenly_picked(count: int, *, among: int) -> list[int]:
    """Indices from 0, which skip or repeat as they must."""
    return [index * among // count for index in range(count)]


def _color_along(colors: ColorCurves, position: float) -> Curve[Color]:
    """The colour `position` (0 to 1) of the way along the run, at each of the run's stops in time."""
    longest = max(colors, key=lambda color: len(color.stops))
    timing = longest.cues, longest.signal
    if any(not color.is_constant and (color.cues, color.signal) != timing for color in colors):  # no stops in common
        return colors[round(position * (len(colors) - 1))]
    stops = []
    for stop in range(len(longest.stops)):
        run = [color.stops[stop % len(color.stops)] for color in colors]
        stops.append(ramp(run, position))
    return Curve(tuple(stops), longest.cues, signal=longest.signal)


def _colors_for(levels: LevelCurves, colors: ColorCurves) -> ColorCurves:
    """The same run of colours, in as many steps as there are levels, and in their order."""
    count = len(levels)
    if count == 1:
        return (colors[len(colors) // 2],)
    order = _rising_order([level.mean for level in levels])
    return tuple(_color_along(colors, order.index(index) / (count - 1)) for index in range(count))


def _levels_for(colors: ColorCurves, levels: LevelCurves) -> LevelCurves:
    """As many levels as there are colours, with the outer edge where it was."""
    count = len(colors)
    rising = _rising(levels)
    if count < len(levels):
        return tuple(rising[index] for index in _evenly_picked(count, among=len(levels)))
    edge = rising[0]
    highest = rising[-1].mean
    if len(levels) == 1:
        highest += (255 - highest) * HEADROOM_USED
    return (edge, *_spread(count, edge.mean, highest)[1:])


def _matched(scene: Scene, levels: LevelCurves, colors: ColorCurves) -> tuple[LevelCurves, ColorCurves]:
    """As many of one as of the other. Those from the lower layer give way, and a palette's are the lowest."""
    style = scene.style_traits
    if style.is_ramp and len(levels) == 1:
        return _levels_for(colors, levels), colors
    if scene.color is None or scene.origin("color").rank < scene.origin("threshold").rank:
        return levels, _colors_for(levels, colors)
    if style.draws_lines and len(colors) < len(levels):  # the lines stay, and share the colours
        return levels, tuple(colors[index] for index in _evenly_picked(len(levels), among=len(colors)))
    if overruled(scene, "threshold", by=("color", "style")):
        return _levels_for(colors, levels), colors
    problem = f"has {len(colors)} where there are {len(levels)} thresholds; give one colour for each threshold"
    raise scene.error("color", problem)


def pair(scene: Scene) -> Scene:
    """Make the thresholds and colours that were given agree in number. Automatic ones stay automatic."""
    if not scene.threshold:
        return scene
    if scene.style_traits.one_edge:
        if len(scene.threshold) > 1 and not overruled(scene, "threshold", by=("style",)):
            raise scene.error("threshold", f"the {scene.style} style has one edge, so it takes one threshold")
        return scene.unchecked(threshold=(_rising(scene.threshold)[0],))
    if not scene.color or len(scene.threshold) == len(scene.color):
        return scene
    levels, colors = _matched(scene, scene.threshold, scene.color)
    return scene.unchecked(threshold=levels, color=colors)


def _following_poses(scene: Scene, colors: ColorCurves) -> ColorCurves:
    """As many colours, which change with the poses. One that has none of its own takes these, as they begin."""
    runs = [[color.first for color in pose.color or colors] for pose in scene.poses]
    positions = [index / (len(colors) - 1) for index in range(len(colors))] if len(colors) > 1 else [0.5]
    return tuple(scene.storyboard.color_curve([ramp(run, position) for run in runs]) for position in positions)


def pose_color(scene: Scene) -> Curve[Color]:
    """Where each ball has its own colour, the poses have theirs: dealt in turn, or the last for a lone pose."""
    dealt = bands_of(scene).colors
    if len(scene.poses) <= 1 and not any(pose.color for pose in scene.poses):
        return dealt[-1]
    colors = [pose.color[-1] if pose.color else dealt[index % len(dealt)] for index, pose in enumerate(scene.poses)]
    return scene.storyboard.color_curve([color.first for color in colors])


def bands_of(scene: Scene) -> BandCurves:
    """The scene's bands, with the palette standing in for whatever was not given."""
    palette = colors_of(scene.palette)
    colors = scene.color or tuple(constant(color) for color in palette.colors)
    if scene.style_traits.one_edge:
        levels = scene.threshold or _spread(1)
    elif scene.threshold is None:
        levels = _spread(len(colors))
    elif scene.color is None:
        levels, colors = _matched(scene, scene.threshold, colors)
    else:
        levels = scene.threshold
    if any(pose.color for pose in scene.poses) and not scene.style_traits.colors_balls:
        colors = _following_poses(scene, colors)
    background = scene.background or constant(palette.background)
    return BandCurves(levels, colors, background if isinstance(background, Curve) else constant(background.tone))


def _blob_colors(scene: Scene) -> list[Curve[Color]]:
    ball_colors = [ball.color for ball in scene.ball if ball.color]
    ball_colors += [color for pose in scene.pose for color in pose.color or ()]
    return [*bands_of(scene).colors, *ball_colors]


def blob_alphas(scene: Scene) -> set[int]:
    if scene.fill:
        return scene.fill.alphas
    return {alpha for color in _blob_colors(scene) for alpha in color.alphas}


def background_alphas(scene: Scene) -> set[int]:
    return (scene.background or bands_of(scene).background).alphas


def all_colors_cut(scene: Scene) -> bool:
    """Colours that balls carry blend into each other, so if one of them cuts, they all do."""
    return scene.cutout or (scene.style_traits.colors_balls and 0 in blob_alphas(scene))


def cuts(color: Curve[Color], scene: Scene) -> bool:
    """Whether its alpha goes through the background. One that fades to nothing cuts all the way, and so never jumps."""
    return 0 in color.alphas or all_colors_cut(scene)


def cutting_alphas(scene: Scene) -> set[int]:
    """The alphas that go through the background."""
    if all_colors_cut(scene):
        return blob_alphas(scene)
    if scene.fill:
        return set()
    return {alpha for color in _blob_colors(scene) if 0 in color.alphas for alpha in color.alphas}


def alphas(scene: Scene) -> set[int]:
    """Every alpha that the scene's colours leave in the finished picture."""
    behind = background_alphas(scene)
    return behind | (cutting_alphas(scene) if behind == {255} else blob_alphas(scene))
