"""The plainest kinds of value: numbers, names, switches, text, and lists of any kind."""

import math
import numbers
import re
from collections.abc import Iterable
from typing import Any, TypeGuard

from metaballs_cli import limits
from metaballs_cli.errors import shown, suggest
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext, ValueKind, read_key

# The counts of digits are bounded, so that a huge value is refused quickly.
NUMBER = re.compile(r"[+-]?(\d{1,400}(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
NUMBER_OR_TEXT = {"type": ["number", "string"]}
LARGEST_NUMBER = 1e300  # still a float after it is scaled by a unit
LIMIT_FORMAT = ",.13g"  # enough digits for every limit, and too few to show a rounding error
LIST_COMMA = r",(?![^()]{0,40}\))"  # not the commas in rgb(1, 2, 3)
SURROGATE = "[\ud800-\udfff]"  # what Python makes of an argument's bytes that are not UTF-8
ESCAPES = {r"\n": "\n", r"\\": "\\"}  # in text; any other backslash stands for itself
ESCAPE = "|".join(map(re.escape, ESCAPES))
SWITCH_WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
DEPTH_NAMES = ("auto", "8", "16")


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, (float, int, numbers.Real)) and not isinstance(value, bool)  # Real admits numpy's scalars


def _not_a_number(value: object) -> Invalid:
    problem = f"expected a number, not {shown(value)}"
    if isinstance(value, str) and re.fullmatch(r"-?\d+,\d+", value):
        problem += "; write decimals with a point"
    return Invalid(problem)


def to_number(value: object, low: float = -math.inf, high: float = math.inf, advice: str = "") -> float:
    """A number, or text that spells one. `advice` ends the message for one that is out of range."""
    if isinstance(value, str) and NUMBER.fullmatch(value.strip()):
        found = float(value)
    elif _is_number(value):
        found = value
    else:
        raise _not_a_number(value)
    if not low <= found <= high or abs(found) > LARGEST_NUMBER:
        raise Invalid(f"must be from {low:{LIMIT_FORMAT}} to {high:{LIMIT_FORMAT}}, not {shown(value)}{advice}")
    return float(found)


def to_whole(value: object, low: int, high: int) -> int:
    found = to_number(value, low, high)
    if not found.is_integer():
        raise Invalid(f"expected a whole number, not {shown(value)}")
    return int(found)


def to_name(value: object, names: Iterable[str]) -> str:
    """One of `names`, however it was spelled: `Square_Cone` is `square-cone`."""
    name = str(value).strip().lower().replace("_", "-").replace(" ", "-")
    if name not in names:
        raise Invalid(f"unknown name {shown(value)}. {suggest(name, names)}")
    return name


def plain(number: float) -> float | int:
    """90 rather than 90.0."""
    return int(number) if number == int(number) else number


def without_unit(value: object, *units: str) -> str | None:
    """The number in "16px", or None when the value has none of the units."""
    if not isinstance(value, str):
        return None
    text = value.strip().lower()
    for unit in units:
        if text.endswith(unit):
            return text.removesuffix(unit)
    return None


def number(low: float, high: float, metavar: str = "NUMBER") -> ValueKind:
    return ValueKind(
        read=lambda value, _: to_number(value, low, high),
        write=plain,
        schema={"type": "number", "minimum": low, "maximum": high},
        metavar=metavar,
        limits=(low, high),
    )


def whole(low: int, high: int) -> ValueKind:
    return ValueKind(
        read=lambda value, _: to_whole(value, low, high),
        schema={"type": "integer", "minimum": low, "maximum": high},
        metavar="N",
    )


def choice(names: Iterable[str]) -> ValueKind:
    known = tuple(names)
    return ValueKind(
        read=lambda value, _: to_name(value, known), schema={"enum": list(known)}, metavar="NAME", choices=known
    )


def _items(value: object) -> list[Any]:
    if isinstance(value, str):
        return re.split(LIST_COMMA, value)
    if isinstance(value, list | tuple):
        return list(value)
    return [value]


def several(kind: ValueKind, *, most: int, least: int = 1) -> ValueKind:
    """A list, which a flag separates with commas. A single value is a list of one."""

    def read(value: object, context: ReadContext) -> tuple[Any, ...]:
        items = _items(value)
        if not least <= len(items) <= most:
            raise Invalid(f"takes {least} to {most:,} values, not {len(items):,}")
        return tuple(read_key(kind, item, context, key=index) for index, item in enumerate(items))

    def write(items: tuple[Any, ...]) -> list[Any]:
        return [kind.write(item) for item in items]

    schema = {"anyOf": [{"type": "array", "items": kind.schema, "maxItems": most}, kind.schema]}
    return ValueKind(read=read, write=write, schema=schema, metavar=f"{kind.metavar},...")


def row(metavar: str, kinds: tuple[ValueKind, ...]) -> ValueKind:
    """A fixed count of numbers, such as X,Y."""
    count = len(kinds)

    def read(value: object, context: ReadContext) -> tuple[float, ...]:
        items = _items(value)
        if len(items) != count:
            raise Invalid(f"expected {count} values ({metavar}), not {shown(value)}")
        return tuple(kind.read(item, context) for kind, item in zip(kinds, items, strict=True))

    def write(items: tuple[float, ...]) -> list[float]:
        return [plain(item) for item in items]

    schema = {"type": ["array", "string"], "items": NUMBER_OR_TEXT, "minItems": count, "maxItems": count}
    return ValueKind(read=read, write=write, schema=schema, metavar=metavar)


def _read_switch(value: object, _: ReadContext) -> bool:
    word = str(value).strip().lower()
    if word not in SWITCH_WORDS:
        raise Invalid(f"expected true or false, not {shown(value)}")
    return SWITCH_WORDS[word]


def to_text(value: object) -> str:
    if not (isinstance(value, str) or _is_number(value)):
        raise Invalid(f"expected text, not {shown(value)}")
    text = str(value)
    if not text.strip() or len(text) > limits.TEXT_LENGTH:
        raise Invalid(f"takes 1 to {limits.TEXT_LENGTH} characters, not all of them spaces")
    if re.search(SURROGATE, text):
        raise Invalid("is not valid UTF-8")
    return text


def _read_text(value: object, _: ReadContext) -> str:
    if isinstance(value, str):
        value = re.sub(ESCAPE, lambda escape: ESCAPES[escape[0]], value)
    return to_text(value)


def escaped(text: str) -> str:
    """What must be written for `text` to be read as it is."""
    return re.sub(r"\\(?=[n\\])", r"\\\\", text)  # doubles each backslash that would start an escape


def _read_depth(value: object, _: ReadContext) -> int | None:
    name = to_name(value, DEPTH_NAMES)
    return None if name == "auto" else int(name)


SWITCH = ValueKind(read=_read_switch, schema={"type": "boolean"})
TEXT = ValueKind(read=_read_text, write=escaped, schema={"type": "string"}, metavar="TEXT")
DEPTH = ValueKind(read=_read_depth, schema={"enum": ["auto", 8, 16]}, metavar="BITS", choices=DEPTH_NAMES)
