"""The commands that print a scene, its hash, or the schema of all scenes."""

import json
from typing import Any

import click

from metaballs_cli.cli.command import Command
from metaballs_cli.cli.options import (
    flag,
    jobs_flag,
    quiet_flag,
    range_flag,
    scene_flags,
    shard_flag,
)
from metaballs_cli.cli.recipe import Recipe
lazy from metaballs_cli import api
lazy from metaballs_cli.delivery.ranges import span_of
lazy from metaballs_cli.engine.layout import Layout
lazy from metaballs_cli.scene.dump import schema as scene_schema
lazy from metaballs_cli.scene.dump import to_toml


@click.command(cls=Command, short_help="Print the settings as a scene file, to edit.")
@scene_flags
@flag("--expand", is_flag=True, help="Write the generated balls out, to edit by hand.")
def scene(expand: bool, **flags: Any) -> None:
    """\b
    Examples:
      metaballs scene --preset lava --seed 7 > my.toml
      metaballs scene --scene old.gif --expand
    """
    layout = Layout(Recipe(flags).load())
    text = to_toml(layout.written_out() if expand else layout.scene)
    click.echo(text.encode(errors="surrogateescape"), nl=False)  # a file's name need not be UTF-8


@click.command(cls=Command, short_help="Print one hash of the frames' pixels.")
@scene_flags
@range_flag
@shard_flag
@jobs_flag
@quiet_flag
def digest(span: str | None, shard: tuple[int, int] | None, jobs: int | None, quiet: bool, **flags: Any) -> None:
    """\b
    Example:
      test "$(metaballs digest --scene logo.toml)" = "$(cat logo.digest)"

    Nothing is encoded, so the hash is the same for every format.
    """
    loaded = Recipe(flags, quiet=quiet).load()
    click.echo(api.digest(loaded, range=span_of(loaded, span, shard), jobs=jobs))


@click.command(cls=Command)
def schema() -> None:
    """Print the JSON Schema of scene files, for editors."""
    click.echo(json.dumps(scene_schema(), indent=2))
