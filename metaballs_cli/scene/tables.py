"""A CSV file's tracks as shares of the picture, with their gaps bridged."""

import json
import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext
from metaballs_cli.scene.table_times import is_even, row_times
from metaballs_cli.scene.units import ACROSS, DOWN, PIXELS_ADVICE, Point
from metaballs_cli.scene.values import number
lazy from metaballs_cli.assets.tables import read_tracks

if TYPE_CHECKING:
    from metaballs_cli.assets.tables import PointCells

ANY_UNITS = number(-(10**12), 10**12)
FIT_MARGIN = 0.2  # of the shorter side: room for a ball of the automatic size at the edge of its track
FIT_DIGITS = 6  # far finer than a pixel, and short in a stored scene
NAMES_SHOWN = 12


class Track(NamedTuple):
    name: str
    points: tuple[Point, ...]
    times: tuple[float, ...] | None = None  # the same for all of a file's tracks


def _fit_advice(file: Path) -> str:
    table = f'{{ file = {json.dumps(str(file), ensure_ascii=False)}, units = "fit" }}'
    return f'units = "fit" scales the points to the picture: --path {shlex.quote(table)}'


def _read_point(cells: PointCells, file: Path, context: ReadContext, fit: bool) -> Point:
    try:
        if fit:
            x, y = (ANY_UNITS.read(cell.removesuffix("px").removesuffix("%"), context) for cell in (cells.x, cells.y))
            return x, y
        return ACROSS.read(cells.x, context), DOWN.read(cells.y, context)
    except Invalid as error:
        problem = f"line {cells.line}: {error.problem}"
        is_out_of_range = problem.endswith(PIXELS_ADVICE) or "(in pixels)" in problem
        if is_out_of_range and not fit:
            problem += f". Or {_fit_advice(file)}"
        raise Invalid(problem) from None


def _bridged(known: dict[int, Point], times: Sequence[float]) -> tuple[Point, ...]:
    """A straight line across each gap. Before its first known point and after its last, a track holds still."""
    first = min(known)
    points = [known[first]] * first
    for (start, (x0, y0)), (end, (x1, y1)) in pairwise(known.items()):
        points.append((x0, y0))
        for index in range(start + 1, end):
            part = (times[index] - times[start]) / (times[end] - times[start])
            points.append((x0 + (x1 - x0) * part, y0 + (y1 - y0) * part))
    points += [known[max(known)]] * (len(times) - len(points))
    return tuple(points)


def _fitted(tracks: list[Track], picture_size: tuple[int, int]) -> list[Track]:
    """All tracks under one scale, in the middle of the picture."""
    width, height = picture_size
    margins = 2 * FIT_MARGIN * min(width, height)
    xs = [x for track in tracks for x, _ in track.points]
    ys = [y for track in tracks for _, y in track.points]
    units_per_pixel = max((max(xs) - min(xs)) / (width - margins), (max(ys) - min(ys)) / (height - margins)) or 1
    middle_x = (min(xs) + max(xs)) / 2
    middle_y = (min(ys) + max(ys)) / 2

    def share(offset: float, side: int) -> float:
        return round(0.5 + offset / units_per_pixel / side, FIT_DIGITS)

    return [
        Track(name, tuple((share(x - middle_x, width), share(y - middle_y, height)) for x, y in points), times)
        for name, points, times in tracks
    ]


def _is_mostly_outside(tracks: list[Track]) -> bool:
    inside = [0 <= x <= 1 and 0 <= y <= 1 for track in tracks for x, y in track.points]
    return 2 * sum(inside) < len(inside)


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:NAMES_SHOWN])
    return f"{shown} and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else shown


def _read_tracks(file: Path, context: ReadContext, fit: bool) -> list[Track]:
    table = read_tracks(file, may_be_large=context.in_pixels or fit)
    notes = list(table.notes)
    order, times = row_times(table.times, notes)
    uneven_times = times if times and not is_even(times) else None
    tracks = []
    empty = []
    gaps = 0
    for name, cells in table.tracks:
        in_order = [cells[row] for row in order]
        known = {index: _read_point(point, file, context, fit) for index, point in enumerate(in_order) if point}
        if known:
            tracks.append(Track(name, _bridged(known, uneven_times or range(len(cells))), uneven_times))
            gaps += len(cells) - len(known)
        else:
            empty.append(name)
    if not tracks:
        raise Invalid(f"has only blank points; a path takes 1 to {limits.TABLE_POINTS:,} rows of x,y")
    if all(track.points[0] == track.points[-1] for track in tracks):  # even times too say that a lap ends there
        tracks = [track._replace(times=times) for track in tracks]
    if empty:
        notes.append(f"tracks with no points were left out: {_listed(empty)}")
    if gaps:
        notes.append("1 missing point was bridged" if gaps == 1 else f"{gaps:,} missing points were bridged")
    if fit:
        tracks = _fitted(tracks, context.final_size)
    elif _is_mostly_outside(tracks):
        notes.append(f"most points lie outside the picture; {_fit_advice(file)}")
    context.notes.extend(f"{file.name}: {note}" for note in notes)
    return tracks


def read_table(file: Path, context: ReadContext, *, fit: bool = False) -> list[Track]:
    purpose = f"points, in pixels: {context.in_pixels}, fitted: {fit}"
    try:
        return context.read_once(file, purpose, lambda: _read_tracks(file, context, fit))
    except Invalid as error:
        raise Invalid(f"{file.name}: {error.problem}") from None


def names_of(tracks: list[Track]) -> str:
    return _listed([track.name for track in tracks])


def picked(tracks: list[Track], wanted: object) -> Track:
    """The track with that name or, for a whole number, at that place, counting from 1."""
    if type(wanted) is int and 1 <= wanted <= len(tracks):
        return tracks[wanted - 1]
    named = [track for track in tracks if isinstance(wanted, str) and track.name.casefold() == wanted.casefold()]
    if len(named) != 1:
        raise Invalid(f"takes a number from 1 to {len(tracks)}, or the name of one track: {names_of(tracks)}", "track")
    return named[0]
