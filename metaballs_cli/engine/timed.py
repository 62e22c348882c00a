"""Tracks through points that have their own times: keys, and tables with a column of times."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from metaballs_cli.arrays import Floats, Integers
from metaballs_cli.engine.legs import Legs, Line
from metaballs_cli.engine.pacing import Track
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Keys, Table
from metaballs_cli.scene.timing import arrivals, leg_among


def _balls_by[T: Hashable](timings: Iterable[T]) -> dict[T, Integers]:
    """Balls that keep the same times are timed once."""
    members = defaultdict(list)
    for ball, timing in enumerate(timings):
        members[timing].append(ball)
    return {timing: np.array(balls) for timing, balls in members.items()}


def keys(paths: Sequence[Keys], scene: Scene) -> Track:
    legs = Legs([Line([key.to for key in path.keys], path.spline) for path in paths], scene)
    by_cues = _balls_by(path.cues for path in paths)
    timings = [(cues, arrivals(cues, scene.clock), balls) for cues, balls in by_cues.items()]

    def track(frames: Floats) -> Floats:
        progresses = [scene.clock.moment(frame).progress for frame in frames.ravel().tolist()]
        leg = np.empty((len(frames), len(paths)), np.int64)
        share = np.empty(leg.shape)
        for cues, times, balls in timings:
            reached = [leg_among(cues, times, progress) for progress in progresses]
            leg[:, balls] = [[each.start] for each in reached]
            share[:, balls] = [[each.share] for each in reached]
        return legs.at(leg, share)

    return track


def _entry_times(times: Sequence[float], *, is_closed: bool) -> Floats:
    """The times on the scale of an even table's entries. The way back to the first point, if any, takes one entry."""
    shares = (np.array(times) - times[0]) / (times[-1] - times[0])
    count = len(times)
    return shares * count if is_closed else np.append(shares * (count - 1), count)


def timed_table(paths: Sequence[Table], scene: Scene, entries: Track) -> Track:
    """`entries` says how far along each ball would be, if its points were evenly timed."""
    legs = Legs([Line(path.points, path.is_curved(by_default=scene.spline)) for path in paths], scene)
    times_by_id = {id(path.times): path.times or () for path in paths}
    by_times = _balls_by((id(path.times), scene.loop and path.points[0] == path.points[-1]) for path in paths)
    timings = [
        (_entry_times(times_by_id[times_id], is_closed=is_closed), balls)
        for (times_id, is_closed), balls in by_times.items()
    ]

    def track(frames: Floats) -> Floats:
        entry = entries(frames)[..., 0]
        leg = np.empty(entry.shape, np.int64)
        share = np.empty(entry.shape)
        for times, balls in timings:
            reached = np.searchsorted(times, entry[:, balls], side="right") - 1
            reached = np.minimum(reached, len(times) - 2)
            leg[:, balls] = reached
            share[:, balls] = (entry[:, balls] - times[reached]) / (times[reached + 1] - times[reached])
        return legs.at(leg, share)

    return track
