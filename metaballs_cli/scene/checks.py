"""From merged settings to a scene that can be rendered."""

import math
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from typing import Any

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene import bands, borrowed_looks, enforcing, floods, loops, pixel_art, source_colors
from metaballs_cli.scene.brushes import Brush, ImageBrush, with_ink
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.gradients import Gradient
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Gather
from metaballs_cli.scene.sound_checks import check_signal, frames_of_sound, with_sound
from metaballs_cli.scene.times import MILLISECONDS
from metaballs_cli.scene.timing import check_within


def _with_length(scene: Scene) -> Scene:
    """Its frames come from the duration if there is one, or else as given, or else from the sound or the paths."""
    if scene.duration is not None:
        frames = max(1, round(scene.duration * scene.fps))
        if frames > limits.FRAMES:
            raise scene.error("duration", f"makes {frames:,} frames, and the limit is {limits.FRAMES:,}")
        return scene.unchecked(frames=frames)
    if "frames" in scene.origins:
        return scene
    if frames_heard := frames_of_sound(scene):
        return scene.unchecked(frames=frames_heard)
    if len(scene.poses) > 1 or any(pose.hold or pose.morph for pose in scene.poses):
        frames = max(1, round(scene.storyboard.natural_frames))
        if frames > limits.FRAMES:
            raise scene.error("hold", f"the poses take {frames:,} frames, and the limit is {limits.FRAMES:,}")
        return scene.unchecked(frames=frames)
    frames = loops.shortest_loop(scene)
    if 1 < frames <= limits.FRAMES:
        return scene.unchecked(frames=frames)
    return scene


def _with_inked_brushes(scene: Scene) -> Scene:
    """`ink` describes the logo if there is one, and otherwise the image brushes."""
    brushes = {scene.brush, *(ball.brush for ball in scene.ball)}
    ink = "auto" if any(pose.shape for pose in scene.poses) else scene.ink
    stale = [brush for brush in brushes if isinstance(brush, ImageBrush) and brush.ink != ink]
    try:
        inked: dict[Brush | None, Brush | None] = {brush: with_ink(brush, ink) for brush in stale}
    except Invalid as error:
        raise scene.error("ink", error.problem) from None
    if not inked:
        return scene
    balls = tuple(replace(ball, brush=inked[ball.brush]) if ball.brush in inked else ball for ball in scene.ball)
    return scene.unchecked(brush=inked.get(scene.brush, scene.brush), ball=balls)


def _check_half_life(scene: Scene) -> None:
    if scene.decay_factor > limits.DECAY:
        frames_to_halve = math.log(0.5) / math.log(limits.DECAY)
        longest = math.floor(MILLISECONDS * frames_to_halve / scene.fps) / MILLISECONDS
        raise scene.error("decay", f"the longest half-life at {float(scene.fps):g} fps is {longest:g}s")


def _check_ball_count(scene: Scene) -> None:
    if scene.generated + len(scene.ball) > limits.BALLS:
        raise scene.error("balls", f"with the written balls, that is over the limit of {limits.BALLS:,}")


def _check_gathering(scene: Scene) -> None:
    if scene.has_artwork:
        return
    if scene.motion_traits.gathers:
        raise scene.error("motion", f"{scene.motion} needs --text or --shape to gather into")
    if any(isinstance(ball.path, Gather) for ball in scene.ball):
        raise scene.error("ball", "a gather path needs text or a shape to gather into")


def _check_pose_times(scene: Scene) -> None:
    if scene.poses and not scene.storyboard.natural_frames:
        raise scene.error("hold", "must be above 0 if --morph is 0")


def _check_flood(scene: Scene) -> None:
    if not scene.motion_traits.floods:
        return
    if scene.has_artwork or scene.ball:
        raise scene.error("motion", "a flood begins and ends empty, so it takes no text, shape or written balls")
    if scene.frames < floods.FEWEST_FRAMES:
        raise scene.error("motion", f"a flood needs at least {floods.FEWEST_FRAMES} frames, to come, cover and go")


def _check_radii(scene: Scene) -> None:
    """A sweep may pass through 0, but a radius may not stay there."""
    nothing = constant(0.0)
    if scene.radius == nothing:
        raise scene.error("radius", "must be above 0")
    for index, ball in enumerate(scene.ball):
        if ball.radius == nothing:
            raise scene.error("ball", "must be above 0", index, "radius")


def curves_in(record: object) -> Iterator[tuple[tuple[str | int, ...], Curve[Any]]]:
    """Every curve among a record's settings and those of its parts, with the keys that lead to it."""
    for key in settings_of(type(record)):
        value = getattr(record, key)
        if isinstance(value, Curve):
            yield (key,), value
        elif isinstance(value, Gradient):
            yield from (((key,), curve) for curve in value.curves)
        elif isinstance(value, tuple):
            for index, item in enumerate(value):
                if isinstance(item, Curve):
                    yield (key, index), item
                elif is_dataclass(item):
                    yield from (((key, index, *where), curve) for where, curve in curves_in(item))


def _check_curves(scene: Scene) -> None:
    for (key, *within), curve in curves_in(scene):
        try:
            check_signal(curve, str(key), scene)
            curve.check(scene.clock)
        except Invalid as error:
            raise scene.error(str(key), error.problem, *within) from None


def _check_start(scene: Scene) -> None:
    if scene.start is None:
        return
    try:
        check_within(scene.start, scene.clock)
    except Invalid as error:
        raise scene.error("start", error.problem) from None


def checked(scene: Scene) -> Scene:
    """The scene with its settings brought into agreement, or an error that says which cannot be."""
    scene = source_colors.with_mixing_style(scene)
    scene = pixel_art.with_only_given_colors(scene)
    scene = borrowed_looks.with_poses_leading(scene)
    scene = enforcing.enforce(scene)
    scene = with_sound(scene)
    scene = _with_length(scene)
    scene = _with_inked_brushes(scene)
    scene = source_colors.with_contrasting_ground(scene)
    scene = source_colors.with_ground_for_dark_colors(scene)
    scene = bands.pair(scene)
    if scene.loop:
        loops.check_closed(scene)
    loops.check_keys(scene)
    _check_curves(scene)
    _check_start(scene)
    _check_half_life(scene)
    _check_ball_count(scene)
    _check_gathering(scene)
    _check_pose_times(scene)
    _check_flood(scene)
    _check_radii(scene)
    pixel_art.check_scale(scene)
    return scene
