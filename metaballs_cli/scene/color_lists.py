"""Splitting a pasted list of colours into its items."""

import re
from collections.abc import Collection

lazy from PIL import ImageColor

from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid

QUOTES = (
    "\"'`\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
    "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"
)
BETWEEN_ITEMS = rf"[,;\r\n\[\]{{}}{QUOTES}]"
DASH_IN_A_FUNCTION = r"(?<=[a-zA-Z])-[a-zA-Z-]{1,30}\("  # linear-gradient(
GAP = r"[\s\-\N{EN DASH}\N{EM DASH}]"
BETWEEN_WORDS = rf"(?<!{GAP})(?!{DASH_IN_A_FUNCTION}){GAP}++(?!\()"  # "rgb (1, 2, 3)" is one word
CURVE_MARKS = ("..", "@", " by ")  # a curve has spaces and dashes of its own
MOST_WORDS_IN_A_NAME = 4  # light golden rod yellow
LONGEST_LIST = 100_000  # characters

LEVEL = r"[01]?\d?\d|2[0-5]\d"


def color_names() -> Collection[str]:
    return ImageColor.colormap.keys()


def as_name(text: str) -> str:
    """`Light Blue` and `light-blue` are `lightblue`."""
    return re.sub(r"[\s_-]", "", text.lower())


def _with_brackets_blanked(text: str) -> str:
    """Text of the same length, in which nothing between round brackets looks like a separator."""
    depth = 0
    blanked = []
    for character in text:
        if character == ")":
            depth -= 1
        if depth < 0:
            break
        blanked.append("_" if depth else character)
        if character == "(":
            depth += 1
    if depth:
        raise Invalid(f"the brackets in {shown(text)} do not match")
    return "".join(blanked)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """The pieces between matches of the pattern `separator`, trimmed, without the empty ones."""
    pieces = []
    start = 0
    for found in re.finditer(separator, _with_brackets_blanked(text)):
        pieces.append(text[start : found.start()].strip())
        start = found.end()
    pieces.append(text[start:].strip())
    return [piece for piece in pieces if piece]


def _words_in_first_color(words: list[str]) -> int:
    """`sky blue` is one colour. In a longer list, `yellow green` is two, since each word is a colour."""
    names = color_names()
    for count in range(len(words), 1, -1):
        run = [word.lower() for word in words[:count]]
        if "".join(run) in names and not all(word in names for word in run):
            return count
    return 1


def _colors_in(item: str) -> list[str]:
    if any(mark in item for mark in CURVE_MARKS):
        return [item]
    words = split_outside_brackets(item, BETWEEN_WORDS)
    if len(words) <= 1:
        return words
    if as_name(item) in color_names():
        return [item]
    colors = []
    while words:
        count = _words_in_first_color(words[:MOST_WORDS_IN_A_NAME])
        colors.append(" ".join(words[:count]))
        del words[:count]
    return colors


def _refuse_bare_levels(colors: list[str], text: str) -> None:
    """255 128 100 could be one colour, or three in short hex. A longer list with commas alone is hex."""
    if len(colors) < 3 or not all(re.fullmatch(LEVEL, color) for color in colors):
        return
    if len(colors) == 3 or not re.fullmatch(r"[\d, ]+", text) or text.count(",") != len(colors) - 1:
        raise Invalid(f"for one colour write rgb({','.join(colors[:3])}); for three in hex, put a # before each")


def split_colors(text: str) -> list[str]:
    """Each colour or curve, from between commas, semicolons, line breaks, quotes, square brackets, spaces or dashes."""
    if len(text) > LONGEST_LIST:
        raise Invalid(f"a list of colours takes at most {LONGEST_LIST:,} characters")
    inside = text.strip().rstrip(";")
    if inside.startswith("(") and inside.endswith(")"):
        inside = inside[1:-1]
    colors = [color for item in split_outside_brackets(inside, BETWEEN_ITEMS) for color in _colors_in(item)]
    _refuse_bare_levels(colors, text)
    return colors
