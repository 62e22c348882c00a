"""Reading a path's points from a CSV file, as spreadsheets and people save them."""

import csv
import re
from pathlib import Path

from metaballs_cli import limits
from metaballs_cli.assets.files import read_text
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import Context
from metaballs_cli.scene.values import POINT

Point = tuple[float, float]
Row = tuple[int, list[str]]  # a line number and its cells

NUMERIC = re.compile(r"[+-]?[.,]?\d[\d.,]*(e[+-]?\d+)?\s*(px|%)?", re.IGNORECASE)
COMMENT = re.compile(r"\s*#(?![A-Z/0#]{2,}[!?]?\s*[,;\t|])")  # but not a spreadsheet's #VALUE! or #N/A
SUMMARY = re.compile(r"(grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean|median|min|max|count", re.IGNORECASE)
AXIS_NAME = re.compile(r"(?:pos(?:ition)?[ _.]?)?([xy])(?![a-z0-9]).*", re.IGNORECASE)


def _rows(text: str) -> list[Row]:
    numbered = enumerate(text.replace("\u2212", "-").splitlines(), 1)
    lines = [(number, line) for number, line in numbered if line.strip(' \t,;|"') and not COMMENT.match(line)]
    if len(lines) > limits.TABLE_POINTS + 100:
        raise Invalid(f"has more than {limits.TABLE_POINTS:,} points")
    # A title may hold any punctuation, so the last line with two numbers decides the separator.
    body = next((line.strip() for _, line in reversed(lines) if len(NUMERIC.findall(line[:200])) > 1), ",")
    separator = next((mark for mark in (";", "\t", "|", ",") if mark in body), " ")
    rows = []
    for number, line in lines:
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        while cells and not cells[-1]:
            cells.pop()
        rows.append((number, cells))
    return rows


def _header_columns(cells: list[str]) -> tuple[int, int] | None:
    axes = [found[1].lower() if (found := AXIS_NAME.fullmatch(cell)) else "" for cell in cells]
    return (axes.index("x"), axes.index("y")) if axes.count("x") == axes.count("y") == 1 else None


def _without_summaries(rows: list[Row], name: str, context: Context) -> list[Row]:
    """A spreadsheet's total is known by its label, or by being a last row with a word where no other row has one."""

    def words(cells: list[str]) -> dict[int, str]:
        return {at: cell for at, cell in enumerate(cells) if cell[:1].isalpha()}

    labelled_columns = {column for _, cells in rows[:-1] for column in words(cells)}
    kept = []
    for number, cells in rows:
        labels = words(cells)
        is_named = any(SUMMARY.fullmatch(label.rstrip(" :")) for label in labels.values())
        stands_out = len(rows) > 2 and number == rows[-1][0] and 0 in labels and 0 not in labelled_columns
        if (is_named or stands_out) and len(cells) - len(labels) >= 2:
            context.notes.append(
                f"{name}: line {number} ({next(iter(labels.values()))}) is not a point, so it was left out"
            )
        else:
            kept.append((number, cells))
    return kept


def _points(rows: list[Row], name: str, context: Context) -> tuple[Point, ...]:
    columns: tuple[int, int] | None = None
    start, width = 0, 2
    for index, (_, cells) in enumerate(rows):
        numeric = sum(bool(NUMERIC.fullmatch(cell)) for cell in cells)
        if numeric >= 2:
            break
        if named := _header_columns(cells):
            columns, width, start = named, len(cells), index + 1
        elif not (numeric or columns) and start == index:
            start += 1
    points = []
    for number, cells in _without_summaries(rows[start:], name, context):
        picked = [cells[column] for column in columns if column < len(cells)] if columns else cells
        picked = [cell for cell in picked if cell]
        if len(picked) < 2:
            raise Invalid(f"line {number} needs both x and y")
        if len(picked) > 2 or (columns and len(cells) > width):
            advice = "name the columns x and y in a header, and use semicolons if commas are decimal"
            raise Invalid(f"line {number} has {len(cells)} values where {width} are expected; {advice}")
        if context.in_pixels and any(re.fullmatch(r"-?[1-9]\d?,\d{3}", cell) for cell in picked):
            raise Invalid(f"line {number}: a comma here may mark thousands or decimals; write 1234 or 1.234")
        try:
            points.append(POINT.read([cell.replace(",", ".") for cell in picked], context))
        except Invalid as error:
            example = ', as in { file = "NAME.csv", units = "pixels" }' * error.problem.endswith('"pixels"')
            raise Invalid(f"line {number}: {error.problem}{example}") from None
    if not 1 <= len(points) <= limits.TABLE_POINTS:
        raise Invalid(f"has {len(points):,} points; a path takes 1 to {limits.TABLE_POINTS:,} rows of x,y")
    return tuple(points)


def read_table(path: Path, context: Context) -> tuple[Point, ...]:
    key = (path, context.in_pixels)
    if key not in context.files_read:
        try:
            with path.open("rb") as stream:
                context.files_read[key] = _points(_rows(read_text(stream)), path.name, context)
        except (Invalid, OSError, csv.Error) as error:
            raise Invalid(f"{path.name}: {error}") from None
    points: tuple[Point, ...] = context.files_read[key]
    return points
