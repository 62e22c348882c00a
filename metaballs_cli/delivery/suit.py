"""Suiting a scene to a format. What came with a preset or a rendered file gives way; what the user asked for stands."""

from typing import Any

from metaballs_cli.export.formats import Can, Format, names_that
from metaballs_cli.scene.bands import alphas
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.layers import checked
from metaballs_cli.scene.model import Rank, Scene
from metaballs_cli.scene.rules import without

MACROBLOCK = 16  # pixels a side
LEVEL_5_MACROBLOCKS = 36_864  # H.264 level 5.2, where most hardware players stop: 4096x2304


def _without_idle_settings(scene: Scene, format: Format, notes: list[str]) -> Scene:
    """One command or scene file may serve several formats."""
    for key, useful, why_not in (
        ("plays", Can.PLAYS in format.can, f"only {names_that(Can.PLAYS)} count plays"),
        ("quality", Can.QUALITY in format.can, f"it is for the lossy formats: {names_that(Can.QUALITY)}"),
        ("matte", format.name == "gif" and alphas(scene) != {255}, "it is for a GIF with a transparent background"),
        ("max_size", Can.SHRINK in format.can, f"it is for one file of {names_that(Can.SHRINK)}"),
    ):
        if getattr(scene, key) is None or useful:
            continue
        error = scene.error(key, f"has no effect on this {format.name}: {why_not}")
        if key == "max_size" and scene.origin(key).rank is Rank.FLAG:  # the file could come out too large
            raise error
        if scene.origin(key).rank >= Rank.FILE:
            notes.append(str(error))
        scene = without(scene, key)
    return scene


def _check_size(scene: Scene, format: Format, notes: list[str]) -> None:
    width, height = scene.size
    if max(scene.size) > format.longest_side:
        raise scene.error("size", f"{format.name} holds at most {format.longest_side:,} px a side")
    if format.even_sides and (width % 2 or height % 2):
        smaller = f"{max(2, width - width % 2)}x{max(2, height - height % 2)}"
        larger = f"{width + width % 2}x{height + height % 2}"
        beside = " or ".join(dict.fromkeys([smaller, larger]))
        raise scene.error("size", f"H.264 needs even sides, not {width}x{height}; use {beside}")
    if format.name == "mp4" and width * height > LEVEL_5_MACROBLOCKS * MACROBLOCK**2:
        notes.append(f"many phones, browsers and editors refuse H.264 above 4096x2304, and this is {width}x{height}")


def _give_way(scene: Scene, key: str, value: Any, problem: str, advice: str, notes: list[str]) -> Scene:
    """The scene with `key` changed to `value`, or made automatic by None. The user's own choice is refused instead."""
    if scene.origin(key).rank > Rank.STORED:
        raise scene.error(key, f"{problem}; {advice}")
    notes.append(str(scene.error(key, f"gave way, since {problem}")))
    return checked(without(scene, key) if value is None else scene.unchecked(**{key: value}))


def _opaque(colors: Curve[Color]) -> Curve[Color]:
    return colors.map(lambda color: color.with_alpha(255))


def _without_alphas(scene: Scene, unwanted: set[int], problem: str, advice: str, notes: list[str]) -> Scene:
    def has_some(colors: Curve[Color] | None) -> bool:
        return bool(colors and colors.alphas & unwanted)

    if has_some(scene.background):
        scene = _give_way(scene, "background", None, problem, advice, notes)
    if scene.color and any(map(has_some, scene.color)):
        scene = _give_way(scene, "color", tuple(map(_opaque, scene.color)), problem, advice, notes)
    if any(has_some(ball.color) for ball in scene.ball):
        raise scene.error("ball", f"{problem}; {advice}")
    return scene


def _suited_look(scene: Scene, format: Format, notes: list[str]) -> Scene:
    if Can.ALPHA not in format.can:
        advice = f"use {names_that(Can.ALPHA)}, or opaque colours"
        return _without_alphas(scene, set(range(255)), f"{format.name} has no transparency", advice, notes)
    if format.name == "gif" and not scene.matte:
        problem = "a GIF pixel is clear or opaque, never between"
        advice = "add --matte with the page's colour, or use webp or apng"
        scene = _without_alphas(scene, set(range(1, 255)), problem, advice, notes)
        if scene.glow and 0 in alphas(scene):
            scene = _give_way(scene, "glow", None, problem, advice, notes)
    if format.name == "svg":
        problem, advice = "SVG holds the bands and outline styles, without glow", "change the look, or use png"
        if scene.glow:
            scene = _give_way(scene, "glow", None, problem, advice, notes)
        if scene.style not in ("bands", "outline"):
            scene = _give_way(scene, "style", None, problem, advice, notes)
        if scene.depth is None:  # vectors are seen enlarged
            scene = scene.unchecked(depth=16)
    return scene


def suited(scene: Scene, format: Format, notes: list[str]) -> Scene:
    """The scene as `format` can hold it. Each change adds a line to `notes`."""
    _check_size(scene, format, notes)
    return _without_idle_settings(_suited_look(scene, format, notes), format, notes)
