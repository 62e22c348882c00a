"""Writing a command so that the user's shell passes on each word as it is."""

import re
import shlex
import sys
from collections.abc import Iterable


def _quoted_for_cmd(word: str) -> str:
    """A word passes through two readers on Windows: cmd.exe, and then the program's own start-up code."""
    if re.fullmatch(r"[\w./\\:+-]+", word):
        return word
    # Backslashes are special only before a quote, and each of these places is about to have one.
    word = re.sub(r'(\\+)(?=["%\n]|\Z)', r"\1\1", word)
    # A doubled quote keeps cmd.exe inside the quotes, where & and | are text. After \" it would be outside.
    word = word.replace('"', '""')
    # Quotes do not protect these two, so they stand outside, behind a caret.
    word = word.replace("%", '"^%"').replace("\n", '"^\n\n"')
    return f'"{word}"'


def command_line(words: Iterable[str]) -> str:
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_cmd, words))
    return shlex.join(words)
