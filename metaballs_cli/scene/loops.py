"""Whether the paths that users wrote come back to their start, and after how many frames."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Keys, Path, Table
from metaballs_cli.scene.units import to_fraction

WHOLE_ENOUGH = 1e-6  # of a lap: far less than a pixel, and far more than a rounding error


class WrittenPath(NamedTuple):
    path: Path
    where: tuple[str | int, ...]  # the keys that lead to it


def _written_paths(scene: Scene) -> Iterator[WrittenPath]:
    if scene.path and scene.path.step is not None:
        speed = scene.speed.first if scene.speed.is_constant else 1  # a curve's laps are rounded, and close
        at_speed = replace(scene.path, step=scene.path.step * speed)
        yield WrittenPath(at_speed, ("path",))
    for index, ball in enumerate(scene.ball):
        yield WrittenPath(ball.path, ("ball", index, "path"))


def _period(path: Path) -> int:
    """The fewest frames in which a table with its own step comes back to its start. Other paths fit any clip."""
    if not isinstance(path, Table) or not path.step or len(path.points) == 1:
        return 1
    laps_per_frame = to_fraction(path.step) / len(path.points)
    return laps_per_frame.denominator


def shortest_loop(scene: Scene) -> int:
    """The fewest frames in which every written path closes."""
    return math.lcm(*{_period(written.path) for written in _written_paths(scene)})


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < WHOLE_ENOUGH


def nearest_moving(laps: float) -> int:
    """The nearest whole number of laps but 0, which would hold the ball still."""
    if round(laps) == 0:
        return 1 if laps > 0 else -1
    return round(laps)


def _open_table_problem(table: Table, frames: int) -> str | None:
    count = len(table.points)
    if not table.step or count == 1:
        return None
    laps = frames * table.step / count
    if _is_whole(laps):
        return None
    period = _period(table)
    closing_frames = max(1, round(frames / period)) * period
    closing_step = nearest_moving(laps) * count / frames
    fixes = f"step = {closing_step:.15g}, or --no-loop"
    if closing_frames <= limits.FRAMES:
        fixes = f"--frames {closing_frames}, {fixes}"
    return f"{count} points at step {table.step:g} do not close in {frames} frames. Use {fixes}"


def _open_path_problem(path: Path, frames: int) -> str | None:
    """Why the path does not close, if it does not."""
    if isinstance(path, Table):
        return _open_table_problem(path, frames)
    for cycles in path.cycle_counts():
        if not _is_whole(cycles):
            return f"{cycles:g} cycles cannot loop. Use {nearest_moving(cycles)}, or --no-loop"
    return None


def check_keys(scene: Scene) -> None:
    for index, ball in enumerate(scene.ball):
        if isinstance(ball.path, Keys):
            try:
                ball.path.check(scene.clock)
            except Invalid as error:
                raise scene.error("ball", error.problem, index, "path", "keys") from None


def check_closed(scene: Scene) -> None:
    if scene.path and scene.path.step is None and scene.speed.is_constant and not _is_whole(scene.speed.first):
        problem = "on a path it counts laps, which must be whole to loop"
        raise scene.error("speed", f"{problem}. Use {nearest_moving(scene.speed.first)}, or --no-loop")
    for written in _written_paths(scene):
        if reason := _open_path_problem(written.path, scene.frames):
            key, *within = written.where
            raise scene.error(str(key), reason, *within)
