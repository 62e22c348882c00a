"""Which columns of a CSV hold x and y, by the names that people and trackers give them."""

import re
from typing import NamedTuple

from metaballs_cli.assets.rows import Row
from metaballs_cli.invalid import Invalid

PLAIN_AXIS = re.compile(r"(?:pos(?:ition)?[ _.]?)?([xy])(?![a-z0-9]).*", re.IGNORECASE)  # x, Y (px), pos_x
AXIS_IN_NAME = re.compile(r"(?<![A-Za-z{])[xyXY](?![A-Za-z])|(?<=[a-z])[XY]$")  # x1, nose.x, noseX; not vx or v_{x}
UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]$")
NOT_A_PLACE = re.compile(r"vel|velocity|speed|acc|accel|acceleration|err|error", re.IGNORECASE)
NAME_ROWS = ("individuals", "bodyparts")  # how DeepLabCut labels the rows of names above x and y
FRAME_NAMES = ("frame", "frame_idx")
TIME_NAMES = ("t", "time")
SUBJECT_NAMES = ("track", "track_id", "particle", "individual", "ball", "id")


class Pair(NamedTuple):
    name: str
    x: int
    y: int


class Header(NamedTuple):
    pairs: list[Pair]
    width: int
    unused: list[Pair]  # those beside a plain x and y
    frame: int | None = None
    time: int | None = None
    subject: int | None = None  # says whose point a row is, where each frame has several rows


def is_name_row(row: Row) -> bool:
    return any(cell.lower() in NAME_ROWS for cell in row.cells)


def _name_above(column: int, name_rows: list[Row]) -> str:
    names = [row.cells[column] for row in name_rows if column < len(row.cells)]
    return ".".join(filter(None, names))


def _named_pairs(cells: list[str], name_rows: list[Row]) -> list[Pair]:
    """Each x goes with the y whose name is otherwise the same."""
    columns: dict[str, dict[str, list[int]]] = {}
    for index, cell in enumerate(cells):
        title = UNIT.sub("", cell).strip()
        marks = list(AXIS_IN_NAME.finditer(title))
        if not marks:
            continue
        axis = marks[-1]
        name = (title[: axis.start()] + title[axis.end() :]).strip(" _.-:")
        name = name or _name_above(index, name_rows)
        if not NOT_A_PLACE.fullmatch(name):
            columns.setdefault(name, {"x": [], "y": []})[axis[0].lower()].append(index)
    pairs = [Pair(name, x, y) for name, axes in columns.items() for x, y in zip(axes["x"], axes["y"], strict=False)]
    return sorted(pairs, key=lambda pair: pair.x)


def _plain_pair(cells: list[str]) -> Pair | None:
    matches = [PLAIN_AXIS.fullmatch(cell) for cell in cells]
    axes = [found[1].lower() if found else None for found in matches]
    if axes.count("x") != 1 or axes.count("y") != 1:
        return None
    return Pair("", axes.index("x"), axes.index("y"))


def _with_name_from_above(pair: Pair, name_rows: list[Row]) -> Pair:
    if pair.name:
        return pair
    return pair._replace(name=_name_above(min(pair.x, pair.y), name_rows))


def _column(cells: list[str], names: tuple[str, ...]) -> int | None:
    lowered = [cell.lower() for cell in cells]
    return next((lowered.index(name) for name in names if name in lowered), None)


def check_no_lone_axis(row: Row) -> None:
    """Under `t,x`, the two columns are not a point."""
    names = {cell.lower() for cell in row.cells if cell}
    for axis, other in ("xy", "yx"):
        if axis in names and other not in names and names & {*TIME_NAMES, *FRAME_NAMES}:
            raise Invalid(f"line {row.line} names a column {axis}, but none {other}")


def as_header(row: Row, above: list[Row]) -> Header | None:
    """The row as a header, if it names an x and a y. Pairs that it does not name take the names `above` them."""
    name_rows = [other for other in above if is_name_row(other)]
    pairs = _named_pairs(row.cells, name_rows)
    unused = []
    if plain := _plain_pair(row.cells):
        unused = [pair for pair in pairs if pair.x != plain.x]
        pairs = [plain]
    if not pairs:
        return None
    return Header(
        pairs=[_with_name_from_above(pair, name_rows or above[-1:]) for pair in pairs],
        width=len(row.cells),
        unused=unused,
        frame=_column(row.cells, FRAME_NAMES),
        time=_column([UNIT.sub("", cell).strip() for cell in row.cells], TIME_NAMES),
        subject=_column(row.cells, SUBJECT_NAMES),
    )
