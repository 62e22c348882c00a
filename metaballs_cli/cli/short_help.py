"""`-h`: the flags that most people need, on one screen."""

from collections.abc import Callable
from typing import Any

import click

from metaballs_cli.cli.options import flag

EXAMPLES = {
    "--preset jelly": "A ready-made look; `metaballs presets` lists them",
    "--size 1080p": "Or 800x600, 512 for a square, 9:16",
    "--duration 4": "Seconds. The loop is seamless at any length",
    "--seed 7": "Another arrangement of the balls",
    "--palette ocean": "Or your own colours: --color ff5a1f,ffb000",
    "--background transparent": "Or a colour, a CSS gradient, a picture, a video",
    "--finish gloss": "Or clay, pearl, glass",
    "--text HELLO": "Your words. Give several, and they flow",
    "--shape logo.svg": "Your logo. --color source keeps its colours",
    "--motion gather": "Or sines, orbit, bounce, drift, lava, flood",
    "--audio track.mp3": "Music for the balls to dance to",
    "--max-size 256KB": "The best file that fits",
}
OUTPUTS = """\
OUTPUT's suffix picks the format: .gif .webp .avif .mp4 .webm .mov, .json for
Lottie, or .png .jpg .svg for a still. To try it: metaballs render out.gif"""

BATCH_EXAMPLES = {
    "--seed '{name}'": "A cell of the row, in any flag of `metaballs render`",
    "--text '{title}'": "A column named after a setting needs no flag",
    "--no-clobber": "Carry on where an earlier run stopped",
    "--shard 1/4": "A quarter of the rows, for one of four machines",
    "--json": "One line of JSON for each row",
}
BATCH_OUTPUTS = """\
Each row of the CSV is one render. {column} and {row} fill in OUTPUT. To try it:
metaballs batch people.csv 'out/{name}.png' --size 256 --seed '{name}'"""


def _short_help_flag(introduction: str, examples: dict[str, str]) -> Callable[[Any], Any]:
    def show(context: click.Context, _parameter: click.Parameter, asked: bool) -> None:
        if not asked or context.resilient_parsing:
            return
        width = max(map(len, examples))
        rows = "\n".join(f"  {example:{width}}  {meaning}" for example, meaning in examples.items())
        more = f"`{context.command_path} --help` lists every flag."
        click.echo("\n\n".join([context.get_usage(), introduction, rows, more]))
        context.exit()

    meaning = "Show the flags that matter most."
    return flag("-h", is_flag=True, is_eager=True, expose_value=False, callback=show, help=meaning)


render_help_flag = _short_help_flag(OUTPUTS, EXAMPLES)
batch_help_flag = _short_help_flag(BATCH_OUTPUTS, BATCH_EXAMPLES)
