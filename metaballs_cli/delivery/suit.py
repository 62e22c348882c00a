"""Suiting a scene to a format. What came with a preset or a rendered file gives way; what the user asked for stands."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.delivery.sticker import refuse_masks
from metaballs_cli.export.formats import FORMATS, Can, Format, names_that
from metaballs_cli.scene.bands import alphas, background_alphas, cuts
from metaballs_cli.scene.checks import checked
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import SOURCE
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.enforcing import without
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.origins import Rank

OPAQUE = 255
PARTLY_CLEAR = frozenset(range(1, OPAQUE))
NOT_OPAQUE = PARTLY_CLEAR | {0}
PIXEL_FORMATS = "webp, mp4 or png"  # to suggest for a look that curves cannot hold
VECTOR_DEPTH = 16  # bits: vectors are seen enlarged


class Obstacle(NamedTuple):
    """Why a format cannot hold a setting, and what to do about it."""

    problem: str
    advice: str

    def __str__(self) -> str:
        return f"{self.problem}; {self.advice}"


def _idle_settings(scene: Scene, format: Format) -> dict[str, str]:
    """The settings that are given but that this format has no use for, each with the reason."""
    idle = {}
    if scene.plays is not None and Can.PLAYS not in format.can:
        idle["plays"] = f"only {names_that(Can.PLAYS)} count plays"
    if scene.quality is not None and Can.QUALITY not in format.can:
        idle["quality"] = f"it is for the lossy formats: {names_that(Can.QUALITY)}"
    if scene.columns is not None and not format.atlas_suffix:
        idle["columns"] = "it is for --format spritesheet"
    if scene.matte is not None and (not format.one_bit_alpha or alphas(scene) == {OPAQUE}):
        idle["matte"] = "it is for a GIF with a transparent background"
    if scene.max_size is not None and Can.SHRINK not in format.can:
        idle["max_size"] = f"it is for one file of {names_that(Can.SHRINK)}"
    return idle


def _without_idle_settings(scene: Scene, format: Format, notes: list[str]) -> Scene:
    """One command or scene file may serve several formats."""
    for key, reason in _idle_settings(scene, format).items():
        error = scene.error(key, f"has no effect on this {format.name}: {reason}")
        rank = scene.origin(key).rank
        if key == "max_size" and rank is Rank.FLAG:  # the file could come out too large
            raise error
        if rank >= Rank.FILE:
            notes.append(str(error))
        scene = without(scene, key)
    return scene


def _give_way(scene: Scene, key: str, obstacle: Obstacle, *, notes: list[str], value: Any = None) -> Scene:
    """The scene with `key` changed to `value`, or else made automatic. The user's own choice is refused instead."""
    if scene.origin(key).rank > Rank.STORED:
        raise scene.error(key, str(obstacle))
    notes.append(str(scene.error(key, f"gave way, since {obstacle.problem}")))
    if value is None:
        return checked(without(scene, key))
    return checked(scene.unchecked(**{key: value}))


def _opaque(colors: Curve[Color]) -> Curve[Color]:
    return colors.map(lambda color: color.with_alpha(OPAQUE))


def _without_alphas(scene: Scene, unwanted: frozenset[int], obstacle: Obstacle, *, notes: list[str]) -> Scene:
    def shows_some(colors: Curve[Color] | None) -> bool:
        if colors is None or unwanted.isdisjoint(colors.alphas):
            return False
        return cuts(colors, scene) or background_alphas(scene) != {OPAQUE}

    if unwanted & background_alphas(scene):
        scene = _give_way(scene, "background", obstacle, notes=notes)
    if scene.fill and unwanted & alphas(scene):
        scene = _give_way(scene, "fill", obstacle, notes=notes)
    if scene.color and any(map(shows_some, scene.color)):
        scene = _give_way(scene, "color", obstacle, notes=notes, value=tuple(map(_opaque, scene.color)))
    if any(shows_some(ball.color) for ball in scene.ball):
        raise scene.error("ball", str(obstacle))
    if unwanted & alphas(scene):
        raise scene.error("pose" if scene.pose else "palette", str(obstacle))
    return scene


