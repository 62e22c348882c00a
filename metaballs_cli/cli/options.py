"""The flags, made from the scene's declarations, and the grouped help that lists them."""

import io
import re
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from metaballs_cli.cli.report import say
from metaballs_cli.scene import catalog, limits
from metaballs_cli.scene.declare import Setting, settings_of
from metaballs_cli.scene.model import GROUPS, Scene

if TYPE_CHECKING:
    from metaballs_cli.api import Source

F = TypeVar("F", bound=Callable[..., Any])

START, RUN = "Starting point", "Run"
COLOR_FLAGS = ("--color", "--background", "--matte")
OTHER_TOOLS_FLAGS = {"--transparent": "--background transparent", "--width": "--size WxH", "--height": "--size WxH"}


class Flag(click.Option):
    def __init__(self, *arguments: Any, group: str = RUN, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.group = group


class Command(click.Command):
    """Its help leads with examples, and groups the options."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for group in (START, *GROUPS, RUN):
            flags = [flag for flag in self.get_params(ctx) if getattr(flag, "group", RUN) == group]
            if records := [
                record for flag in flags if isinstance(flag, click.Option) and (record := flag.get_help_record(ctx))
            ]:
                with formatter.section(group):
                    formatter.write_dl(records)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[-1] in COLOR_FLAGS and not ctx.resilient_parsing:
            advice = "A shell reads # as the start of a comment: leave it out (ff5a1f), or use quotes."
            raise click.UsageError(f"{args[-1]} needs a value. {advice}", ctx)
        try:
            return super().parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            if meant := OTHER_TOOLS_FLAGS.get(error.option_name):
                raise click.UsageError(f"No such option {error.option_name}. Use {meant}.", ctx) from None
            raise
        except click.UsageError as error:
            if "extra argument" in error.message and "--scene" not in args and any(a.endswith(".toml") for a in args):
                raise click.UsageError(f"{error.message}. A scene file goes after --scene.", ctx) from None
            raise


def flag(*names: str, **options: Any) -> Callable[[F], F]:
    return click.option(*names, cls=Flag, **options)


def completing(
    names: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    def complete(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
        return [CompletionItem(name) for name in names() if name.startswith(typed)] or [CompletionItem(typed, "file")]

    return complete


def flag_name(key: str) -> str:
    return "--" + key.replace("_", "-")


def _setting_flag(key: str, declared: Setting) -> Callable[[F], F]:
    kind, name = declared.kind, flag_name(key)
    if isinstance(declared.default, bool):
        help = f"{declared.help} [default: {declared.shown_default}]"
        return flag(f"{name}/--no-{name[2:]}", default=None, help=help, group=declared.group)
    choices = f" One of: {', '.join(kind.choices)}." if kind.choices else ""
    help = declared.help + choices + (f" [default: {declared.shown_default}]" if declared.shown_default else "")
    if kind.metavar.endswith(",..."):  # a list, so a repeated flag adds to it
        return flag(
            name,
            metavar=kind.metavar,
            help=help,
            group=declared.group,
            multiple=True,
            callback=lambda _, __, given: ",".join(given) if given else None,
        )
    return flag(
        name, metavar=kind.metavar, help=help, group=declared.group, shell_complete=completing(lambda: kind.choices)
    )


def scene_flags(command: F) -> F:
    for key, declared in reversed(settings_of(Scene).items()):
        if declared.group:
            command = _setting_flag(key, declared)(command)
    scene_help = "A TOML scene, a file rendered earlier, or - for stdin."
    command = flag("--scene", metavar="FILE", group=START, help=scene_help, shell_complete=completing(tuple))(command)
    preset_help = "A ready-made look; `metaballs presets` lists them."
    return flag("--preset", metavar="NAME", group=START, help=preset_help, shell_complete=completing(catalog.presets))(
        command
    )


def _two_numbers(shape: str, example: str) -> Callable[[click.Context, click.Parameter, str | None], Any]:
    def parse(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
        if text is None:
            return None
        if not (found := re.fullmatch(rf"(\d{{1,12}}){shape[1]}(\d{{1,12}})", text.strip())):
            raise click.BadParameter(f"expected {shape}, such as {example}, not {text!r}")
        return int(found[1]), int(found[2])

    return parse


def range_flag(command: F) -> F:
    def parse(ctx: click.Context, parameter: click.Parameter, text: str | None) -> range | None:
        ends = _two_numbers("A:B", "0:100")(ctx, parameter, text)
        return None if ends is None else range(*ends)

    return flag("--range", "span", metavar="A:B", callback=parse, help="Frames A to B-1 of the whole clip, from 0.")(
        command
    )


shard_flag = flag(
    "--shard", metavar="I/N", callback=_two_numbers("I/N", "2/8"), help="The Ith of N equal ranges, from 1."
)
jobs_flag = flag("--jobs", type=int, metavar="N", help="Threads that shade and encode. [default: the cores, at most 8]")
quiet_flag = flag("--quiet", "-q", is_flag=True, help="Print nothing but errors.")


class Recipe:
    """The scene flags of one command line. The scene can be loaded again, with changes."""

    def __init__(self, flags: dict[str, Any], quiet: bool = False) -> None:
        self._quiet = quiet
        self.source: str | None = flags.pop("scene")
        self.settings = {key: value for key, value in flags.items() if value is not None}
        self._piped = b""  # which is also the scene when none is given
        if self.source == "-":
            if sys.stdin and not sys.stdin.isatty():
                self._piped = sys.stdin.buffer.read(limits.TEXT_FILE_BYTES + 1)
            if not self._piped:
                raise click.UsageError("--scene - reads a scene from stdin, and nothing is piped in")

    def load(self, **changes: object) -> Scene:
        from metaballs_cli.api import load_scene

        source: Source = io.BytesIO(self._piped) if self.source in (None, "-") else str(self.source)
        scene = load_scene(source, **self.settings | changes)
        if scene.seed_was_picked and "seed" not in changes:
            self.settings["seed"] = int(scene.seed)
            if not self._quiet:
                say(f"seed: {scene.seed}")
        return scene
