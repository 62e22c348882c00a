"""The x and y cells of a CSV file, as spreadsheets and people save them."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.assets.files import read_text
from metaballs_cli.invalid import Invalid

NUMERIC = re.compile(r"[+-]?[.,]?\d[\d.,]*(e[+-]?\d+)?\s*(px|%)?", re.IGNORECASE)
COMMENT = re.compile(r"\s*#(?![A-Z/0#]{2,}[!?]?\s*[,;\t|])")  # but not a spreadsheet's #VALUE! or #N/A
SUMMARY = re.compile(r"(grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean|median|min|max|count", re.IGNORECASE)
AXIS_NAME = re.compile(r"(?:pos(?:ition)?[ _.]?)?([xy])(?![a-z0-9]).*", re.IGNORECASE)
THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d?,\d{3}")  # 1,234

SEPARATORS = (";", "\t", "|", ",")  # the comma comes last, as beside any other it marks decimals
EMPTY_ROW = ' \t,;|"'  # all that a spreadsheet writes for a row with nothing in it
SPARE_LINES = 100  # for titles, headers and totals
SAMPLE_LENGTH = 200  # as much of a line as is searched for numbers, so that a huge one is quick


class Row(NamedTuple):
    line: int
    cells: list[str]


class Header(NamedTuple):
    """Where a row of names puts x and y, among how many columns."""

    x: int
    y: int
    width: int


class PointCells(NamedTuple):
    """One point as it was written, units and all, but with any decimal comma made a point."""

    line: int
    x: str
    y: str


class PointTable(NamedTuple):
    points: list[PointCells]
    notes: list[str]  # on the rows that were left out


def _separator(lines: list[str]) -> str:
    """A title may hold any punctuation, so the last line with two numbers decides."""
    for line in reversed(lines):
        if len(NUMERIC.findall(line[:SAMPLE_LENGTH])) >= 2:
            return next((mark for mark in SEPARATORS if mark in line.strip()), " ")
    return ","


def _cells(line: str, separator: str) -> list[str]:
    # A reader for each line, so that a stray quote cannot swallow the lines after it.
    reader = csv.reader([line], delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for cell in next(reader)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rows(text: str) -> list[Row]:
    """All but the empty lines and the comments."""
    numbered = enumerate(text.replace("\N{MINUS SIGN}", "-").splitlines(), 1)
    lines = {number: line for number, line in numbered if line.strip(EMPTY_ROW) and not COMMENT.match(line)}
    if len(lines) > limits.TABLE_POINTS + SPARE_LINES:
        raise Invalid(f"has more than {limits.TABLE_POINTS:,} points")
    separator = _separator(list(lines.values()))
    return [Row(number, _cells(line, separator)) for number, line in lines.items()]


def _axis_named(cell: str) -> str | None:
    found = AXIS_NAME.fullmatch(cell)
    return found[1].lower() if found else None


def _as_header(row: Row) -> Header | None:
    axes = [_axis_named(cell) for cell in row.cells]
    if axes.count("x") != 1 or axes.count("y") != 1:
        return None
    return Header(x=axes.index("x"), y=axes.index("y"), width=len(axes))


def _header_and_body(rows: list[Row]) -> tuple[Header | None, list[Row]]:
    """Titles above the body are passed over. A row with one number stays, to be refused as half a point."""
    header = None
    start = 0
    for index, row in enumerate(rows):
        numbers = [cell for cell in row.cells if NUMERIC.fullmatch(cell)]
        if len(numbers) >= 2:
            break
        is_title = index == start and header is None and not numbers
        if found := _as_header(row):
            header = found
            start = index + 1
        elif is_title:
            start = index + 1
    return header, rows[start:]


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha()


def _starts_with_word(row: Row) -> bool:
    return bool(row.cells) and _is_word(row.cells[0])


def _summary_label(row: Row, body: list[Row]) -> str | None:
    """A spreadsheet's total is known by its label, or by being a last row with a word where no other row has one."""
    labels = [cell for cell in row.cells if _is_word(cell)]
    if not labels or len(row.cells) - len(labels) < 2:
        return None
    if any(SUMMARY.fullmatch(label.rstrip(" :")) for label in labels):
        return labels[0]
    is_last_of_several = row is body[-1] and len(body) > 2
    if is_last_of_several and _starts_with_word(row) and not any(map(_starts_with_word, body[:-1])):
        return labels[0]
    return None


def _point_cells(row: Row, header: Header | None, in_pixels: bool) -> PointCells:
    cells = row.cells
    if header:
        cells = [cells[column] for column in (header.x, header.y) if column < len(cells)]
    cells = [cell for cell in cells if cell]
    if len(cells) < 2:
        raise Invalid(f"line {row.line} needs both x and y")
    expected = header.width if header else 2
    found = len(row.cells) if header else len(cells)
    if found > expected:
        advice = "name the columns x and y in a header, and use semicolons if commas are decimal"
        raise Invalid(f"line {row.line} has {len(row.cells)} values where {expected} are expected; {advice}")
    if in_pixels and any(map(THOUSANDS_OR_DECIMALS.fullmatch, cells)):
        raise Invalid(f"line {row.line}: a comma here may mark thousands or decimals; write 1234 or 1.234")
    x, y = cells
    return PointCells(row.line, x.replace(",", "."), y.replace(",", "."))


def read_points(file: Path, *, in_pixels: bool) -> PointTable:
    """`in_pixels` says that values may run into the thousands, which makes 1,234 unclear."""
    try:
        with file.open("rb") as stream:
            rows = _rows(read_text(stream))
    except (OSError, csv.Error) as error:
        raise Invalid(str(error)) from None
    header, body = _header_and_body(rows)
    points = []
    notes = []
    for row in body:
        if label := _summary_label(row, body):
            notes.append(f"{file.name}: line {row.line} ({label}) is not a point, so it was left out")
        else:
            points.append(_point_cells(row, header, in_pixels))
    if not 1 <= len(points) <= limits.TABLE_POINTS:
        raise Invalid(f"has {len(points):,} points; a path takes 1 to {limits.TABLE_POINTS:,} rows of x,y")
    return PointTable(points, notes)
