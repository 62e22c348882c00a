"""The tracks in a CSV file: the x and y cells of each thing that moves."""

import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.assets.columns import Header, Pair, as_header, check_no_lone_axis, is_name_row
from metaballs_cli.assets.rows import SEPARATORS, Row, read_rows
from metaballs_cli.invalid import Invalid

NUMERIC = re.compile(r"[+\-\N{MINUS SIGN}]?[.,]?\d[\d.,]*(e[+-]?\d+)?\s*(px|%)?", re.IGNORECASE)
COMMENT = re.compile(r"```|\s*#(?![A-Z/0#]{2,}[!?]?\s*[,;\t|])")  # or a pasted fence; not #VALUE! or #N/A
SUMMARY = re.compile(r"(grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean|median|min|max|count", re.IGNORECASE)
THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2},\d{3}")  # 1,234
UNIT_NAME = re.compile(r"\(\D*\)|\[\D*\]|[mcµ]?m|m?s|sec|px|pixels?|%|-", re.IGNORECASE)
MISSING = {"", "nan", "na", "n/a", "#n/a", "#nv", "<na>", "null", "none", "-"}

SPARE_LINES = 100  # for titles, headers and totals


class PointCells(NamedTuple):
    """One point as it was written, units and all, but with any decimal comma made a point."""

    line: int
    x: str
    y: str


class TimeCell(NamedTuple):
    line: int
    text: str  # empty where the file gives none


class Track(NamedTuple):
    name: str
    points: list[PointCells | None]  # None where the tracker lost it


class PointTable(NamedTuple):
    tracks: list[Track]  # all of one length
    times: list[TimeCell]  # one for each point of a track
    notes: list[str]  # on what was left out


def _is_units_row(row: Row) -> bool:
    return all(UNIT_NAME.fullmatch(cell) for cell in row.cells if cell)


def _header_and_body(rows: list[Row]) -> tuple[Header | None, list[Row]]:
    """Titles above the body are passed over. A row with one number stays, to be refused as half a point."""
    header = None
    start = 0
    for index, row in enumerate(rows[:SPARE_LINES]):
        numbers = [cell for cell in row.cells if NUMERIC.fullmatch(cell)]
        if len(numbers) >= 2 and not is_name_row(row):  # parts may well be numbered
            break
        is_gap = all(cell.lower() in MISSING for cell in row.cells)
        is_title = index == start and header is None and not numbers and not is_gap
        if found := as_header(row, above=rows[:index]):
            header = found
            start = index + 1
        elif is_title or (header and index == start and _is_units_row(row)):
            start = index + 1
    if header is None and start:
        check_no_lone_axis(rows[start - 1])
    return header, rows[start:]


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha() and cell.lower() not in MISSING


def _summary_label(row: Row, body: list[Row]) -> str | None:
    """A total or footer is known by its label, or by being a last row with a word where no other row has one."""
    labels = [cell for cell in row.cells if _is_word(cell)]
    if not labels:
        return None
    numbers = sum(1 for cell in row.cells if NUMERIC.fullmatch(cell))
    if numbers >= 2 and any(SUMMARY.fullmatch(label.rstrip(" :")) for label in labels):
        return labels[0]
    is_last_of_several = row is body[-1] and len(body) > 2
    is_half_a_point = numbers == 1
    if is_last_of_several and not is_half_a_point and _is_word(row.cells[0]):
        return None if any(_is_word(other.cells[0]) for other in body[:-1]) else labels[0]
    return None


def _too_wide(row: Row, expected: int) -> Invalid:
    advice = "name the columns x and y in a header, and use semicolons if commas are decimal"
    return Invalid(f"line {row.line} has {len(row.cells)} values where {expected} are expected; {advice}")


def _check_width(row: Row, header: Header) -> None:
    first = header.pairs[0]
    if len(row.cells) <= max(first.x, first.y):
        raise Invalid(f"line {row.line} needs both x and y")
    if any(row.cells[header.width :]):
        raise _too_wide(row, header.width)


def _without_empty_columns(row: Row) -> Row:
    """A row under no header, as its two values."""
    filled = [cell for cell in row.cells if cell]
    if len(filled) > 2:
        raise _too_wide(row, 2)
    return Row(row.line, filled) if len(filled) == 2 else row


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _point(row: Row | None, pair: Pair) -> PointCells | None:
    if row is None:
        return None
    x = _cell(row, pair.x).replace("\N{MINUS SIGN}", "-")
    y = _cell(row, pair.y).replace("\N{MINUS SIGN}", "-")
    if x.lower() in MISSING or y.lower() in MISSING:
        return None
    return PointCells(row.line, x.replace(",", "."), y.replace(",", "."))


