"""The commands that write tables for ROMs and microcontrollers."""

from typing import Any

import click

from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.cli.command import Command
from metaballs_cli.cli.options import (
    completing,
    output_argument,
    scene_flags,
)
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.cli.report import say
from metaballs_cli.errors import InputError
lazy from metaballs_cli.tools.brush import write_brush
lazy from metaballs_cli.tools.paths import write_paths


@click.command(cls=Command, short_help="Show a brush, or write its 8-bit table.")
@scene_flags
@click.argument("name", shell_complete=completing(lambda: BRUSHES))
@output_argument
def brush(name: str, output: str, **flags: Any) -> None:
    """\b
    Examples:
      metaballs brush cosine cosine.png
      metaballs brush cone --radius 16px --strength 110 brush.h

    A .png shows the brush beside its profile; .bin, .csv and .h hold its table. With the options of a render, the table
    is the very one that the render adds. With none, its radius is 32px and its peak 255.
    """
    if flags["brush"] is not None:
        raise InputError("--brush: has no effect here, as NAME is the brush")
    bare = all(value is None for value in flags.values())
    say(write_brush(Recipe(flags).load, name, output, bare=bare))


@click.command(cls=Command, short_help="Write every ball's positions as a table.")
@scene_flags
@output_argument
def paths(output: str, **flags: Any) -> None:
    """\b
    Examples:
      metaballs paths --size 160x128 --balls 4 paths.h
      metaballs paths --scene my.toml paths.csv

    Positions are the whole pixels of a render with --edges hard --depth 8.
    """
    say(write_paths(Recipe(flags).load(), output))
