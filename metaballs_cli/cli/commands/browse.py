"""The commands for choosing a scene by eye."""

import os
from typing import Any

import click

from metaballs_cli.catalog.presets import presets
from metaballs_cli.cli.command import Command
from metaballs_cli.cli.options import (
    flag,
    output_argument,
    quiet_flag,
    range_flag,
    scene_flags,
)
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.cli.report import say
lazy from metaballs_cli.cli.preview import play
lazy from metaballs_cli.tools.sheet import write_sheet


@click.command("presets", cls=Command)
def list_presets() -> None:
    """List the presets."""
    for name, description in presets().items():
        click.echo(f"{name:<10} {description}")


@click.command(cls=Command, short_help="Play the animation in the terminal, and tune it by eye.")
@scene_flags
def preview(**flags: Any) -> None:
    """\b
    Examples:
      metaballs preview --preset lava
      metaballs preview --scene my.toml

    Keys: up and down change the threshold, d and D the decay, s and S the seed. Space pauses, left and right step
    a frame, Page Up and Page Down jump, Home and End go to the ends, and q leaves and prints the render command.
    A scene file is read again whenever it is saved.
    """
    # Read as blessed is imported. By default it waits ten seconds for a terminal that answers no questions.
    os.environ.setdefault("BLESSED_QUERY_TIMEOUT_SECONDS", "0.3")
    play(Recipe(flags))


@click.command(cls=Command, short_help="Draw a labelled contact sheet.")
@scene_flags
@flag("--seeds", metavar="LIST", help="One thumbnail for each seed: 1-24, or 3,7,acme.")
@flag("--vary", metavar="KEY=A/B/C", multiple=True, help="One for each value of a setting. Give it twice for a grid.")
@range_flag
@quiet_flag
@output_argument
def sheet(output: str, seeds: str | None, vary: tuple[str, ...], span: str | None, quiet: bool, **flags: Any) -> None:
    """\b
    Examples:
      metaballs sheet --preset lava time.png
      metaballs sheet --seeds 1-24 seeds.png
      metaballs sheet --vary threshold=60/90/120 --vary style=bands/outline grid.png

    Without --seeds or --vary it shows frames across the clip, or across --range. With them it shows the first frame of
    the range.
    """
    count = write_sheet(Recipe(flags, quiet=quiet).load, output, seeds=seeds, vary=vary, span=span)
    if not quiet:
        say(f"{output}: {count} thumbnails")
