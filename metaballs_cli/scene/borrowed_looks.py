"""Words and logos that flow into each other take a preset's look, but neither its length nor its wandering balls."""

from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.enforcing import without
from metaballs_cli.scene.model import BALLS, MOTION, SOUND, Scene
from metaballs_cli.scene.origins import Rank

TIMING_KEYS = ("pose", "hold", "morph")


def _is_chosen(scene: Scene, key: str) -> bool:
    return scene.origin(key).rank > Rank.PRESET


def _without_presets(scene: Scene, *keys: str) -> Scene:
    for key in keys:
        if scene.origin(key).rank is Rank.PRESET:
            scene = without(scene, key)
    return scene


def _asks_for_balls(scene: Scene) -> bool:
    about_balls = [key for key, declared in settings_of(Scene).items() if declared.group in (BALLS, MOTION, SOUND)]
    return any(_is_chosen(scene, key) for key in about_balls if key != "seed")  # a seed also picks the drops


def with_poses_leading(scene: Scene) -> Scene:
    """A preset's length would rescale the holds, and its balls would hide the words."""
    if scene.motion_traits.floods:  # which takes no poses, and says so
        return scene
    if scene.has_morphs and any(_is_chosen(scene, key) for key in TIMING_KEYS):
        scene = _without_presets(scene, "duration", "frames")
    if len(scene.pose) > 1 and _is_chosen(scene, "pose") and not _asks_for_balls(scene):
        scene = _without_presets(scene, "balls", "motion")
    return scene
