"""The kinds of path that a ball can follow. `engine.paths` turns each into positions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import Clock, Time
from metaballs_cli.scene.declare import (
    REQUIRED,
    ReadContext,
    Schema,
    ValueKind,
    read_key,
    read_record,
    read_values,
    record_kind,
    record_schema,
    setting,
    tidy_keys,
    write_record,
)
from metaballs_cli.scene.easing import DEFAULT_EASE, EASES, to_ease
from metaballs_cli.scene.files import locate
from metaballs_cli.scene.table_times import MOST_TIME, is_rising
from metaballs_cli.scene.tables import Track, names_of, picked, read_table
from metaballs_cli.scene.times import TIME
from metaballs_cli.scene.timing import Cue, Cues, check_cues
from metaballs_cli.scene.units import ACROSS, DOWN, POINT, Point, length
from metaballs_cli.scene.values import SWITCH, choice, number, row, several, whole

ANY_NUMBER = number(-limits.CYCLES, limits.CYCLES)
PAIR = row("X,Y", (ANY_NUMBER, ANY_NUMBER))
UNITS = choice(("shares", "pixels", "fit"))
POINTS = several(POINT, most=limits.TABLE_POINTS)
TRACKS = several(POINTS, most=limits.BALLS)
TIMES = several(number(-MOST_TIME, MOST_TIME), most=limits.TABLE_POINTS, least=2)
EASE = ValueKind(
    read=lambda value, _: to_ease(value),
    schema={"anyOf": [{"enum": list(EASES)}, {"type": "string"}]},
    metavar="NAME",
    choices=(*EASES, "cubic-bezier(a,b,c,d)"),
)
MIDDLE = (0.5, 0.5)


@dataclass(frozen=True)
class Wave:
    amplitude: float = setting(ACROSS, default=REQUIRED, help="How far the wave swings each way.")
    cycles: float = setting(ANY_NUMBER, default=REQUIRED, help="Swings in one clip.")
    phase: float = setting(ANY_NUMBER, default=0.0, help="Where the wave starts, in turns.")


WAVES_ACROSS = several(record_kind(Wave), most=limits.WAVES, least=0)


def _read_waves_down(value: object, context: ReadContext) -> object:
    """An amplitude in pixels is a share of its own axis, so these are read with the picture on its side."""
    width, height = context.picture_size
    return WAVES_ACROSS.read(value, context._replace(picture_size=(height, width)))


WAVES_DOWN = WAVES_ACROSS._replace(read=_read_waves_down)


class Path:
    """Where one ball goes. Each kind is a record of settings."""

    is_directed: ClassVar[bool] = False  # it says just where the ball is and when, whatever the region and the speed

    def cycle_counts(self) -> list[float]:
        """The numbers that must be whole for the path to close."""
        return []


@dataclass(frozen=True)
class Sines(Path):
    """center + the sum of amplitude * sin(2 pi (cycles * frame / frames + phase)), on each axis."""

    center: Point = setting(POINT, default=MIDDLE, help="The point that the waves swing about.")
    x: tuple[Wave, ...] = setting(WAVES_ACROSS, default=(), help="Waves across: tables of amplitude, cycles and phase.")
    y: tuple[Wave, ...] = setting(WAVES_DOWN, default=(), help="Waves down.")

    def cycle_counts(self) -> list[float]:
        return [wave.cycles for wave in self.x + self.y if wave.amplitude]


@dataclass(frozen=True)
class Table(Path):
    """Entry (start + frame * step) of a list of points, which wraps around."""

    points: tuple[Point, ...] = setting(
        POINTS,
        default=REQUIRED,
        help='Give [[x, y], ...], or file = "path.csv" beside the scene.',
    )
    start: float = setting(ANY_NUMBER, default=0.0, help="The entry at frame 0.")
    step: float | None = setting(
        ANY_NUMBER,
        help="Entries a frame; 1 is ROM playback.",
        automatic="one lap a clip; without loop, to the last point",
    )
    spline: bool | None = setting(SWITCH, help="Curve smoothly through the points.", automatic="the scene's")
    times: tuple[float, ...] | None = setting(
        TIMES, help="When each point is reached, in any unit; stretched to a lap.", automatic="even, or a CSV's"
    )

    def __post_init__(self) -> None:
        if self.times and len(self.times) != len(self.points):
            raise Invalid(f"has {len(self.times):,} values for {len(self.points):,} points; give one for each", "times")

    def is_curved(self, *, by_default: bool) -> bool:
        return by_default if self.spline is None else self.spline

    def one_for_each_track(self) -> list["Table"]:
        return [self]


@dataclass(frozen=True)
class Tracks(Table):
    """Several lists of points, all of one length, that play in step. `points` is the first."""

    tracks: tuple[tuple[Point, ...], ...] = ()

    def one_for_each_track(self) -> list[Table]:
        return [Table(points, self.start, self.step, spline=self.spline, times=self.times) for points in self.tracks]


@dataclass(frozen=True)
class Key:
    to: Point = setting(POINT, default=REQUIRED, help="Where the ball is, as [x, y]; it may be outside the picture.")
    at: Time | None = setting(TIME, help="When it is there: 1.5s, 75f or 40%.", automatic="between its neighbours")
    ease: str = setting(EASE, default=DEFAULT_EASE, help="How it arrives.")


@dataclass(frozen=True)
class Keys(Path):
    """Places, each reached at its own time."""

    is_directed = True

    keys: tuple[Key, ...] = setting(
        several(record_kind(Key), most=limits.KEYS),
        default=REQUIRED,
        help='Give [{ at = "1s", to = [x, y], ease = "out" }, ...].',
    )
    spline: bool = setting(SWITCH, default=False, help="Curve smoothly through the keys.")

    @property
    def cues(self) -> Cues:
        return tuple(Cue(key.at, key.ease) for key in self.keys)

    def check(self, clock: Clock) -> None:
        """Raises `Invalid` if its times do not fit the clip."""
        check_cues(self.cues, clock, ends_as_it_starts=self.keys[0].to == self.keys[-1].to)


@dataclass(frozen=True)
class Orbit(Path):
    """A circle."""

    center: Point = setting(POINT, default=MIDDLE, help="The middle of the circle.")
    radius: float = setting(
        length(0, limits.COORDINATE), default=0.25, help="Its radius, as a share of the shorter side."
    )
    cycles: float = setting(ANY_NUMBER, default=1.0, help="Clockwise turns in one clip.")
    phase: float = setting(ANY_NUMBER, default=0.0, help="Where it starts, in turns from three o'clock.")

    def cycle_counts(self) -> list[float]:
        return [self.cycles]


@dataclass(frozen=True)
class Bounce(Path):
    """Straight lines between four walls."""

    center: Point = setting(POINT, default=MIDDLE, help="The middle of the room.")
    amplitude: Point = setting(POINT, default=(0.4, 0.35), help="How far the ball's centre goes each way.")
    cycles: Point = setting(PAIR, default=(1.0, 2.0), help="Round trips in one clip, across and down.")
    phase: Point = setting(PAIR, default=(0.0, 0.0), help="Where each trip starts, in turns.")

    def cycle_counts(self) -> list[float]:
        return list(self.cycles)


@dataclass(frozen=True)
class Drift(Path):
    """Smooth noise."""

    center: Point = setting(POINT, default=MIDDLE, help="The point that it floats about.")
    amplitude: Point = setting(POINT, default=(0.35, 0.35), help="The furthest that it strays.")
    turns: int = setting(whole(3, limits.CYCLES), default=5, help="Changes of direction in one clip.")
    seed: int = setting(whole(0, 2**32 - 1), default=0, help="Which noise.")


@dataclass(frozen=True)
class Lava(Path):
    """Up and down, lingering at both ends."""

    center: Point = setting(POINT, default=MIDDLE, help="The point halfway up.")
    rise: float = setting(DOWN, default=0.35, help="How far it goes above and below that.")
    sway: float = setting(ACROSS, default=0.02, help="How far it leans to each side.")
    cycles: float = setting(ANY_NUMBER, default=1.0, help="Rises in one clip.")
    phase: float = setting(ANY_NUMBER, default=0.0, help="Where it starts, in turns from the bottom.")

    def cycle_counts(self) -> list[float]:
        return [self.cycles]


@dataclass(frozen=True)
class Gather(Sines):
    """Sines, until the ball melts and flows into the first pose."""

    target: Point | None = setting(POINT, help="The part of the pose that it makes for.", automatic="the nearest")


PATH_KINDS: dict[str, type[Path]] = {
    "sines": Sines,
    "table": Table,
    "keys": Keys,
    "orbit": Orbit,
    "bounce": Bounce,
    "drift": Drift,
    "lava": Lava,
    "gather": Gather,
}
KIND_NAMES = {kind: name for name, kind in PATH_KINDS.items()}
KIND = choice(PATH_KINDS)


def _table_of(tracks: Sequence[tuple[Point, ...]], other_keys: dict[str, Any], context: ReadContext) -> Table:
    values = read_values(Table, other_keys, context, also=("kind", "units", "file", "track"))
    if not is_rising(values.get("times", ())):
        raise Invalid("must each be later than the one before", "times")
    if len(tracks) == 1:
        return Table(tracks[0], **values)
    return Tracks(tracks[0], tracks=tuple(tracks), **values)


def _table_from_file(tracks: list[Track], other_keys: dict[str, Any], context: ReadContext) -> Table:
    """A `step` counts rows, so with one the file's times are not used."""
    path = _table_of([track.points for track in tracks], other_keys, context)
    if path.times or path.step is not None:
        return path
    return replace(path, times=tracks[0].times)


