"""A clip's length, and the check that every written path closes in it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from metaballs_cli import limits
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Path, Table

Where = tuple[str | int, ...]


def _written_paths(scene: Scene) -> Iterator[tuple[str, Where, Path]]:
    if scene.path and scene.path.step is not None:
        yield "path", (), replace(scene.path, step=scene.path.step * scene.speed)
    for index, ball in enumerate(scene.ball):
        yield "ball", (index, "path"), ball.path


def _period(path: Path) -> int:
    """The fewest frames in which a table with its own step comes back to its start."""
    if not isinstance(path, Table) or not path.step or len(path.points) == 1:
        return 1
    return (Fraction(path.step).limit_denominator(100_000) / len(path.points)).denominator


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < 1e-6


def _nearest_whole(number: float) -> int:
    return round(number) or int(math.copysign(1, number))


def with_length(scene: Scene) -> Scene:
    if scene.duration is not None:
        frames = max(1, round(scene.duration * scene.fps))
        if frames > limits.FRAMES:
            raise scene.error("duration", f"makes {frames:,} frames, and the limit is {limits.FRAMES:,}")
        return scene.unchecked(frames=frames)
    period = math.lcm(*{_period(path) for *_, path in _written_paths(scene)})
    return scene.unchecked(frames=period) if "frames" not in scene.origins and 1 < period <= limits.FRAMES else scene


def check_closed(scene: Scene) -> None:
    if scene.path and scene.path.step is None and not _is_whole(scene.speed):
        problem = f"on a path it counts laps, which must be whole to loop. Use {_nearest_whole(scene.speed)}"
        raise scene.error("speed", f"{problem}, or --no-loop")
    for key, where, path in _written_paths(scene):
        for cycles in path.cycle_counts():
            if not _is_whole(cycles):
                problem = f"{cycles:g} cycles cannot loop. Use {_nearest_whole(cycles)}, or --no-loop"
                raise scene.error(key, problem, *where)
        if isinstance(path, Table) and path.step and len(path.points) > 1:
            laps = scene.frames * path.step / len(path.points)
            if not _is_whole(laps):
                frames = max(1, round(scene.frames / _period(path))) * _period(path)
                step = _nearest_whole(laps) * len(path.points) / scene.frames
                fix = f"--frames {frames}, " * (frames <= limits.FRAMES) + f"step = {step:.15g}, or --no-loop"
                problem = f"{len(path.points)} points at step {path.step:g} do not close in {scene.frames} frames"
                raise scene.error(key, f"{problem}. Use {fix}", *where)
