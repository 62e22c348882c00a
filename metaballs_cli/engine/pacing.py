"""Tracks, and the warp that a curve on `speed` gives to their time."""

from collections.abc import Callable, Sequence
from functools import wraps

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Path

# From frame numbers, shaped (frames, 1, 1), to shares of the stage, shaped (frames, balls, 2).
type Track = Callable[[Floats], Floats]


def _warped(frames: Floats, scene: Scene) -> Floats:
    """The frames at which a steady ball would have come as far. The ends of the clip stay put, so paths still close."""
    distances = np.asarray(scene.warp.distances)
    steps = len(distances) - 1
    end = scene.clock.end
    if not end or not distances[-1]:
        return np.zeros_like(frames)
    place = np.clip(frames / end, 0, 1) * steps
    step = np.minimum(place.astype(np.int64), steps - 1)
    come = distances[step] + (distances[step + 1] - distances[step]) * (place - step)
    warped: Floats = come / distances[-1] * end
    return warped


def paced[P: Path](make_track: Callable[[Sequence[P], Scene], Track]) -> Callable[[Sequence[P], Scene], Track]:
    """Marks a kind of track whose time follows a curve on `speed`."""

    @wraps(make_track)
    def make_paced_track(paths: Sequence[P], scene: Scene) -> Track:
        track = make_track(paths, scene)
        if scene.speed.is_constant:
            return track
        return lambda frames: track(_warped(frames, scene))

    return make_paced_track
