"""The command that writes an animation or a still."""

from collections.abc import Callable
from typing import Any
lazy import json

import click

from metaballs_cli.cli.command import Command
from metaballs_cli.cli.options import (
    completing,
    flag,
    jobs_flag,
    output_argument,
    quiet_flag,
    range_flag,
    scene_flags,
    shard_flag,
)
from metaballs_cli.cli.progress import progress_bar
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.cli.report import closing_line, facts_of, say
from metaballs_cli.cli.short_help import render_help_flag
from metaballs_cli.errors import InputError
from metaballs_cli.export.formats import FORMATS
from metaballs_cli.scene.origins import Rank
lazy from metaballs_cli import api
lazy from metaballs_cli.delivery.plan import format_of

STDOUT_NAMES = ("-", "/dev/stdout")
# `api.render` takes these as they are.
RUN_OPTIONS = ("format", "shard", "jobs", "realtime", "no_clobber", "clean", "overwrite")


WRITING_FLAGS: tuple[Callable[[Any], Any], ...] = (
    flag(
        "--format",
        metavar="NAME",
        shell_complete=completing(lambda: FORMATS),
        help=f"In place of the suffix: {', '.join(FORMATS)}.",
    ),
    flag("--no-metadata", is_flag=True, help="Leave the scene out of the file."),
    flag("--no-clobber", is_flag=True, help="Skip an output, or the frames of a sequence, that exist."),
    flag("--clean", is_flag=True, help="Remove frames left over from a longer render of this sequence."),
    flag("--overwrite", is_flag=True, help="Let a sequence or an atlas replace files that are not this scene's."),
)


def writing_flags[Function: Callable[..., Any]](command: Function) -> Function:
    for add_flag in reversed(WRITING_FLAGS):
        command = add_flag(command)
    return command


@click.command(cls=Command, short_help="Render an animation or a still.")
@scene_flags
@range_flag
@shard_flag
@jobs_flag
@writing_flags
@flag("--realtime", is_flag=True, help="Pace a raw stream at its frame rate.")
@flag("--json", "wants_json", is_flag=True, help="Print the result as one JSON object on stdout.")
@quiet_flag
@render_help_flag
@output_argument
def render(output: str, span: str | None, no_metadata: bool, wants_json: bool, quiet: bool, **flags: Any) -> None:
    """\b
    Examples:
      metaballs render --frames 300 out.gif
      metaballs render --preset lava --size 1080p --duration 20 lava.mp4
      metaballs render --text HELLO --motion gather --finish gloss hello.webp
      metaballs render --size 128 --duration 2 --fps 25 --background transparent emoji.gif
      metaballs render --scene old.gif --size 4k frames/

    The suffix of OUTPUT picks the format: .gif, .webp, .avif, .apng, .mp4, .webm, .mov, Lottie's .json, .lottie or
    .tgs, or .png, .jpg or .svg for a still. With --frames or --duration, .svg is animated. A folder/ or
    name_%04d.png is a sequence, and - is stdout.
    """
    if wants_json and output in STDOUT_NAMES:
        raise InputError("--json: stdout is taken by the frames; give a file name as the output")
    options = {key: flags.pop(key) for key in RUN_OPTIONS}
    recipe = Recipe(flags, quiet=quiet, says_notes=False)  # the notes come with the result
    scene = recipe.load()
    sticker = format_of(output, options["format"]).sticker
    if sticker and scene.scale == 1 and scene.origin("size").rank < Rank.FILE:
        scene = recipe.load(size=sticker.side)  # so that a flag's pixels are the sticker's
    with progress_bar(quiet) as progress:
        result = api.render(scene, output, range=span, metadata=not no_metadata, progress=progress, **options)
    if not quiet:
        for note in result.notes:
            say(note)
        say(closing_line(result))
    if wants_json:
        click.echo(json.dumps(facts_of(result)))
