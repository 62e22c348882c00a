"""Reading and writing paths, and the files that they name."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
lazy import tomllib

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import (
    ReadContext,
    Schema,
    ValueKind,
    read_key,
    read_record,
    read_values,
    record_schema,
    tidy_keys,
    write_record,
)
from metaballs_cli.scene.files import locate
from metaballs_cli.scene.paths import PATH_KINDS, POINTS, Keys, Path, Sines, Table, Tracks
from metaballs_cli.scene.table_times import is_rising
from metaballs_cli.scene.tables import Track, names_of, picked, read_table
from metaballs_cli.scene.units import Point
from metaballs_cli.scene.values import choice, several

UNITS = choice(("shares", "pixels", "fit"))
TRACKS = several(POINTS, most=limits.BALLS)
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
