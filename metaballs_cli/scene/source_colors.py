"""What `color = "source"` decides for the rest of a scene: its style, its ground, and the colours beside the logo."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from metaballs_cli.scene.artwork import artwork_of
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.color import BLACK, WHITE, Color, decode_light, to_oklab
from metaballs_cli.scene.color_syntax import SOURCE
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.enforcing import overruled, without
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.assets.logos.swatch import swatch_of

if TYPE_CHECKING:
    from metaballs_cli.assets.logos.swatch import Swatch

MIXING_STYLE = "mix"
PAPER = Color(250, 249, 246)
# Contrast ratios with the background, as WCAG measures them.
VISIBLE = 1.6
ALL_BUT_LOST = 1.25
READABLE = (4.5, 3)  # what words should have, and what will do
LUMINANCE = (0.2126, 0.7152, 0.0722)
FLARE = 0.05
MOST_LOST = 0.3  # the share of a logo's outline that may vanish into the automatic background
LEAST_CHROMA = 0.04  # any less is a grey


def _without_source(scene: Scene) -> Scene:
    poses = tuple(replace(pose, color=pose.color or None) for pose in scene.pose)
    scene = scene.unchecked(pose=poses)
    return without(scene, "color") if scene.color == SOURCE else scene


def _rivals(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each setting that cannot go with a logo's own colours, and why."""
    if not scene.style_traits.colors_balls:
        yield "style", f"{scene.style} cannot show a logo's own colours; leave it out, and light them with --finish"
    if scene.dithers:
        yield "dither", "uses only the colours given, and a logo's own blend as it flows; give one of the two"
    if scene.fill:
        yield "fill", "would hide the logo's own colours; give one of the two"


def with_mixing_style(scene: Scene) -> Scene:
    """Only a style in which balls carry colours can bring a logo's."""
    if not scene.source_poses:
        if scene.color != SOURCE:
            return scene
        has_logo = any(pose.shape for pose in scene.poses)  # then each has colours of its own
        if not has_logo and not overruled(scene, "color", by=("text", "shape", "pose")):
            raise scene.error("color", "`source` is a logo's own colours, so it needs --shape")
        return without(scene, "color")

    key = "color" if scene.color == SOURCE else "pose"
    for rival, problem in _rivals(scene):
        if scene.origin(rival).rank < scene.origin(key).rank:
            scene = without(scene, rival)
        elif overruled(scene, key, by=(rival,)):
            return _without_source(scene)
        else:
            raise scene.error(rival, problem)
    return scene if scene.style_traits.colors_balls else scene.unchecked(style=MIXING_STYLE)


def _swatch(scene: Scene, index: int) -> Swatch:
    return swatch_of(artwork_of(scene, index, aspect=1))


def _luminance(color: Color) -> float:
    return sum(weight * decode_light(level) for weight, level in zip(LUMINANCE, color[:3], strict=True))


def _contrast(color: Color, ground: Color) -> float:
    """A clear ground could be any page, so every colour counts as showing on it."""
    if not ground.alpha:
        return math.inf
    darker, lighter = sorted([_luminance(color), _luminance(ground)])
    return (lighter + FLARE) / (darker + FLARE)


def _chroma(color: Color) -> float:
    return math.hypot(*to_oklab(color)[1:])


def _share_lost(swatch: Swatch, ground: Color) -> float:
    return sum(share for rgb, share in swatch.outline if _contrast(Color(*rgb), ground) < VISIBLE)


def with_contrasting_ground(scene: Scene) -> Scene:
    """A dark logo would vanish into the default background, so it gets a light one."""
    if not scene.source_poses or scene.origins.keys() & {"background", "palette"}:
        return scene
    swatches = [_swatch(scene, index) for index in scene.source_poses]
    usual = bands_of(scene).background.first
    lost = max(_share_lost(swatch, usual) for swatch in swatches)
    if lost > max(MOST_LOST, *(_share_lost(swatch, PAPER) for swatch in swatches)):
        return scene.unchecked(background=constant(PAPER))
    return scene


def with_ground_for_dark_colors(scene: Scene) -> Scene:
    """Blobs whose every colour is nearly black get the same light background as a dark logo."""
    if not scene.color or scene.origins.keys() & {"background", "palette"}:
        return scene
    if any(ball.color for ball in scene.ball) or any(pose.color for pose in scene.pose):
        return scene
    usual = bands_of(scene).background.first
    colors = [color for curve in scene.color for color in curve.stops]
    if all(color.alpha == PAPER.alpha and _contrast(color, usual) < ALL_BUT_LOST for color in colors):
        return scene.unchecked(background=constant(PAPER))
    return scene


class Companions:
    """The colours of what is not a logo, taken from the logos and chosen to show on the background."""

    def __init__(self, scene: Scene) -> None:
        self._ground = bands_of(scene).background.first
        self._colors = {index: [Color(*rgb) for rgb, _ in _swatch(scene, index).body] for index in scene.source_poses}

    def _showing(self, colors: list[Color], contrasts: tuple[float, ...]) -> list[Color]:
        """Hues with the first of the contrasts that some have. Failing that, greys, and then black or white."""
        hues = [color for color in colors if _chroma(color) >= LEAST_CHROMA]
        for candidates, contrast in product((hues, colors), contrasts):
            if showing := [color for color in candidates if _contrast(color, self._ground) >= contrast]:
                return showing
        return [max(WHITE, BLACK, key=lambda color: _contrast(color, self._ground))]

    def of_balls(self) -> list[Color]:
        every_color = dict.fromkeys(color for colors in self._colors.values() for color in colors)
        return self._showing(list(every_color), (VISIBLE,))

    def of_pose(self, index: int) -> Color:
        """The leading colour of the last logo up to this pose, or else of the first one."""
        logo = max((logo for logo in self._colors if logo <= index), default=min(self._colors))
        return self._showing(self._colors[logo], READABLE)[0]
