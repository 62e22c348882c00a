"""One render for each row of a CSV."""

import os
import unicodedata
from array import array
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from metaballs_cli import limits
from metaballs_cli.api import Result
from metaballs_cli.api.loading import File, without_numpy
from metaballs_cli.batching.crew import Crew
from metaballs_cli.batching.table import Order, Table
from metaballs_cli.batching.tasks import Common, Failure, check, draw
from metaballs_cli.delivery.plan import jobs_of
from metaballs_cli.delivery.ranges import Range
from metaballs_cli.errors import InputError, shown
from metaballs_cli.export.job import Options
from metaballs_cli.export.outlet import remove_abandoned
from metaballs_cli.pipeline.schedule import PIXELS_IN_FLIGHT

__all__ = ["BatchResult", "RowResult", "batch"]


class RowResult(NamedTuple):
    """One row of a batch. It has a `result`, or an `error`."""

    row: int
    line: int
    output: str
    result: Result | None
    error: str | None


class BatchResult(NamedTuple):
    """How many rows came to what."""

    rendered: int
    skipped: int
    failed: int
    notes: tuple[str, ...]


def _name_hash(name: str | Path) -> int:
    """Equal for names that are one file on some disks, as Ada.png and ada.png are."""
    return hash(unicodedata.normalize("NFC", os.path.realpath(name)).casefold())


def _output_hashes(table: Table) -> np.ndarray:
    """Sorted. Two rows with one output are refused. Hashes take a tenth of the memory that names would."""
    hashes = np.sort(array("q", (_name_hash(order.output) for order in table.orders())))
    repeated = set(hashes[1:][hashes[1:] == hashes[:-1]].tolist())
    first_with: dict[int, Order] = {}
    for order in table.orders() if repeated else ():
        name = _name_hash(order.output)
        if name in repeated and (first := first_with.setdefault(name, order)) is not order:
            problem = f"{order.output} is also the output of line {first.line}"
            raise table.error(order.line, f"{problem}; put {{row}} or another column in the output's name")
    return hashes


def _shard_of(shard: object) -> tuple[int, int]:
    match without_numpy(shard):
        case None:
            return 1, 1
        case [int(index), int(count)] if 1 <= index <= count:
            return index, count
    raise InputError(f"--shard: needs two numbers, with 1 <= I <= N, not {shown(shard)}")


class _Batch:
    def __init__(self, table: Table, common: Common, crew: Crew, *, shard: tuple[int, int], jobs: int) -> None:
        self._table = table
        self._common = common
        self._crew = crew
        self._shard = shard
        self._jobs = jobs
        self._outputs = _output_hashes(table)
        index, count = shard
        self.rows = len(range(index, len(self._outputs) + 1, count))
        self._workers = max(1, min(jobs, self.rows))

    def _orders(self) -> Iterator[Order]:
        """Shards take the rows in turn, so that a slow stretch of the table is shared out."""
        index, count = self._shard
        return (order for order in self._table.orders() if (order.row - index) % count == 0)

    def _is_an_output(self, file: Path) -> bool:
        name = _name_hash(file)
        return bool(self._outputs[np.searchsorted(self._outputs, name) % len(self._outputs)] == name)

    def check(self) -> Generator[None]:
        """Yields after each row. It also finds how many of them memory allows at once."""
        most_pixels = 1
        calls = ((order, partial(check, self._common, order)) for order in self._orders())
        with closing(self._crew.run(calls, self._workers)) as outcomes:
            for order, outcome in outcomes:
                if isinstance(outcome, Failure):
                    raise self._table.error(order.line, outcome.message, outcome.column)
                for file in filter(self._is_an_output, outcome.inputs):
                    raise self._table.error(order.line, f"{file} is one of the inputs, and a row would replace it")
                most_pixels = max(most_pixels, outcome.pixels)
                yield
        self._workers = max(1, min(self._workers, PIXELS_IN_FLIGHT // most_pixels))

    def _threads(self, rows_left: int) -> int:
        """The last rows, and few large ones, each get several cores."""
        return max(1, self._jobs // min(self._workers, max(rows_left, 1)))

    def draw(self) -> Generator[RowResult]:
        calls = (
            (order, partial(draw, self._common, order, self._threads(self.rows - index)))
            for index, order in enumerate(self._orders())
        )
        with closing(self._crew.run(calls, self._workers)) as outcomes:
            for order, outcome in outcomes:
                if isinstance(outcome, Failure):
                    if outcome.scratch_prefix:
                        remove_abandoned(order.output, outcome.scratch_prefix)
                    message = str(self._table.error(order.line, outcome.message, outcome.column))
                    yield RowResult(order.row, order.line, order.output, result=None, error=message)
                else:
                    yield RowResult(order.row, order.line, order.output, result=outcome, error=None)


def _scene_source(scene: File | None) -> str | bytes:
    if scene is None:
        return b""
    if isinstance(scene, str | os.PathLike):
        return os.fspath(scene)
    if not hasattr(scene, "read"):
        raise InputError(f"--scene: expected a file name or a binary stream, not {shown(scene)}")
    return scene.read(limits.TEXT_FILE_BYTES + 1)


def batch(
    table: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    scene: File | None = None,
    format: str | None = None,
    range: Range | None = None,
    shard: tuple[int, int] | None = None,
    jobs: int | None = None,
    no_clobber: bool = False,
    clean: bool = False,
    overwrite: bool = False,
    metadata: bool = True,
    on_row: Callable[[RowResult], None] | None = None,
    progress: Callable[[int, int, int], None] | None = None,
    **settings: Any,
) -> BatchResult:
    """Render each row of a CSV. `{column}` and `{row}` fill in `output` and the settings, which a column overrides.

    A bad row raises `InputError` before anything is drawn. A row that fails while it runs is counted, and the others
    go on. `on_row` hears of each in order, and `progress` is told the rows checked, the rows done, and their number.
    """
    rows = Table(Path(os.path.expanduser(table)), os.fspath(output), without_numpy(settings))
    options = Options(metadata=metadata, clean=clean, no_clobber=no_clobber, overwrite=overwrite)
    common = Common(rows.file, _scene_source(scene), format, without_numpy(range), options)
    counts = {"rendered": 0, "skipped": 0, "failed": 0}
    with ExitStack() as stack:
        crew = Crew()
        stack.callback(crew.release)
        stack.callback(crew.close)
        run = _Batch(rows, common, crew, shard=_shard_of(shard), jobs=jobs_of(without_numpy(jobs)))
        for checked, _ in enumerate(stack.enter_context(closing(run.check())), 1):
            if progress:
                progress(checked, 0, run.rows)
        for done, row in enumerate(stack.enter_context(closing(run.draw())), 1):
            if row.result is None:
                counts["failed"] += 1
            else:
                counts["rendered" if row.result.frames else "skipped"] += 1
            if on_row:
                on_row(row)
            if progress:
                progress(run.rows, done, run.rows)
    return BatchResult(**counts, notes=tuple(rows.notes))
