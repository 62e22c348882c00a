"""The command that puts video shards together."""

from glob import glob
from pathlib import Path

import click

from metaballs_cli.cli.command import Command
from metaballs_cli.cli.options import (
    output_argument,
    quiet_flag,
)
from metaballs_cli.cli.report import byte_count, say
lazy from metaballs_cli.export.join import join as join_parts


def _with_wildcards_expanded(names: tuple[Path, ...]) -> list[Path]:
    """Windows' shells leave part*.mp4 to the program."""
    files: list[Path] = []
    for name in names:
        matches = [] if name.exists() else sorted(glob(str(name)))
        if matches:
            files.extend(map(Path, matches))
        else:
            files.append(name)
    return files


@click.command(cls=Command, short_help="Join video shards without re-encoding.")
@quiet_flag
@output_argument
@click.argument("parts", nargs=-1, required=True, type=click.Path(path_type=Path))
def join(output: str, parts: tuple[Path, ...], quiet: bool) -> None:
    """\b
    Example:
      parallel metaballs render --shard {}/4 part{}.mp4 ::: 1 2 3 4
      metaballs join out.mp4 part*.mp4

    The parts may come in any order. Missing, repeated and foreign parts are refused.
    """
    files = _with_wildcards_expanded(parts)
    frames, size = join_parts(output, files)
    if not quiet:
        say(f"{output}: {frames:,} frames from {len(files)} parts, {byte_count(size)}")