def _without_alpha(scene: Scene, format: Format, notes: list[str]) -> Scene:
    obstacle = Obstacle(f"{format.name} has no transparency", f"use {names_that(Can.ALPHA)}, or opaque colours")
    return _without_alphas(scene, NOT_OPAQUE, obstacle, notes=notes)


def _with_one_bit_alpha(scene: Scene, format: Format, notes: list[str]) -> Scene:
    obstacle = Obstacle(
        problem=f"a {format.name.upper()} pixel is clear or opaque, never between",
        advice="add --matte with the page's colour, or use webp or apng",
    )
    scene = _without_alphas(scene, PARTLY_CLEAR, obstacle, notes=notes)
    if 0 in alphas(scene):
        if scene.finish_traits.is_sheer:
            scene = _give_way(scene, "finish", obstacle, notes=notes)
        for effect in scene.soft_effects:
            scene = _give_way(scene, effect, obstacle, notes=notes)
    return scene


def _traceable(scene: Scene, format: Format, notes: list[str]) -> Scene:
    styles = " and ".join(name for name, style in STYLES.items() if style.traceable)
    problem = f"{format.name.upper()} holds the {styles} styles, with no effects"
    obstacle = Obstacle(problem, f"change the look, or use {PIXEL_FORMATS}")
    if scene.finish is not None and scene.finish_traits.is_lit:
        scene = _give_way(scene, "finish", obstacle, notes=notes)
    for effect in scene.effects:
        scene = _give_way(scene, effect, obstacle, notes=notes)
    if scene.source_poses:
        blends = Obstacle(
            f"{format.name.upper()} cannot blend a logo's own colours", f"give other colours, or use {PIXEL_FORMATS}"
        )
        if any(pose.color == SOURCE for pose in scene.pose):
            raise scene.error("pose", str(blends))
        scene = _give_way(scene, "color", blends, notes=notes)
    flat = Obstacle(f"{format.name.upper()} holds flat colours on a flat background", obstacle.advice)
    if scene.scenery:
        scene = _give_way(scene, "background", flat, notes=notes)
    if scene.fill:
        scene = _give_way(scene, "fill", flat, notes=notes)
    if not (scene.style_traits.traceable or scene.dithers):  # a dither is written as squares
        scene = _give_way(scene, "style", obstacle, notes=notes)
    if scene.depth is None and not scene.is_pixel_art:
        scene = scene.unchecked(depth=VECTOR_DEPTH)
    return scene


def _jumps_in_the_loop(scene: Scene) -> Iterator[str]:
    """A note for each video that is cut off where the loop begins again."""
    for key, media in scene.media.items():
        count = media.footage.frame_count(scene.fps)
        if scene.loop and scene.frames > 1 and scene.frames % count:
            yield str(scene.error(key, f"jumps where the loop ends; --frames {count}, or a multiple, plays it whole"))


def suited(scene: Scene, format: Format, notes: list[str]) -> Scene:
    """The scene as `format` can hold it. Each change adds a line to `notes`."""
    if max(scene.output_size) > format.longest_side:
        key = "size" if max(scene.size) > format.longest_side else "scale"
        raise scene.error(key, f"{format.name} holds at most {format.longest_side:,} px a side")
    check = format.load().check
    if check:
        notes.extend(check(scene))
    if Can.ALPHA not in format.can:
        scene = _without_alpha(scene, format, notes)
    if format.one_bit_alpha and not scene.matte:
        scene = _with_one_bit_alpha(scene, format, notes)
    if format.vector:
        scene = _traceable(scene, format, notes)
    if format.sticker:
        refuse_masks(scene, format.sticker)
    if scene.audio and not format.sound:
        carriers = ", ".join(known.name for known in FORMATS.values() if known.sound)
        notes.append(f"{format.name} carries no sound, so only the picture follows it; {carriers} carry it")
    if Can.STILL not in format.can:
        notes.extend(_jumps_in_the_loop(scene))
    return _without_idle_settings(scene, format, notes)
