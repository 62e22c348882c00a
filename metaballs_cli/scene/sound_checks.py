"""What a sound decides about a scene, and which curves may follow it."""

from dataclasses import replace
from typing import Any

from metaballs_cli.invalid import Invalid
from metaballs_cli.scene import enforcing
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import BallDefaults, Scene
from metaballs_cli.scene.origins import Rank
from metaballs_cli.scene.sound_track import SPECTRUM, Signal
lazy from metaballs_cli.assets.sound_signals import analyse


def _is_chosen(scene: Scene, key: str) -> bool:
    """A preset's length, or its looping, gives way to the sound."""
    return scene.origin(key).rank > Rank.PRESET


def _by_level(color: Curve[Color]) -> Curve[Color]:
    if color.signal == Signal(SPECTRUM):
        return replace(color, signal=Signal("level"), written=None)
    return color


def _with_shared_colors(scene: Scene) -> Scene:
    """Where a higher layer chose a style whose colours belong to no ball, they follow the level, not the spectrum."""
    if scene.color and not scene.style_traits.colors_balls and enforcing.overruled(scene, "color", by=("style",)):
        return scene.unchecked(color=tuple(_by_level(color) for color in scene.color))
    return scene


def with_sound(scene: Scene) -> Scene:
    """The scene with its sound analysed. Unless the user says otherwise, it plays once and is as long as the sound."""
    if scene.audio is None:
        return scene
    try:
        sound = analyse(scene.audio)
    except Invalid as error:
        raise scene.error("audio", error.problem) from None
    except OSError as error:
        raise scene.error("audio", f"cannot read {scene.audio}: {error.strerror}") from None
    if scene.audio_start >= sound.seconds:
        raise scene.error("audio_from", f"{scene.audio_from} is past the end of the sound ({sound.seconds:.6g}s)")
    if not _is_chosen(scene, "loop"):
        scene = scene.unchecked(loop=False)
    for key in ("frames", "duration"):
        if key in scene.origins and not _is_chosen(scene, key):
            scene = enforcing.without(scene, key)
    return _with_shared_colors(scene).unchecked(sound=sound)


def frames_of_sound(scene: Scene) -> int | None:
    if scene.sound is None:
        return None
    return max(1, round((scene.sound.seconds - scene.audio_start) * scene.fps))


def _belongs_to_balls(key: str, scene: Scene) -> bool:
    if key == "color":
        return scene.style_traits.colors_balls
    return key == "ball" or key in settings_of(BallDefaults)


def check_signal(curve: Curve[Any], key: str, scene: Scene) -> None:
    """Raises `Invalid` if the curve of the setting `key` follows a signal that it cannot have."""
    if curve.signal is None:
        return
    if scene.audio is None:
        raise Invalid(f"follows a sound (by {curve.signal.name}), and there is none; add --audio FILE")
    sizes = (scene.radius, scene.variety)
    if key in ("radius", "variety") and all(size and not size.is_constant for size in sizes):
        raise Invalid("when radius or variety follows a sound, the other must be a fixed value")
    if curve.signal.name == SPECTRUM and not _belongs_to_balls(key, scene):
        raise Invalid(
            "spectrum gives each ball its own band, so it is for radius, strength, stretch, angle, and colours with "
            "--style mix. Here, use level, bass, mid, treble or beat"
        )
