"""Paths for generated balls. A motion is one function that yields a path for each ball."""

from collections.abc import Iterator
from dataclasses import replace

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.paths import Path, Table


def _around(table: Table, count: int, context: MotionContext) -> Iterator[Table]:
    """The balls are spread evenly round the table."""
    length = len(table.points)
    step = length / context.scene.frames if table.step is None else table.step
    for index in range(count):
        yield replace(table, start=table.start + index * length / count, step=step * context.scene.speed)


def _to_the_end(table: Table, count: int, context: MotionContext) -> Iterator[Table]:
    """The balls start spread along the table. Their first lap ends on its last point, and so does each further one."""
    length = len(table.points)
    laps = context.scene.speed
    last = length - 1
    first = min(table.start % length, last)
    for index in range(count):
        start = first + index * (last - first) / count
        if laps == 1:
            yield replace(table, start=start)
        else:
            entries = (last - start) * min(laps, 1) + length * max(laps - 1, 0)
            yield replace(table, start=start, step=entries / max(context.scene.frames - 1, 1))


def paths_for(context: MotionContext) -> list[Path]:
    """A path for each radius, and then those of any balls that the motion adds."""
    scene = context.scene
    if scene.path is None:
        motion = scene.motion_traits.load()
        return list(motion(context))
    spread = _to_the_end if scene.path.step is None and not scene.loop else _around
    tables = scene.path.one_for_each_track()
    balls = range(len(context.radii))
    # The balls are dealt to the tracks in turn.
    dealt = [spread(table, len(balls[place :: len(tables)]), context) for place, table in enumerate(tables)]
    return [next(dealt[ball % len(tables)]) for ball in balls]
