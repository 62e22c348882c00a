from collections.abc import Iterator
from dataclasses import replace

from metaballs_cli.engine.motions.context import MotionContext as MotionContext
from metaballs_cli.scene.paths import Path, Table


def _along(table: Table, troupe: MotionContext) -> Iterator[Table]:
    length, scene = len(table.points), troupe.scene
    step = length / scene.frames if table.step is None else table.step
    for index in range(len(troupe.radii)):
        yield replace(table, start=table.start + index * length / len(troupe.radii), step=step * scene.speed)


def _to_the_end(table: Table, troupe: MotionContext) -> Iterator[Table]:
    """The balls start spread along the table. Their first lap ends on its last point, and so does each further one."""
    length, scene = len(table.points), troupe.scene
    last = length - 1
    first = min(table.start % length, last)
    for index in range(len(troupe.radii)):
        start = first + index * (last - first) / len(troupe.radii)
        if scene.speed == 1:
            yield replace(table, start=start)
        else:
            entries = (last - start) * min(scene.speed, 1) + length * max(scene.speed - 1, 0)
            yield replace(table, start=start, step=entries / max(scene.frames - 1, 1))


def paths_for(troupe: MotionContext) -> list[Path]:
    """A path for each radius, and then those of any balls that the motion adds."""
    scene = troupe.scene
    if scene.path and scene.path.step is None and not scene.loop:
        return list(_to_the_end(scene.path, troupe))
    if scene.path:
        return list(_along(scene.path, troupe))
    return list(scene.motion_traits.load()(troupe))
