"""A CSV's column of times: which row comes when."""

import contextlib
from datetime import UTC, datetime
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.times import to_seconds

if TYPE_CHECKING:
    from metaballs_cli.assets.tables import TimeCell

MOST_TIME = 10**19  # nanoseconds since 1970 fit
EVEN_ENOUGH = 1e-6  # of a gap
TIME_DIGITS = 12  # kept of a share of the whole time


class RowTimes(NamedTuple):
    order: list[int]  # of the rows
    times: tuple[float, ...] | None  # in that order, rising from 0 to 1; None if the column says nothing


def _seconds(text: str) -> float | None:
    """A number, a time such as 1:30.5, or a date and time."""
    with contextlib.suppress(Invalid):
        return to_seconds(text, -MOST_TIME, MOST_TIME)
    with contextlib.suppress(ValueError):
        date = datetime.fromisoformat(text)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None


def _shared_out(known: dict[int, float], count: int) -> tuple[float, ...]:
    """Rows between known times share the gap, and those beyond the first or last keep the mean pace."""
    first = min(known)
    last = max(known)
    elapsed = {row: time - known[first] for row, time in known.items()}
    mean_gap = elapsed[last] / (last - first)
    times = [(row - first) * mean_gap for row in range(first)]
    for (start, earlier), (end, later) in pairwise(elapsed.items()):
        times += [earlier + (later - earlier) * step / (end - start) for step in range(end - start)]
    times += [elapsed[last] + step * mean_gap for step in range(count - last)]
    return tuple(round((time - times[0]) / (times[-1] - times[0]), TIME_DIGITS) for time in times)


def is_rising(times: tuple[float, ...]) -> bool:
    return all(earlier < later for earlier, later in pairwise(times))


def is_even(times: tuple[float, ...]) -> bool:
    return all(abs(time * (len(times) - 1) - row) < EVEN_ENOUGH for row, time in enumerate(times))


def row_times(cells: list[TimeCell], notes: list[str]) -> RowTimes:
    """Adds a note for whatever it makes of an untidy column."""
    order = list(range(len(cells)))
    given = {}
    for row, cell in enumerate(cells):
        if not cell.text:
            continue
        seconds = _seconds(cell.text)
        if seconds is None:
            notes.append(f"line {cell.line}: {shown(cell.text)} is not a time, so the points are evenly timed")
            return RowTimes(order, None)
        given[row] = seconds

    if early := next((row for before, row in pairwise(given) if given[row] < given[before]), None):
        if len(set(given.values())) < len(cells):
            raise Invalid(
                f"line {cells[early].line}: the time goes back, and some times are repeated or blank. Sort the rows, "
                "or name each row's track in a column called track, or rename the time column to ignore it"
            )
        order.sort(key=given.__getitem__)
        given = dict(enumerate(sorted(given.values())))
        notes.append(f"the time goes back at line {cells[early].line}, so the rows were put in order of time")

    first_rows: dict[float, int] = {}
    for row, seconds in given.items():
        first_rows.setdefault(seconds, row)
    if len(first_rows) < 2:
        return RowTimes(order, None)
    if len(first_rows) < len(cells):
        notes.append("rows with a repeated or blank time share the time until the next")
    times = _shared_out({row: seconds for seconds, row in first_rows.items()}, len(cells))
    if not is_rising(times):
        raise Invalid("has times too close to tell apart, beside its whole length; look for a stray first or last time")
    return RowTimes(order, times)