def _check_commas(rows: list[Row], header: Header) -> None:
    """1,234 is unclear, unless some other value, such as 0,5, shows that commas are decimal."""
    columns = [column for pair in header.pairs for column in (pair.x, pair.y)]
    unclear = None
    for row in rows:
        for cell in (_cell(row, column) for column in columns):
            if THOUSANDS_OR_DECIMALS.fullmatch(cell):
                unclear = unclear or row
            elif cell.count(",") == 1 and "." not in cell:
                return
    if unclear:
        raise Invalid(f"line {unclear.line}: a comma here may mark thousands or decimals; write 1234 or 1.234")


def _check_size(tracks: int, length: int) -> None:
    if not 1 <= length <= limits.TABLE_POINTS:
        raise Invalid(f"has {length:,} points; a path takes 1 to {limits.TABLE_POINTS:,} rows of x,y")
    if tracks > limits.TRACKS or tracks * length > limits.TRACKED_POINTS:
        most = f"{limits.TRACKS:,} tracks and {limits.TRACKED_POINTS:,} points in all"
        raise Invalid(f"has {tracks:,} tracks of {length:,} points; the limit is {most}")


def _as_number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def _moment_column(rows: list[Row], header: Header, subject: int) -> int | None:
    """The column that says which rows belong together: the frame or else the time."""
    if header.frame is not None:
        return header.frame
    numbers_the_rows = len({_cell(row, subject) for row in rows}) == len(rows)
    return None if numbers_the_rows else header.time


def _rows_by_subject(rows: list[Row], header: Header) -> dict[str, list[Row | None]]:
    """Where several rows share a frame, each subject's row at each frame."""
    one_subject: dict[str, list[Row | None]] = {"": list(rows)}
    if header.subject is None or (column := _moment_column(rows, header, header.subject)) is None:
        return one_subject
    row_frames = [frame for row in rows if (frame := _as_number(_cell(row, column))) is not None]
    frames = set(row_frames)
    if len(frames) == len(rows) or len(row_frames) < len(rows):
        return one_subject
    subjects: dict[str, dict[float, Row]] = {}
    for row, frame in zip(rows, row_frames, strict=True):
        by_frame = subjects.setdefault(_cell(row, header.subject), {})
        earlier = by_frame.setdefault(frame, row)
        if earlier is not row:
            raise Invalid(f"lines {earlier.line} and {row.line} have the same track and frame; give each its own track")
    _check_size(len(subjects) * len(header.pairs), len(frames))
    in_order = sorted(frames)
    return {name: [by_frame.get(frame) for frame in in_order] for name, by_frame in subjects.items()}


def _times(subjects: dict[str, list[Row | None]], header: Header) -> list[TimeCell]:
    times = []
    for rows_of_frame in zip(*subjects.values(), strict=True):
        row = next(filter(None, rows_of_frame))
        text = "" if header.time is None else _cell(row, header.time)
        text = text.replace("\N{MINUS SIGN}", "-").replace(",", ".")
        times.append(TimeCell(row.line, "" if text.lower() in MISSING else text))
    return times


def _tracks(subjects: dict[str, list[Row | None]], header: Header) -> list[Track]:
    tracks: list[Track] = []
    for subject, own_rows in subjects.items():
        for pair in header.pairs:
            name = ".".join(filter(None, (subject, pair.name))) or str(len(tracks) + 1)
            tracks.append(Track(name, [_point(row, pair) for row in own_rows]))
    return tracks


def read_tracks(file: Path, *, may_be_large: bool) -> PointTable:
    """`may_be_large` says that values may run into the thousands, which makes 1,234 unclear."""
    most_rows = limits.TABLE_POINTS + SPARE_LINES
    rows = list(islice(read_rows(file, separators=(*SEPARATORS, " "), comment=COMMENT), most_rows + 1))
    if len(rows) > most_rows:
        raise Invalid(f"has more than {limits.TABLE_POINTS:,} points")
    named, body = _header_and_body(rows)
    header = named or Header(pairs=[Pair("", x=0, y=1)], width=2, unused=[])
    notes = []
    if header.unused:
        names = ", ".join(pair.name for pair in header.unused)
        notes.append(f"only x and y are followed, not the other pairs ({names}); call them x1 and y1 to follow all")
    kept = []
    for row in body:
        if label := _summary_label(row, body):
            notes.append(f"line {row.line} ({label}) is not a point, so it was left out")
            continue
        kept.append(row if named else _without_empty_columns(row))
        _check_width(kept[-1], header)
    subjects = _rows_by_subject(kept, header)
    _check_size(len(subjects) * len(header.pairs), max(map(len, subjects.values())))
    if may_be_large:
        _check_commas(kept, header)
    return PointTable(_tracks(subjects, header), _times(subjects, header), notes)
