"""What a render says when it is done."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from metaballs_cli.errors import counted
from metaballs_cli.scene.values import plain

if TYPE_CHECKING:
    from metaballs_cli.api import Result


def say(message: str) -> None:
    click.echo(message.encode(errors="replace").decode(), err=True)


def byte_count(count: int) -> str:
    return (
        f"{count:,} bytes" if count < 10**3 else f"{count / 1e3:.1f} KB" if count < 10**6 else f"{count / 1e6:.2f} MB"
    )


def closing_line(result: "Result") -> str:
    names = f"{result.output} and {result.atlas}" if result.atlas else result.output
    if not result.frames:
        return f"{names}: skipped, so as not to replace what exists"
    picture = f"{counted(result.frames, 'frame')}, {result.width}x{result.height}"
    return f"{names}: {picture}, {byte_count(result.bytes)}, {result.seconds:.2f} s"


def as_json(result: "Result") -> str:
    facts = {key: value for key, value in asdict(result).items() if value is not None}
    return json.dumps(facts | {"fps": plain(round(result.fps, 6)), "seconds": round(result.seconds, 3)})
