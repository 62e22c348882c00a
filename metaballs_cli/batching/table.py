"""From a CSV's rows to orders: each row's settings and the name of its output."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from metaballs_cli.assets.rows import Row, read_rows
from metaballs_cli.batching import habits
from metaballs_cli.errors import InputError, nearest, suggest
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.layers import REPLACES
from metaballs_cli.scene.model import Scene

ROW_NUMBER = "row"
TITLE_ROWS = 20  # that may stand above the header
# {name}, or {row:03} for zeros in front. Doubled braces are plain ones, and so are those of a TOML table.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?P<column>[^{}=:]+)(?::0(?P<digits>\d))?\}")
# What would lead into another folder, number a sequence, or be refused by some disk.
NOT_IN_A_NAME = re.compile(r'[/\\:*?"<>|%\x00-\x1f]|^\.+$')


class Order(NamedTuple):
    """One row's render."""

    row: int  # from 1, after the header
    line: int
    output: str
    settings: dict[str, Any]
    columns: dict[str, str]  # for each setting that the row has a part in, the column's heading
    own_keys: frozenset[str]  # the settings that its cells give outright


def _key(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower().lstrip("-"))


def _setting_keys() -> list[str]:
    return ["preset", *(key for key, setting in settings_of(Scene).items() if setting.group)]


def _columns_in(value: object) -> Iterator[str]:
    """The columns that a flag's value names, however deep."""
    if isinstance(value, str):
        yield from (_key(found["column"]) for found in PLACEHOLDER.finditer(value) if found["column"])
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _columns_in(item)


def _filled(value: Any, cells: Mapping[str, str]) -> Any:
    """A cell is put in as it is: braces in it are never filled in turn."""

    def replacement(found: re.Match[str]) -> str:
        if not found["column"]:
            return found[0][0]
        return cells[_key(found["column"])].zfill(int(found["digits"] or 0))

    if isinstance(value, str):
        return PLACEHOLDER.sub(replacement, value)
    if isinstance(value, Mapping):
        return {key: _filled(item, cells) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_filled(item, cells) for item in value]
    return value


class Table:
    """A CSV with the output's name and the flags that go with it. It is read again for each pass."""

    def __init__(self, file: Path, output: str, settings: Mapping[str, Any]) -> None:
        if not file.is_file():
            raise InputError(f"there is no file {file}; a batch reads its CSV twice, so it cannot be a pipe")
        self.file = file
        # With the folder spelled out, no cell can make the name begin with ~ or mean stdout.
        self._output = os.path.expanduser(output) if not output.startswith("{") else os.path.join(os.curdir, output)
        self._settings = {key: value for key, value in settings.items() if value is not None}
        self._named = {*_columns_in(output), *_columns_in(self._settings)}
        self._total_line: int | None = None  # known after a pass
        self._header = self._find_header()
        self._keys = [_key(heading) for heading in self._header.cells]
        self._headings = dict(zip(self._keys, self._header.cells, strict=True))
        self._setting_columns = [key for key in _setting_keys() if key in self._keys]
        for key in self._named | set(self._setting_columns):
            if self._keys.count(key) > 1:
                raise self.error(self._header.line, f"has two columns called {self._headings[key]!r}; rename one")

    def error(self, line: int, problem: str, column: str | None = None) -> InputError:
        place = f"line {line}, column {column!r}" if column else f"line {line}"
        return InputError(f"{self.file}, {place}: {problem}")

    def _rows(self) -> Iterator[Row]:
        try:
            yield from (habits.composed(row) for row in read_rows(self.file) if not habits.is_fence(row))
        except Invalid as error:
            raise InputError(f"{self.file}: {error.problem}") from None

    def _find_header(self) -> Row:
        """The first row with every column that is asked for or, if none is, with a setting. Titles may come before."""
        wanted = self._named - {ROW_NUMBER}
        first_rows = [row for row, _ in zip(self._rows(), range(TITLE_ROWS), strict=False)]
        if not first_rows:
            raise InputError(f"{self.file} is empty; it needs a header, and a row for each render")
        for row in first_rows:
            keys = set(map(_key, row.cells))
            if wanted <= keys and (wanted or keys & set(_setting_keys())):
                return row
        widest = max(first_rows, key=lambda row: sum(map(bool, row.cells)))
        keys_there = [_key(cell) for cell in widest.cells if cell]
        for missing in sorted(wanted - set(keys_there)):
            raise self.error(widest.line, f"there is no column for {{{missing}}}. {suggest(missing, keys_there)}")
        return widest

    @property
    def notes(self) -> list[str]:
        """Columns that are not used, but look meant to be, and a row that was left out."""
        unused = [key for key in self._keys if key and key not in self._named and key not in self._setting_columns]
        slips = {self._headings[key]: nearest(key, _setting_keys()) for key in unused}
        notes = [f"{self.file}: column {own!r} is not used; is it {meant!r}?" for own, meant in slips.items() if meant]
        if self._total_line:
            notes.append(f"{self.file}: line {self._total_line} is a total, and is left out")
        return notes

    def _output_for(self, line: int, cells: Mapping[str, str]) -> str:
        for key in _columns_in(self._output):
            if not cells[key]:
                raise self.error(line, "is empty, and the output's name needs it", self._headings[key])
        output = str(_filled(self._output, {key: NOT_IN_A_NAME.sub("_", cell) for key, cell in cells.items()}))
        try:
            os.fsencode(output)
        except UnicodeEncodeError:
            raise self.error(line, f"this locale cannot name a file {output!a}; set LC_ALL=C.UTF-8") from None
        return output

    def _order(self, number: int, row: Row) -> Order:
        if any(row.cells[len(self._keys) :]):
            problem = f"has more cells than the header's {len(self._keys)}; put quotes round a cell that has a comma"
            raise self.error(row.line, problem)
        padded = row.cells + [""] * len(self._keys)
        cells = {ROW_NUMBER: str(number), **dict(zip(self._keys, padded, strict=False))}
        own = {key: habits.with_decimal_point(key, cells[key]) for key in self._setting_columns if cells[key]}
        replaced = {lower for key in own for lower in REPLACES.get(key, ())}
        if own.keys() & {"text", "shape"}:
            replaced |= {"text", "shape"}
        flags = {key: value for key, value in self._settings.items() if key not in replaced}
        filled = {key: _filled(value, cells) for key, value in flags.items()}
        columns = {key: column for key, value in flags.items() for column in _columns_in(value)}
        columns |= {key: key for key in own}
        return Order(
            row=number,
            line=row.line,
            output=self._output_for(row.line, cells),
            settings={key: value for key, value in filled.items() if not _is_blank(value)} | own,
            columns={key: self._headings.get(column, column) for key, column in columns.items()},
            own_keys=frozenset(own),
        )

    def orders(self) -> Iterator[Order]:
        body = (row for row in self._rows() if row.line > self._header.line)
        with_next = pairwise(chain(body, [None]))
        for number, (row, following) in enumerate(with_next, 1):
            if row and not following and habits.is_total(row):
                self._total_line = row.line
            elif row:
                yield self._order(number, row)


def _is_blank(value: object) -> bool:
    """A flag that an empty cell filled in is left out, as an empty cell of its own column would be."""
    return isinstance(value, str) and not value.strip()
