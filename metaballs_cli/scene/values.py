"""The kinds of plain value that settings take. Each reads both a flag's text and TOML's own types."""

import math
import numbers
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from metaballs_cli import limits
from metaballs_cli.errors import shown, suggest
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import Context, Kind, read_key

NUMBER = re.compile(r"[+-]?(\d{1,400}(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
NUMBER_OR_TEXT = {"type": ["number", "string"]}
NAMED_SIZES = {"360p": (640, 360), "720p": (1280, 720), "1080p": (1920, 1080), "1440p": (2560, 1440)}
NAMED_SIZES |= {"2160p": (3840, 2160), "4k": (3840, 2160), "8k": (7680, 4320)}
BYTE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def _is_number(value: object) -> bool:
    return isinstance(value, (float, int, numbers.Real)) and not isinstance(value, bool)  # Real admits numpy's scalars


def to_number(value: object, low: float = -math.inf, high: float = math.inf, advice: str = "") -> float:
    number: Any = float(value) if isinstance(value, str) and NUMBER.fullmatch(value.strip()) else value
    if not _is_number(number):
        comma = isinstance(value, str) and re.fullmatch(r"-?\d+,\d+", value)
        raise Invalid(f"expected a number, not {shown(value)}" + ("; write decimals with a point" if comma else ""))
    if not low <= number <= high or abs(number) > 1e300:  # 13 digits show every limit, and no rounding error
        raise Invalid(f"must be from {low:,.13g} to {high:,.13g}, not {shown(value)}{advice}")
    return float(number)


def plain(number: float) -> float | int:
    """90 rather than 90.0."""
    return int(number) if number == int(number) else number


def without_unit(value: object, *units: str) -> str | None:
    """The number in "16px", or None when the value has none of the units."""
    if isinstance(value, str):
        text = value.strip().lower()
        return next((text.removesuffix(unit) for unit in units if text.endswith(unit)), None)
    return None


def number(low: float, high: float, metavar: str = "NUMBER") -> Kind:
    schema = {"type": "number", "minimum": low, "maximum": high}
    return Kind(lambda value, _: to_number(value, low, high), schema, metavar, plain)


def to_whole(value: object, low: int, high: int) -> int:
    found = to_number(value, low, high)
    if not found.is_integer():
        raise Invalid(f"expected a whole number, not {shown(value)}")
    return int(found)


def whole(low: int, high: int) -> Kind:
    return Kind(lambda value, _: to_whole(value, low, high), {"type": "integer", "minimum": low, "maximum": high}, "N")


def to_name(value: object, names: Iterable[str]) -> str:
    name = str(value).strip().lower().replace("_", "-").replace(" ", "-")
    if name not in names:
        raise Invalid(f"unknown name {shown(value)}. {suggest(name, names)}")
    return name


def choice(names: Iterable[str]) -> Kind:
    known = tuple(names)
    return Kind(lambda value, _: to_name(value, known), {"enum": list(known)}, "NAME", choices=known)


def length(low: float, high: float, side: Callable[[tuple[int, int]], int]) -> Kind:
    """A share of one side of the picture, which may be written as "16px" or "25%"."""

    def read(value: object, context: Context) -> float:
        if (percent := without_unit(value, "%")) is not None:
            return to_number(percent, low * 100, high * 100) / 100
        pixels, full = without_unit(value, "px"), side(context.size)
        if pixels is None and not context.in_pixels:
            advice = '. It is a share of the picture; for pixels write "16px", or give a path units = "pixels"'
            return to_number(value, low, high, advice)
        return to_number(value if pixels is None else pixels, low * full, high * full, " (in pixels)") / full

    return Kind(read, NUMBER_OR_TEXT, "SHARE", plain)


def _items(value: object) -> list[Any]:
    if isinstance(value, str):
        return re.split(r",(?![^()]{0,40}\))", value)  # not the commas in rgb(1, 2, 3)
    return list(value) if isinstance(value, list | tuple) else [value]


def several(kind: Kind, most: int, least: int = 1) -> Kind:
    """A list, which a flag separates with commas. A single value is a list of one."""

    def read(value: object, context: Context) -> tuple[Any, ...]:
        items = _items(value)
        if not least <= len(items) <= most:
            raise Invalid(f"takes {least} to {most:,} values, not {len(items):,}")
        return tuple(read_key(kind, index, item, context) for index, item in enumerate(items))

    schema = {"anyOf": [{"type": "array", "items": kind.schema, "maxItems": most}, kind.schema]}
    return Kind(read, schema, f"{kind.metavar},...", lambda items: [kind.write(item) for item in items])


def row(metavar: str, *kinds: Kind) -> Kind:
    """A fixed number of values, such as X,Y."""

    def read(value: object, context: Context) -> tuple[Any, ...]:
        items = _items(value)
        if len(items) != len(kinds):
            raise Invalid(f"expected {len(kinds)} values ({metavar}), not {shown(value)}")
        return tuple(kind.read(item, context) for kind, item in zip(kinds, items, strict=True))

    schema = {"type": ["array", "string"], "items": NUMBER_OR_TEXT, "minItems": len(kinds), "maxItems": len(kinds)}
    return Kind(read, schema, metavar, lambda items: [plain(item) for item in items])


def sweep(kind: Kind) -> Kind:
    """A value or "a..b..c", read as a curve."""

    def read(value: object, context: Context) -> Curve[Any]:
        stops = value.split("..") if isinstance(value, str) else [value]
        if isinstance(value, str) and ("..." in value or (len(stops) > 1 and "" in stops)):
            raise Invalid(f"a sweep has two dots between values, as in a..b; not {shown(value)}")
        if len(stops) > limits.SWEEP_STOPS:
            raise Invalid(f"a sweep takes at most {limits.SWEEP_STOPS} values")
        return Curve(tuple(kind.read(stop, context) for stop in stops))

    def write(curve: Curve[Any]) -> Any:
        if curve.is_constant:
            return kind.write(curve.first)
        return "..".join(str(kind.write(stop)) for stop in curve.stops)

    return Kind(read, {"anyOf": [kind.schema, {"type": "string"}]}, kind.metavar, write)


def _read_switch(value: object, _: Context) -> bool:
    words = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
    if (word := str(value).strip().lower()) not in words:
        raise Invalid(f"expected true or false, not {shown(value)}")
    return words[word]


def _read_size(value: object, _: Context) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip().lower()
    if text in NAMED_SIZES:
        return NAMED_SIZES[text]
    if not (found := re.fullmatch(r"(\d+)(?:px)?(?:\s*[x\u00d7]\s*(\d+)(?:px)?)?", text)):
        raise Invalid(f"expected WxH, one number for a square, or {', '.join(NAMED_SIZES)}; not {shown(value)}")
    width, height = (to_whole(side, 1, limits.SIDE) for side in (found[1], found[2] or found[1]))
    if width * height > limits.PIXELS:
        raise Invalid(f"{width}x{height} is over the limit of {limits.PIXELS:,} pixels")
    return width, height


def _read_rate(value: object, _: Context) -> Fraction:
    if isinstance(value, str) and "/" in value:
        top, bottom = (to_whole(part, 1, 10**9) for part in value.split("/", 1))
        value = top / bottom
    return Fraction(to_number(value, 0.01, limits.FPS)).limit_denominator(100_000)


def write_rate(rate: Fraction) -> float | int | str:
    return plain(float(rate)) if (rate * 1000).denominator == 1 else str(rate)


def _read_seconds(value: object, _: Context) -> float:
    if (milliseconds := without_unit(value, "ms")) is not None:
        return to_number(milliseconds, 1, 10**12) / 1000
    return to_number(without_unit(value, "s") or value, 0.001, 10**9)


class HalfLife(float):
    """A decay given as the seconds that a trail takes to halve."""


def _read_decay(value: object, context: Context) -> float:
    if without_unit(value, "s") is not None:
        return HalfLife(_read_seconds(value, context))
    return to_number(value, 0, limits.DECAY, "; a half-life needs its unit, as in 0.1s")


def _write_decay(decay: float) -> float | str:
    return f"{plain(decay)}s" if isinstance(decay, HalfLife) else plain(decay)


def _read_text(value: object, _: Context) -> str:
    if not (isinstance(value, str) or _is_number(value)):
        raise Invalid(f"expected text, not {shown(value)}")
    text = str(value)
    if not text.strip() or len(text) > limits.TEXT_LENGTH:
        raise Invalid(f"takes 1 to {limits.TEXT_LENGTH} characters, not all of them spaces")
    if re.search("[\ud800-\udfff]", text):
        raise Invalid("is not valid UTF-8")
    return text


def _read_depth(value: object, _: Context) -> int | None:
    name = to_name(value, ("auto", "8", "16"))
    return None if name == "auto" else int(name)


def _read_byte_count(value: object, _: Context) -> int:
    if not (found := re.fullmatch(r"([\d.]+)\s*([kmg]i?|)b?", str(value).strip().lower())):
        raise Invalid(f"expected a size such as 256KB, 256KiB or 10MB, not {shown(value)}")
    return int(to_number(round(to_number(found[1]) * BYTE_UNITS[found[2]], 3), 1, 10**12))


ACROSS = length(-limits.COORDINATE, limits.COORDINATE, lambda size: size[0])
DOWN = length(-limits.COORDINATE, limits.COORDINATE, lambda size: size[1])
POINT = row("X,Y", ACROSS, DOWN)
_FOUR_SIDES = row("X,Y,W,H", ACROSS, DOWN, ACROSS, DOWN)


def _read_rectangle(value: object, context: Context) -> tuple[float, ...]:
    rectangle: tuple[float, ...] = _FOUR_SIDES.read(value, context)
    x, y, width, height = rectangle
    if min(x, y) < 0 or min(width, height) < 0.001 or max(x + width, y + height) > 1 + 1e-9:
        raise Invalid(f"must be a box inside the picture, such as 0.5,0,0.5,1 for the right half; not {shown(value)}")
    return rectangle


RECTANGLE = _FOUR_SIDES._replace(read=_read_rectangle)
SWITCH = Kind(_read_switch, {"type": "boolean"})
SIZE = Kind(_read_size, {"type": ["string", "integer"]}, "WxH", lambda size: f"{size[0]}x{size[1]}")
RATE = Kind(_read_rate, NUMBER_OR_TEXT, "RATE", write_rate)
SECONDS = Kind(_read_seconds, NUMBER_OR_TEXT, "SECONDS", plain)
DECAY = Kind(_read_decay, NUMBER_OR_TEXT, "SHARE", _write_decay)
TEXT = Kind(_read_text, {"type": "string"}, "TEXT")
DEPTH = Kind(_read_depth, {"enum": ["auto", 8, 16]}, "BITS", choices=("auto", "8", "16"))
BYTE_COUNT = Kind(_read_byte_count, NUMBER_OR_TEXT, "BYTES")
