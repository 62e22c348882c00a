"""A pose's text or logo, with any fault laid at the setting that caused it."""

from metaballs_cli.assets.artwork import Artwork
from metaballs_cli.errors import InputError
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.assets.logos import read_logo
lazy from metaballs_cli.assets.text import UnreadableFont, set_text


def _error(scene: Scene, index: int, key: str, problem: str) -> InputError:
    is_poses_own = scene.pose and getattr(scene.pose[index], key) is not None
    if is_poses_own and scene.origin("pose").source:
        return scene.error("pose", problem, index, key)
    return scene.error(key, problem)


def artwork_of(scene: Scene, index: int, aspect: float) -> Artwork:
    """`aspect` is the width over the height of the box that the pose will be fitted in."""
    pose = scene.poses[index]
    if pose.shape:
        try:
            return read_logo(pose.shape, pose.ink or "auto", keeps_marks=index in scene.source_poses)
        except Invalid as error:
            raise _error(scene, index, "shape", error.problem) from None

    try:
        return set_text(pose.text or "", pose.font, pose.weight, aspect)
    except UnreadableFont as error:
        raise _error(scene, index, "font", error.problem) from None
    except Invalid as error:
        raise _error(scene, index, "text", error.problem) from None
