"""The commands themselves. Each imports the engine only once it runs."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from metaballs_cli import __version__
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.presets import presets
from metaballs_cli.cli.options import (
    Command,
    Recipe,
    completing,
    flag,
    jobs_flag,
    quiet_flag,
    range_flag,
    scene_flags,
    shard_flag,
)
from metaballs_cli.cli.progress import progress_bar
from metaballs_cli.cli.report import as_json, byte_count, closing_line, say
from metaballs_cli.errors import InputError, MetaballsError, ReaderLeft
from metaballs_cli.export.formats import FORMATS

output_argument = click.argument("output", shell_complete=completing(tuple))


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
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


cli.command_class = Command


@cli.command(short_help="Render an animation or a still.")
@scene_flags
@flag(
    "--format",
    metavar="NAME",
    shell_complete=completing(lambda: FORMATS),
    help=f"In place of the suffix: {', '.join(FORMATS)}.",
)
@range_flag
@shard_flag
@jobs_flag
@flag("--realtime", is_flag=True, help="Pace a raw stream at its frame rate.")
@flag("--no-metadata", is_flag=True, help="Leave the scene out of the file.")
@flag("--no-clobber", is_flag=True, help="Skip an output, or the frames of a sequence, that exist.")
@flag("--clean", is_flag=True, help="Remove our own old frames beyond this sequence's end.")
@flag("--overwrite", is_flag=True, help="Let a sequence or an atlas replace files that are not this scene's.")
@flag("--json", "wants_json", is_flag=True, help="Print the result as one JSON object on stdout.")
@quiet_flag
@output_argument
def render(output: str, span: str | None, no_metadata: bool, wants_json: bool, quiet: bool, **flags: Any) -> None:
    """\b
    Examples:
      metaballs render --frames 300 out.gif
      metaballs render --preset lava --size 1080p --duration 20 lava.mp4
      metaballs render --text HELLO --motion gather --style gloss hello.webp
      metaballs render --size 128 --duration 2 --fps 25 --background transparent emoji.gif
      metaballs render --scene old.gif --size 4k frames/

    The suffix of OUTPUT picks the format: .gif, .webp, .apng, .mp4, .webm, .mov, or .png or .svg for a still. A folder/
    or name_%04d.png is a sequence, and - is stdout.
    """
    from metaballs_cli import api

    if wants_json and output in ("-", "/dev/stdout"):
        raise InputError("--json: stdout is taken by the frames; give a file name as the output")
    run_options = ("format", "shard", "jobs", "realtime", "no_clobber", "clean", "overwrite")
    options = {key: flags.pop(key) for key in run_options}
    scene = Recipe(flags, quiet, says_notes=False).load()  # they come with the result
    with progress_bar(quiet) as progress:
        result = api.render(scene, output, range=span, metadata=not no_metadata, progress=progress, **options)
    for line in () if quiet else (*result.notes, closing_line(result)):
        say(line)
    if wants_json:
        click.echo(as_json(result))


@cli.command(short_help="Play the animation in the terminal, and tune it by eye.")
@scene_flags
def preview(**flags: Any) -> None:
    """\b
    Examples:
      metaballs preview --preset lava
      metaballs preview --scene my.toml

    Keys: up and down change the threshold, d and D the decay, s and S the seed. Space pauses, left and right step,
    and q leaves and prints the render command. A scene file is read again whenever it is saved.
    """
    # Read as blessed is imported. By default it waits ten seconds for a terminal that answers no questions.
    os.environ.setdefault("BLESSED_QUERY_TIMEOUT_SECONDS", "0.3")
    from metaballs_cli.cli.preview import play

    play(Recipe(flags))


@cli.command(short_help="Draw a labelled contact sheet.")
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
    from metaballs_cli.tools.sheet import write_sheet

    count = write_sheet(Recipe(flags, quiet).load, output, seeds, vary, span)
    if not quiet:
        say(f"{output}: {count} thumbnails")


@cli.command(short_help="Print the resolved scene as TOML.")
@scene_flags
@flag("--expand", is_flag=True, help="Write the generated balls out, to edit by hand.")
def scene(expand: bool, **flags: Any) -> None:
    """\b
    Examples:
      metaballs scene --preset lava --seed 7 > my.toml
      metaballs scene --scene old.gif --expand
    """
    from metaballs_cli.engine.layout import Layout
    from metaballs_cli.scene.dump import to_toml

    layout = Layout(Recipe(flags).load())
    click.echo(to_toml(layout.written_out() if expand else layout.scene).encode(errors="surrogateescape"), nl=False)


@cli.command(short_help="Print one hash of the frames' pixels.")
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
    from metaballs_cli import api
    from metaballs_cli.delivery.ranges import span_of

    loaded = Recipe(flags, quiet).load()
    click.echo(api.digest(loaded, range=span_of(loaded, span, shard), jobs=jobs))


def _with_wildcards_expanded(names: tuple[Path, ...]) -> list[Path]:
    """Windows' shells leave part*.mp4 to the program."""
    from glob import glob

    files = []
    for name in names:
        matches = [] if name.exists() else sorted(glob(str(name)))
        files += [Path(match) for match in matches] or [name]
    return files


@cli.command(short_help="Join video shards without re-encoding.")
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
    from metaballs_cli.export.join import join as join_parts

    files = _with_wildcards_expanded(parts)
    frames, size = join_parts(output, files)
    if not quiet:
        say(f"{output}: {frames:,} frames from {len(files)} parts, {byte_count(size)}")


@cli.command(short_help="Show a brush, or write its 8-bit table.")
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
    from metaballs_cli.tools.brush import write_brush

    if flags["brush"] is not None:
        raise InputError("--brush: has no effect here, as NAME is the brush")
    bare = all(value is None for value in flags.values())
    say(write_brush(Recipe(flags).load, name, output, bare))


@cli.command(short_help="Write every ball's positions as a table.")
@scene_flags
@output_argument
def paths(output: str, **flags: Any) -> None:
    """\b
    Examples:
      metaballs paths --size 160x128 --balls 4 paths.h
      metaballs paths --scene my.toml paths.csv

    Positions are the whole pixels of a render with --edges hard --depth 8.
    """
    from metaballs_cli.tools.paths import write_paths

    say(write_paths(Recipe(flags).load(), output))


@cli.command("presets")
def list_presets() -> None:
    """List the presets."""
    for name, description in presets().items():
        click.echo(f"{name:<10} {description}")


@cli.command()
def schema() -> None:
    """Print the JSON Schema of scene files, for editors."""
    from metaballs_cli.scene.dump import schema as scene_schema

    click.echo(json.dumps(scene_schema(), indent=2))


def run() -> None:
    """Run a command, and turn its errors into one message and an exit status."""
    try:
        cli(prog_name="metaballs", windows_expand_args=False)  # it would expand $ and % in users' text
    except ReaderLeft:
        return
    except MetaballsError as error:
        status, message = 2 if isinstance(error, InputError) else 1, str(error)
    except MemoryError:
        status, message = 1, "out of memory; lower --size or --jobs"
    except OSError as error:
        status, message = 1, str(error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what stdout could not take must not fail again at exit
    say(f"Error: {message}")
    sys.exit(status)
