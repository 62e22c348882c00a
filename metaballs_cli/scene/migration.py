"""What the colours in a scene of format version 1 meant."""

from dataclasses import replace
from typing import Any

from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import Curve


def _barely_there(colors: Curve[Color]) -> Curve[Color]:
    return colors.map(lambda color: color.with_alpha(color.alpha or 1)) if 0 in colors.alphas else colors


def _without_holes(given: dict[str, Any]) -> dict[str, Any]:
    changed = dict(given)
    if "color" in given:
        changed["color"] = tuple(map(_barely_there, given["color"]))
    if "ball" in given:
        changed["ball"] = tuple(replace(ball, color=ball.color and _barely_there(ball.color)) for ball in given["ball"])
    return changed


def with_version_1_alphas(given: dict[str, Any]) -> dict[str, Any]:
    """There, every colour cut through the background. With a glow, none did."""
    if "cutout" in given:
        return given
    if given.get("glow"):
        background = given.get("background")
        return given if background and background.alphas == {0} else _without_holes(given)
    colors = [*given.get("color", ()), *(ball.color for ball in given.get("ball", ()) if ball.color)]
    if any(color.alphas - {0, 255} for color in colors):
        return given | {"cutout": True}
    return given
