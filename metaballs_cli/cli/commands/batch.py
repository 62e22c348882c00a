"""The command that renders each row of a CSV."""

import json
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

from metaballs_cli.cli.command import Command
from metaballs_cli.cli.commands.render import writing_flags
from metaballs_cli.cli.options import (
    complete_files,
    flag,
    jobs_flag,
    output_argument,
    quiet_flag,
    range_flag,
    read_shard,
    scene_flags,
)
from metaballs_cli.cli.progress import RowBar, terminal_bar
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.cli.report import facts_of, say
from metaballs_cli.cli.short_help import batch_help_flag
from metaballs_cli.errors import RenderError, counted
lazy from metaballs_cli import batching

if TYPE_CHECKING:
    from metaballs_cli.batching import BatchResult, RowResult

RUN_OPTIONS = ("format", "shard", "jobs", "no_clobber", "clean", "overwrite")  # `batch` takes them as they are
MOST_NOTES = 20  # different ones that are printed; --json has them all


def _reporter(bar: RowBar | None, *, wants_json: bool, quiet: bool) -> Callable[[RowResult], None]:
    notes_said: set[str] = set()

    def report(row: RowResult) -> None:
        lines = [f"Error: {row.error}"] if row.error else []
        for note in row.result.notes if row.result and not quiet else ():
            if note not in notes_said and len(notes_said) < MOST_NOTES:
                notes_said.add(note)
                lines.append(f"{row.output}: {note}")
        if not (lines or wants_json):
            return
        with bar.aside() if bar else nullcontext():
            for line in lines:
                say(line)
            if wants_json:
                outcome = facts_of(row.result) if row.result else {"output": row.output, "error": row.error}
                click.echo(json.dumps({"row": row.row, "line": row.line, **outcome}))

    return report


def _summary(result: BatchResult, seconds: float) -> str:
    line = f"{counted(result.rendered, 'row')} rendered in {seconds:.2f} s"
    return f"{line}, and {result.skipped:,} skipped" if result.skipped else line


@click.command(cls=Command, short_help="Render one file for each row of a CSV.")
@scene_flags
@range_flag
@flag("--shard", metavar="I/N", callback=read_shard, help="Every Nth row, from row I.")
@jobs_flag
@writing_flags
@flag("--json", "wants_json", is_flag=True, help="Print one line of JSON for each row on stdout.")
@quiet_flag
@batch_help_flag
@click.argument("table", shell_complete=complete_files)
@output_argument
def batch(
    table: str, output: str, span: str | None, no_metadata: bool, wants_json: bool, quiet: bool, **flags: Any
) -> None:
    """\b
    Examples:
      metaballs batch people.csv 'out/{name}.png' --size 256 --seed '{name}' --style mix
      metaballs batch titles.csv 'title-{row:03}.webm' --text '{title}' --motion gather

    {column} and {row} fill in the output's name and any flag's value. A column that is named after a setting sets it,
    above the flags, and an empty cell leaves it alone.
    """
    started = time.perf_counter()
    options = {key: flags.pop(key) for key in RUN_OPTIONS}
    recipe = Recipe(flags)
    with terminal_bar(quiet, unit="row") as drawn_bar:
        bar = None if drawn_bar is None else RowBar(drawn_bar)
        result = batching.batch(
            table,
            output,
            scene=recipe.scene_file(),
            range=span,
            metadata=not no_metadata,
            on_row=_reporter(bar, wants_json=wants_json, quiet=quiet),
            progress=bar,
            **options,
            **recipe.settings,
        )
    if not quiet:
        for line in (*result.notes, _summary(result, time.perf_counter() - started)):
            say(line)
    if result.failed:
        raise RenderError(f"{counted(result.failed, 'row')} failed; --no-clobber renders only what is missing")
