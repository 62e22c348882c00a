"""What a render says when it is done."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from metaballs_cli.errors import counted
from metaballs_cli.scene.values import plain

if TYPE_CHECKING:
    from metaballs_cli.api import Result

KILOBYTE = 10**3
MEGABYTE = 10**6
FPS_DECIMALS = 6
SECONDS_DECIMALS = 3


def say(message: str) -> None:
    """Print to stderr, even a file name that is not valid Unicode."""
    click.echo(message.encode(errors="replace").decode(), err=True)


def byte_count(count: int) -> str:
    if count < KILOBYTE:
        return f"{count:,} bytes"
    if count < MEGABYTE:
        return f"{count / KILOBYTE:.1f} KB"
    return f"{count / MEGABYTE:.2f} MB"


def closing_line(result: Result) -> str:
    names = f"{result.output} and {result.atlas}" if result.atlas else result.output
    if not result.frames:
        return f"{names}: skipped, so as not to replace what exists"
    picture = f"{counted(result.frames, 'frame')}, {result.width}x{result.height}"
    line = f"{names}: {picture}, {byte_count(result.bytes)}, {result.seconds:.2f} s"
    if result.covered_at is not None:
        line += f"; covered at {result.covered_at:.3f} s"
    return line


def facts_of(result: Result) -> dict[str, object]:
    """For --json."""
    facts = {key: value for key, value in asdict(result).items() if value is not None}
    facts["fps"] = plain(round(result.fps, FPS_DECIMALS))
    facts["seconds"] = round(result.seconds, SECONDS_DECIMALS)
    return facts
