"""The `metaballs` command and its list of subcommands. Each imports the engine only once it runs."""

import os
import sys
from typing import NoReturn

import click

from metaballs_cli import __version__
from metaballs_cli.cli.commands import render
from metaballs_cli.cli.report import say
from metaballs_cli.errors import InputError, MetaballsError, ReaderLeft
lazy from metaballs_cli.cli.commands import batch, browse, describe, join, tables

FAILED = 1
BAD_INPUT = 2
STDOUT_DESCRIPTOR = 1


class Commands(click.Group):
    """Starts with `render` alone, as declaring the other commands' flags would slow every render's start."""

    def _add_the_others(self) -> None:
        self.add_command(batch.batch)
        self.add_command(browse.list_presets)
        self.add_command(browse.preview)
        self.add_command(browse.sheet)
        self.add_command(describe.scene)
        self.add_command(describe.digest)
        self.add_command(describe.schema)
        self.add_command(join.join)
        self.add_command(tables.brush)
        self.add_command(tables.paths)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._add_the_others()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_the_others()
        return super().list_commands(ctx)


@click.group(
    cls=Commands,
    commands=[render.render],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, message="metaballs %(version)s")
def cli() -> None:
    """Seamless 2D metaball animations.

    \b
    Examples:
      metaballs render out.gif
      metaballs render --preset lava --size 1080p lava.mp4
      metaballs preview --palette ocean
      metaballs sheet --seeds 1-24 seeds.png
    """


def _exit_with(problem: object, status: int) -> NoReturn:
    say(f"Error: {problem}")
    sys.exit(status)


def run() -> None:
    """Run a command, and turn its errors into one message and an exit status."""
    try:
        cli(prog_name="metaballs", windows_expand_args=False)  # it would expand $ and % in users' text
    except ReaderLeft:
        return
    except InputError as error:
        _exit_with(error, BAD_INPUT)
    except MetaballsError as error:
        _exit_with(error, FAILED)
    except MemoryError:
        _exit_with("out of memory; lower --size or --jobs", FAILED)
    except OSError as error:
        # What stdout could not take must not fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT_DESCRIPTOR)
        _exit_with(error, FAILED)
