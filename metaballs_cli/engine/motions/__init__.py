"""Paths for generated balls. A motion is one function that yields a path for each ball."""

from collections.abc import Iterator
from dataclasses import replace

from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.scene.loops import nearest_moving
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Path, Table


def _speed_along(table: Table, scene: Scene) -> float:
    """Nobody can aim a curve's mean at a whole number of laps, so it is rounded to one."""
    speed = scene.mean_speed
    if scene.speed.is_constant or not speed or table.step == 0:
        return speed
    if table.step is None:
        return nearest_moving(speed)
    laps = scene.frames * table.step / len(table.points)
    return nearest_moving(laps * speed) / laps if scene.loop else speed


def _around(table: Table, count: int, context: MotionContext) -> Iterator[Table]:
    """The balls are spread evenly round the table."""
    length = len(table.points)
    step = length / context.scene.frames if table.step is None else table.step
    for index in range(count):
        yield replace(table, start=table.start + index * length / count, step=step * _speed_along(table, context.scene))


def _to_the_end(table: Table, count: int, context: MotionContext) -> Iterator[Table]:
    """The balls start spread along the table. Their first lap ends on its last point, and so does each further one."""
    length = len(table.points)
    laps = _speed_along(table, context.scene)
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
