"""The flags that several commands take. The scene's are made from its declarations."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import click
from click.shell_completion import CompletionItem

from metaballs_cli.catalog.presets import presets
from metaballs_cli.cli.command import POSE_KEYS, POSE_TIME_KEYS, START_GROUP, Flag
from metaballs_cli.scene.declare import Setting, settings_of
from metaballs_cli.scene.model import Scene

type Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def flag[Function: Callable[..., Any]](*names: str, **options: Any) -> Callable[[Function], Function]:
    return click.option(*names, cls=Flag, **options)


def flag_name(key: str) -> str:
    return "--" + key.replace("_", "-")


def complete_files(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, "file")]


def completing(names: Callable[[], Iterable[str]]) -> Completer:
    """Shell completion that offers these names or, when none fits, files."""

    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        matches = [CompletionItem(name) for name in names() if name.startswith(typed)]
        return matches or complete_files(context, parameter, typed)

    return complete


def _help_for(setting: Setting) -> str:
    sentences = [setting.help]
    if setting.kind.choices:
        sentences.append(f"One of: {', '.join(setting.kind.choices)}.")
    if default := setting.shown_default:
        sentences.append(f"[default: {default}]")
    return " ".join(sentences)


def _join_repeats(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> str | None:
    return ",".join(given) if given else None


def _setting_flag[Function: Callable[..., Any]](key: str, setting: Setting) -> Callable[[Function], Function]:
    """A flag that is None unless it is given, so that it leaves a preset's or a file's value alone."""
    name = flag_name(key)
    kind = setting.kind
    listing = {"help": _help_for(setting), "group": setting.group}
    if isinstance(setting.default, bool):
        opposite = flag_name(f"no_{key}")
        return flag(f"{name}/{opposite}", default=None, **listing)
    if key in POSE_KEYS:
        return flag(name, metavar=kind.metavar, multiple=True, shell_complete=complete_files, **listing)
    if key in POSE_TIME_KEYS:
        return flag(name, metavar=kind.metavar, multiple=True, **listing)
    if kind.metavar.endswith(",..."):  # a list, so a repeated flag adds to it
        return flag(name, metavar=kind.metavar, multiple=True, callback=_join_repeats, **listing)
    return flag(name, metavar=kind.metavar, shell_complete=completing(lambda: kind.choices), **listing)


_preset_flag = flag(
    "--preset",
    metavar="NAME",
    group=START_GROUP,
    help="A ready-made look; `metaballs presets` lists them.",
    shell_complete=completing(presets),
)
_scene_file_flag = flag(
    "--scene",
    metavar="FILE",
    group=START_GROUP,
    help="A TOML scene, a file rendered earlier, or - for stdin.",
    shell_complete=complete_files,
)


def scene_flags[Function: Callable[..., Any]](command: Function) -> Function:
    """Give a command --preset, --scene and a flag for each setting. `Recipe` takes their values."""
    for key, setting in reversed(settings_of(Scene).items()):  # decorators apply from the last to the first
        if setting.group:
            command = _setting_flag(key, setting)(command)
    return _preset_flag(_scene_file_flag(command))


def read_shard(_context: click.Context, _parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(?P<index>\d{1,12})/(?P<count>\d{1,12})", text.strip())
    if not found:
        raise click.BadParameter(f"expected I/N, such as 2/8, not {text!r}")
    return int(found["index"]), int(found["count"])


range_flag = flag("--range", "span", metavar="A:B", help="Frames A to B-1, from 0; or times, 3s:4s; or one frame.")
shard_flag = flag(
    "--shard", metavar="I/N", callback=read_shard, help="Render one of N equal parts, to share the work: 2/8."
)
jobs_flag = flag(
    "--jobs", type=int, metavar="N", help="How many cores to draw and encode on. [default: the cores, at most 8]"
)
quiet_flag = flag("--quiet", "-q", is_flag=True, help="Print nothing but errors.")
output_argument = click.argument("output", shell_complete=complete_files)
