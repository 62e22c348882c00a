"""`render -h`: the flags that most people need, on one screen."""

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


def _show(context: click.Context, _parameter: click.Parameter, asked: bool) -> None:
    if not asked or context.resilient_parsing:
        return
    width = max(map(len, EXAMPLES))
    rows = "\n".join(f"  {example:{width}}  {meaning}" for example, meaning in EXAMPLES.items())
    more = f"`{context.command_path} --help` lists every flag."
    click.echo("\n\n".join([context.get_usage(), OUTPUTS, rows, more]))
    context.exit()


short_help_flag = flag(
    "-h", is_flag=True, is_eager=True, expose_value=False, callback=_show, help="Show the dozen flags that matter most."
)
