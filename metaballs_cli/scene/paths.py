"""The kinds of path that a ball can follow. `engine.paths` turns each into positions."""

import os
import tomllib
from dataclasses import dataclass
from typing import Any

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import (
    REQUIRED,
    Context,
    Kind,
    read_key,
    read_record,
    record_kind,
    record_schema,
    setting,
    tidy_keys,
    write_record,
)
from metaballs_cli.scene.files import locate
from metaballs_cli.scene.tables import Point, read_table
from metaballs_cli.scene.values import ACROSS, DOWN, POINT, SWITCH, choice, length, number, row, several, whole

ANY_NUMBER = number(-limits.CYCLES, limits.CYCLES)
PAIR = row("X,Y", ANY_NUMBER, ANY_NUMBER)
UNITS = choice(("shares", "pixels"))
MIDDLE = (0.5, 0.5)


@dataclass(frozen=True)
class Wave:
    amplitude: float = setting(ACROSS, REQUIRED, "How far the wave swings each way.")
    cycles: float = setting(ANY_NUMBER, REQUIRED, "Swings in one clip.")
    phase: float = setting(ANY_NUMBER, 0.0, "Where the wave starts, in turns.")


def _waves(horizontal: bool) -> Kind:
    waves = several(record_kind(Wave), limits.WAVES, least=0)
    # An amplitude in pixels is a share of its own axis.
    return waves._replace(
        read=lambda value, at: waves.read(value, at if horizontal else at._replace(size=at.size[::-1]))
    )


@dataclass(frozen=True)
class Path:
    def cycle_counts(self) -> list[float]:
        """The numbers that must be whole for the path to close."""
        cycles = getattr(self, "cycles", ())
        return list(cycles) if isinstance(cycles, tuple) else [cycles]


@dataclass(frozen=True)
class Sines(Path):
    """center + the sum of amplitude * sin(2 pi (cycles * frame / frames + phase)), on each axis."""

    center: Point = setting(POINT, MIDDLE, "The point that the waves swing about.")
    x: tuple[Wave, ...] = setting(_waves(horizontal=True), (), "Waves across: tables of amplitude, cycles and phase.")
    y: tuple[Wave, ...] = setting(_waves(horizontal=False), (), "Waves down.")

    def cycle_counts(self) -> list[float]:
        return [wave.cycles for wave in self.x + self.y if wave.amplitude]


@dataclass(frozen=True)
class Table(Path):
    """Entry (start + frame * step) of a list of points, which wraps around."""

    points: tuple[Point, ...] = setting(
        several(POINT, limits.TABLE_POINTS), REQUIRED, 'Give [[x, y], ...], or file = "path.csv" beside the scene.'
    )
    start: float = setting(ANY_NUMBER, 0.0, "The entry at frame 0.")
    step: float | None = setting(
        ANY_NUMBER,
        None,
        "Entries a frame; 1 is ROM playback.",
        automatic="one lap a clip; without loop, to the last point",
    )
    spline: bool | None = setting(SWITCH, None, "Curve smoothly through the points.", automatic="the scene's")


@dataclass(frozen=True)
class Orbit(Path):
    """A circle."""

    center: Point = setting(POINT, MIDDLE, "The middle of the circle.")
    radius: float = setting(length(0, limits.COORDINATE, min), 0.25, "Its radius, as a share of the shorter side.")
    cycles: float = setting(ANY_NUMBER, 1.0, "Clockwise turns in one clip.")
    phase: float = setting(ANY_NUMBER, 0.0, "Where it starts, in turns from three o'clock.")


@dataclass(frozen=True)
class Bounce(Path):
    """Straight lines between four walls."""

    center: Point = setting(POINT, MIDDLE, "The middle of the room.")
    amplitude: Point = setting(POINT, (0.4, 0.35), "How far the ball's centre goes each way.")
    cycles: Point = setting(PAIR, (1.0, 2.0), "Round trips in one clip, across and down.")
    phase: Point = setting(PAIR, (0.0, 0.0), "Where each trip starts, in turns.")


@dataclass(frozen=True)
class Drift(Path):
    """Smooth noise."""

    center: Point = setting(POINT, MIDDLE, "The point that it floats about.")
    amplitude: Point = setting(POINT, (0.35, 0.35), "The furthest that it strays.")
    turns: int = setting(whole(3, limits.CYCLES), 5, "Changes of direction in one clip.")
    seed: int = setting(whole(0, 2**32 - 1), 0, "Which noise.")


@dataclass(frozen=True)
class Lava(Path):
    """Up and down, lingering at both ends."""

    center: Point = setting(POINT, MIDDLE, "The point halfway up.")
    rise: float = setting(DOWN, 0.35, "How far it goes above and below that.")
    sway: float = setting(ACROSS, 0.02, "How far it leans to each side.")
    cycles: float = setting(ANY_NUMBER, 1.0, "Rises in one clip.")
    phase: float = setting(ANY_NUMBER, 0.0, "Where it starts, in turns from the bottom.")


@dataclass(frozen=True)
class Gather(Sines):
    """Sines that give way to a target, where the ball melts into the text or shape."""

    target: Point = setting(POINT, MIDDLE, "Where the ball joins the shape.")


PATH_KINDS: dict[str, type[Path]] = {
    kind.__name__.lower(): kind for kind in (Sines, Table, Orbit, Bounce, Drift, Lava, Gather)
}
KIND_NAME = choice(PATH_KINDS)


def _read_path(value: object, context: Context) -> Path:
    table = tidy_keys(value)
    implied = "table" if table.keys() & {"points", "file"} else "sines"
    kind = PATH_KINDS[read_key(KIND_NAME, "kind", table.pop("kind", implied), context)]
    if "units" in table:
        context = context._replace(in_pixels=read_key(UNITS, "units", table.pop("units"), context) == "pixels")
    if kind is Table and "file" in table:
        if "points" in table:
            raise Invalid("give points or file, not both")
        points = read_key(
            Kind(lambda name, at: read_table(locate(name, at), at), {}), "file", table.pop("file"), context
        )
        return Table(**vars(read_record(Table, table | {"points": [MIDDLE]}, context)) | {"points": points})
    return read_record(kind, table, context, also=("kind", "units", "file"))


def _write_path(path: Path) -> dict[str, Any]:
    return {"kind": type(path).__name__.lower(), **write_record(path)}


def _path_schema(name: str) -> dict[str, Any]:
    file = {"file": {"type": "string"}} if name == "table" else {}
    return record_schema(PATH_KINDS[name], kind={"const": name}, units=UNITS.schema, **file)


def _read_shared_table(value: object, context: Context) -> Table:
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = tomllib.loads(f"path = {value}")["path"]
        except tomllib.TOMLDecodeError as error:
            raise Invalid(f"is not a TOML table: {error}") from None
    if isinstance(value, str | os.PathLike):
        return Table(read_table(locate(value, context), context))
    path = _read_path({"points": value} if isinstance(value, list | tuple) else value, context)
    if not isinstance(path, Table):
        raise Invalid("takes a CSV file or a table of points; other kinds of path go in a [[ball]], or in `motion`")
    return path


PATH = Kind(_read_path, {"anyOf": [_path_schema(name) for name in PATH_KINDS]}, write=_write_path)
SHARED_TABLE = Kind(
    _read_shared_table, {"anyOf": [{"type": ["string", "array"]}, _path_schema("table")]}, "FILE", _write_path
)