def _read_table_with_file(table: dict[str, Any], context: ReadContext, *, fit: bool, shared: bool) -> Table:
    if "points" in table:
        raise Invalid("give points or file, not both")
    try:
        tracks = read_table(locate(table.pop("file"), context), context, fit=fit)
    except Invalid as error:
        raise error.under("file") from None
    if "track" in table:
        tracks = [picked(tracks, table.pop("track"))]
    if len(tracks) > 1 and not shared:
        advice = f'Pick one, as in track = "{tracks[0].name}", or use --path for a ball on each'
        raise Invalid(f"has {len(tracks)} tracks ({names_of(tracks)}), and a ball follows one. {advice}", "file")
    return _table_from_file(tracks, table, context)


def _read_written_tracks(table: dict[str, Any], context: ReadContext) -> Table:
    if "points" in table:
        raise Invalid("give points or tracks, not both")
    tracks = read_key(TRACKS, table.pop("tracks"), context, key="tracks")
    if len({len(track) for track in tracks}) > 1:
        raise Invalid("must all have the same number of points", "tracks")
    return _table_of(tracks, table, context)


def _implied_kind(table: dict[str, Any]) -> type[Path]:
    if table.keys() & {"points", "file", "tracks"}:
        return Table
    return Keys if "keys" in table else Sines


