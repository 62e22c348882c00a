"""Better words than click's for the mistakes that people often make on a command line."""

import re
from itertools import pairwise

import click

from metaballs_cli.errors import nearest

COLOR_FLAGS = ("--color", "--background", "--matte")
SWITCH_VALUE = re.compile(r"[\d.]+(%|px)?|true|false|on|off|yes|no", re.IGNORECASE)
OTHER_TOOLS_FLAGS = {
    "--transparent": "--background transparent",
    "--width": "--size WxH",
    "--height": "--size WxH",
    "--logo": "--shape FILE",
    "--image": "--shape FILE for a logo, or --background FILE",
    "--music": "--audio FILE",
    "--sound": "--audio FILE",
    "--length": "--duration SECONDS",
    "--bg": "--background COLOR",
    "--spritesheet": "--format spritesheet",
}


def _names(options: list[click.Option]) -> list[str]:
    return [name for option in options for name in (*option.opts, *option.secondary_opts)]


def _unknown_option(name: str, options: list[click.Option]) -> str:
    problem = f"No such option {name}."
    if name in OTHER_TOOLS_FLAGS:
        return f"{problem} Use {OTHER_TOOLS_FLAGS[name]}."
    # The dashes would make any two names look alike.
    known = [each.removeprefix("--") for each in _names(options) if each.startswith("--")]
    if meant := nearest(name.lstrip("-"), known):
        return f"{problem} Did you mean --{meant}?"
    return problem


def _extra_argument(error: click.UsageError, words: list[str], options: list[click.Option]) -> str | None:
    switches = _names([option for option in options if option.is_flag])
    for word, following in pairwise(words):
        if word in switches and SWITCH_VALUE.fullmatch(following):
            return f"{word} is a switch, and takes no value such as {following}"
    if "--scene" not in words and any(word.endswith(".toml") for word in words):
        return f"{error.message}. A scene file goes after --scene."
    if "--text" in words:
        return f"{error.message}. Put text that has spaces in quotes: --text 'Hello world'."
    return None


def explain(error: click.UsageError, words: list[str], options: list[click.Option]) -> str | None:
    """A message in place of the error's own, or None if that is as good as any."""
    if words and words[-1] in COLOR_FLAGS:
        advice = "A shell reads # as the start of a comment: leave it out (ff5a1f), or use quotes."
        return f"{words[-1]} needs a value. {advice}"
    if isinstance(error, click.NoSuchOption):
        return _unknown_option(error.option_name, options)
    if "extra argument" in error.message:
        return _extra_argument(error, words, options)
    return None
