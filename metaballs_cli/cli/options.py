"""The flags, made from the scene's declarations, and the grouped help that lists them."""

import io
import re
import sys
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from metaballs_cli import limits
from metaballs_cli.catalog.presets import presets
from metaballs_cli.cli.report import say
from metaballs_cli.errors import nearest
from metaballs_cli.scene.declare import Setting, settings_of
from metaballs_cli.scene.model import GROUPS, Scene

if TYPE_CHECKING:
    from metaballs_cli.api import File

F = TypeVar("F", bound=Callable[..., Any])

START, RUN = "Starting point", "Run"
COLOR_FLAGS = ("--color", "--background", "--matte")
SWITCH_VALUE = re.compile(r"[\d.]+(%|px)?|true|false|on|off|yes|no", re.IGNORECASE)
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

    def _flags(self, ctx: click.Context) -> dict[str, click.Option]:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        return {name: option for option in options for name in (*option.opts, *option.secondary_opts)}

    def _advice_for_unknown(self, name: str, ctx: click.Context) -> str:
        if name in OTHER_TOOLS_FLAGS:
            return f" Use {OTHER_TOOLS_FLAGS[name]}."
        # The dashes would make any two names look alike.
        meant = nearest(name.lstrip("-"), [known[2:] for known in self._flags(ctx) if known.startswith("--")])
        return f" Did you mean --{meant}?" if meant else ""

    def _switch_with_value(self, args: list[str], ctx: click.Context) -> str | None:
        """A switch that is followed by what looks like its value."""
        switches = {name for name, option in self._flags(ctx).items() if option.is_flag}
        for word, following in pairwise(args):
            if word in switches and SWITCH_VALUE.fullmatch(following):
                return f"{word} is a switch, and takes no value such as {following}"
        return None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[-1] in COLOR_FLAGS and not ctx.resilient_parsing:
            advice = "A shell reads # as the start of a comment: leave it out (ff5a1f), or use quotes."
            raise click.UsageError(f"{args[-1]} needs a value. {advice}", ctx)
        try:
            return super().parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            advice = self._advice_for_unknown(error.option_name, ctx)
            raise click.UsageError(f"No such option {error.option_name}.{advice}", ctx) from None
        except click.UsageError as error:
            if "extra argument" not in error.message:
                raise
            if problem := self._switch_with_value(args, ctx):
                raise click.UsageError(problem, ctx) from None
            if "--scene" not in args and any(word.endswith(".toml") for word in args):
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
    return flag("--preset", metavar="NAME", group=START, help=preset_help, shell_complete=completing(presets))(command)


def _read_shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,12})/(\d{1,12})", text.strip())):
        raise click.BadParameter(f"expected I/N, such as 2/8, not {text!r}")
    return int(found[1]), int(found[2])


range_flag = flag("--range", "span", metavar="A:B", help="Frames A to B-1, from 0; or times, 3s:4s; or one frame.")
shard_flag = flag("--shard", metavar="I/N", callback=_read_shard, help="The Ith of N equal ranges, from 1.")
jobs_flag = flag(
    "--jobs", type=int, metavar="N", help="Threads that draw, and that encode. [default: the cores, at most 8]"
)
quiet_flag = flag("--quiet", "-q", is_flag=True, help="Print nothing but errors.")


class Recipe:
    """The scene flags of one command line. The scene can be loaded again, with changes."""

    def __init__(self, flags: dict[str, Any], quiet: bool = False, says_notes: bool = True) -> None:
        self._quiet = quiet
        self._says_notes = says_notes and not quiet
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

        source: File = io.BytesIO(self._piped) if self.source in (None, "-") else str(self.source)
        scene = load_scene(source, **self.settings | changes)
        if scene.seed_was_picked and "seed" not in changes:
            self.settings["seed"] = str(scene.seed)
            if not self._quiet:
                say(f"seed: {scene.seed}")
        if self._says_notes:
            self._says_notes = False  # once, however often the scene is loaded
            for note in scene.notes:
                say(note)
        return scene
