"""The rows of a CSV file as spreadsheets and people save them, with their line numbers. Cells stay text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid

SEPARATORS = (";", "\t", "|", ",")  # the comma comes last, as beside any other it marks decimals
SAMPLE_LINES = 200  # enough to reach well past any title


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


class _LineFeed:
    """Lines for a CSV reader, which asks for several when a quoted cell has line breaks. Comments are passed over."""

    def __init__(self, lines: Iterable[str], comment: re.Pattern[str] | None) -> None:
        self._lines = lines
        self._comment = comment
        self.row_start = 0  # 0 between rows
        self.has_ended = False

    def __iter__(self) -> Iterator[str]:
        for number, line in enumerate(self._lines, 1):
            if not self.row_start:
                if self._comment and self._comment.match(line):
                    continue
                self.row_start = number
            yield line
        self.has_ended = True


def _split(lines: Iterable[str], separator: str, comment: re.Pattern[str] | None) -> Iterator[Row]:
    feed = _LineFeed(lines, comment)
    try:
        for written in csv.reader(feed, delimiter=separator, skipinitialspace=True):
            if feed.has_ended:
                raise Invalid(f'line {feed.row_start} opens a quote (") that is never closed')
            cells = [cell.strip() for cell in written]
            if any(cells):
                yield Row(feed.row_start, cells)
            feed.row_start = 0
    except csv.Error as error:
        raise Invalid(f'line {feed.row_start}: {error}; is a quote (") left open?') from None


def _rows_divided(sample: list[str], separator: str, comment: re.Pattern[str] | None) -> list[bool]:
    """For each row, whether the separator makes several cells of it."""
    divided = []
    try:
        for row in _split(sample, separator, comment):
            divided.append(any(row.cells[1:]))
    except Invalid:
        pass  # the sample may end inside a quoted cell; a real fault is reported when the whole file is read
    return divided


def _separator(sample: list[str], separators: Sequence[str], comment: re.Pattern[str] | None) -> str:
    """A title may hold any punctuation, so the first that divides most rows wins, or else the last row decides."""
    divided = {mark: _rows_divided(sample, mark, comment) for mark in separators}
    for mark, rows in divided.items():
        if mark != " " and 2 * sum(rows) > len(rows):  # spaces divide every title
            return mark
    return next((mark for mark, rows in divided.items() if rows and rows[-1]), ",")


def _lines(stream: TextIO) -> Iterator[str]:
    left = limits.TEXT_FILE_BYTES
    while line := stream.readline(left + 1):
        left -= len(line.encode())
        if left < 0:
            raise Invalid(f"is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
        yield line


def read_rows(
    file: Path, *, separators: Sequence[str] = SEPARATORS, comment: re.Pattern[str] | None = None
) -> Iterator[Row]:
    """Every row that is not empty, titles included, read as it is asked for. `comment` matches lines to pass over."""
    try:
        with file.open(encoding="utf-8-sig") as stream:
            lines = _lines(stream)
            sample = list(islice(lines, SAMPLE_LINES))
            yield from _split(chain(sample, lines), _separator(sample, separators, comment), comment)
    except UnicodeDecodeError:
        raise Invalid("is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise Invalid(str(error)) from None