def _read_path(value: object, context: ReadContext, *, shared: bool = False) -> Path:
    """A `shared` path is for generated balls, and may have several tracks."""
    table = tidy_keys(value)
    name = read_key(KIND, table.pop("kind", KIND_NAMES[_implied_kind(table)]), context, key="kind")
    kind = PATH_KINDS[name]
    units = None
    if "units" in table:
        units = read_key(UNITS, table.pop("units"), context, key="units")
        context = context._replace(in_pixels=units == "pixels")
    if kind is Table and "file" in table:
        return _read_table_with_file(table, context, fit=units == "fit", shared=shared)
    if units == "fit":
        raise Invalid('"fit" is for the points of a CSV, given as file = "NAME.csv"', "units")
    if kind is Table and shared and "tracks" in table:
        return _read_written_tracks(table, context)
    if kind is Table and "points" in table:
        return _table_of([read_key(POINTS, table.pop("points"), context, key="points")], table, context)
    return read_record(kind, table, context, also=("kind", "units", "file"))


def _write_path(path: Path) -> dict[str, Any]:
    if not isinstance(path, Tracks):
        return {"kind": KIND_NAMES[type(path)], **write_record(path)}
    table = {"kind": KIND_NAMES[Table], **write_record(path), "tracks": TRACKS.write(path.tracks)}
    del table["points"]
    return table


def _path_schema(kind: type[Path], **also: Schema) -> Schema:
    other_keys: dict[str, Schema] = {"kind": {"const": KIND_NAMES[kind]}, "units": UNITS.schema}
    if kind is Table:
        other_keys["file"] = {"type": "string"}
        other_keys["track"] = {"type": ["string", "integer"]}
    return record_schema(kind, **other_keys, **also)


def _parse_inline_table(text: str) -> object:
    import tomllib

    try:
        return tomllib.loads(f"path = {text}")["path"]
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"is not a TOML table: {error}") from None


def _read_shared_table(value: object, context: ReadContext) -> Table:
    """A CSV file's name, a list of points, or a table, which a flag writes as { file = "route.csv", step = 1 }."""
    if isinstance(value, str) and value.startswith("{"):
        value = _parse_inline_table(value)
    elif isinstance(value, str | os.PathLike):
        return _table_from_file(read_table(locate(value, context), context), {}, context)
    elif isinstance(value, list | tuple):
        value = {"points": value}
    path = _read_path(value, context, shared=True)
    if not isinstance(path, Table):
        raise Invalid("takes a CSV file or a table of points; other kinds of path go in a [[ball]], or in `motion`")
    return path


PATH = ValueKind(
    read=_read_path,
    write=_write_path,
    schema={"anyOf": [_path_schema(kind) for kind in PATH_KINDS.values()]},
)
SHARED_TABLE = ValueKind(
    read=_read_shared_table,
    write=_write_path,
    schema={"anyOf": [{"type": ["string", "array"]}, _path_schema(Table, tracks=TRACKS.schema)]},
    metavar="FILE",
)
