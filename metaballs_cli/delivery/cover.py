"""When a flood covers the picture, as a time in the output."""

from itertools import groupby

from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.floods import covered_frames


def covered_at(clip: Clip) -> float | None:
    """The middle of the output's longest run of covered frames, in seconds. None if it has none."""
    scene = clip.scene
    if not scene.motion_traits.floods:
        return None
    covered = covered_frames(scene.frames)
    is_covered = [scene.scene_frame(number) in covered for number in clip.numbers()]
    runs = [list(run) for covers, run in groupby(range(clip.count), key=is_covered.__getitem__) if covers]
    if not runs:
        return None
    longest = max(runs, key=len)
    return float((longest[0] + longest[-1] + 1) / clip.fps / 2)
