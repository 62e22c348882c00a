"""Reading and writing colours: CSS Color 4, bare hex, and Python's tuples."""

import colorsys
import math
import re
from collections.abc import Sequence
from typing import TypeGuard

lazy import coloraide
lazy from PIL import ImageColor

from metaballs_cli import limits
from metaballs_cli.errors import nearest, shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.color import CLEAR, Color
from metaballs_cli.scene.color_lists import QUOTES, as_name, split_colors
from metaballs_cli.scene.curve_syntax import curve_of
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.values import NUMBER, several, to_number, to_whole, without_unit

HEX = r"#?(?P<digits>[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})"
CODE_HEX = r"0x(?P<digits>[0-9a-f]{6}|[0-9a-f]{8})"
FUNCTION = r"(?P<name>rgba?|hsla?|hwb|lab|lch|oklab|oklch|color)\s*\((?P<arguments>.*)\)"
AROUND_A_COLOR = f"{QUOTES}; \t\r\n"  # what comes along when one is copied from code
DEGREES_IN = {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
SOURCE = ()  # `source`: no colours are listed, since the logo brings its own
LARGEST_COMPONENT = 10_000  # far outside every gamut, and small enough for the conversions' powers
# The functions that coloraide reads.
EXAMPLES = {
    "hwb": "hwb(20 10% 0%)",
    "lab": "lab(62 58 66)",
    "lch": "lch(62 88 49)",
    "oklab": "oklab(0.7 0.15 0.12)",
    "oklch": "oklch(70% 0.2 40)",
    "color": "color(display-p3 1 0.4 0.1)",
}


def _from_shares(shares: Sequence[float]) -> Color:
    return Color(*(round(255 * share) for share in shares))


def _share(argument: str, full: float) -> float:
    """A percentage, or a number out of `full`."""
    percent = without_unit(argument, "%")
    if percent is not None:
        return to_number(percent, 0, 100) / 100
    return to_number(argument, 0, full) / full


def to_degrees(hue: str) -> float:
    for unit, degrees in DEGREES_IN.items():
        amount = without_unit(hue, unit)
        if amount is not None:
            return to_number(amount, -limits.DEGREES, limits.DEGREES) * degrees
    return to_number(hue, -limits.DEGREES, limits.DEGREES)


def _from_other_space(name: str, arguments: str) -> Color:
    """One that sRGB cannot show loses chroma and keeps its lightness and hue, as CSS says."""
    for number in NUMBER.finditer(arguments):
        to_number(number[0], -LARGEST_COMPONENT, LARGEST_COMPONENT)
    try:
        color = coloraide.Color(f"{name}({arguments.replace(',', ' ')})")
    except ValueError:
        raise Invalid(f"expected values as in {EXAMPLES[name]}, and an optional / alpha") from None
    color = color.convert("srgb").fit(method="oklch-chroma")
    return _from_shares([*color.coords(nans=False), color.alpha(nans=False)])


def _from_function(name: str, arguments: str) -> Color:
    if name in EXAMPLES:
        return _from_other_space(name, arguments)
    name = name.removesuffix("a")
    parts = ["0" if part == "none" else part for part in re.split(r"[\s,/]+", arguments.strip())]
    if len(parts) not in (3, 4):
        raise Invalid(f"{name}() takes three values and an optional alpha")
    if name == "rgb":
        shares = [_share(part, full=255) for part in parts[:3]]
    else:
        degrees = to_degrees(parts[0])
        lightness = _share(parts[2], full=100)
        saturation = _share(parts[1], full=100)
        shares = list(colorsys.hls_to_rgb(degrees / 360 % 1, lightness, saturation))
    if len(parts) == 4:
        shares.append(_share(parts[3], full=1))
    return _from_shares(shares)


def _is_channels(value: object) -> TypeGuard[Sequence[float]]:
    if not isinstance(value, list | tuple) or len(value) not in (3, 4):
        return False
    return all(type(channel) in (int, float) for channel in value)


def _from_channels(channels: Sequence[float]) -> Color:
    """Whole numbers run to 255, as in Pillow, and fractions to 1, as in matplotlib."""
    if all(isinstance(channel, int) for channel in channels) or max(channels) > 1:
        return Color(*(to_whole(channel, 0, 255) for channel in channels))
    return _from_shares([to_number(channel, 0, 1) for channel in channels])


def _from_hex(digits: str) -> Color:
    if len(digits) <= 4:
        digits = "".join(digit * 2 for digit in digits)
    return Color(*bytes.fromhex(digits))


def _from_code_hex(digits: str) -> Color:
    if len(digits) > 6:
        first = f"#{digits[2:]}{digits[:2]}"
        raise Invalid(f"0x{digits} may have its alpha first or last; write {first} for first, or #{digits} for last")
    return _from_hex(digits)


def _from_name(written: str) -> Color:
    name = as_name(written.strip().strip(AROUND_A_COLOR))
    if name in ImageColor.colormap:
        return Color(*ImageColor.getrgb(name))
    if name == "source":
        raise Invalid("`source` stands alone, as --color source, for all of a logo's colours")
    if function := re.match(r"[a-z-]+(?=\(.*\)$)", written.strip().lower()):
        raise Invalid(f"{function[0]}() is not a colour here; use rgb(), hsl(), {'(), '.join(EXAMPLES)}()")
    if "," in name:
        raise Invalid(f"takes one colour, not the list {shown(written)}; to change over time, write red..blue")
    meant = "transparent" if name in ("none", "clear") else nearest(name, [*ImageColor.colormap, "transparent"])
    hint = f"Did you mean {meant!r}?" if meant else "Use a CSS name, hex such as ff5a1f, rgb(), hsl() or oklch()."
    raise Invalid(f"unknown colour {shown(written)}. {hint}")


def parse_color(value: object) -> Color:
    if _is_channels(value):
        return _from_channels(value)
    if not isinstance(value, str):
        raise Invalid(f'expected a colour in quotes, such as "tomato" or "#ff5a1f", not {shown(value)}')
    text = value.strip().strip(AROUND_A_COLOR).lower()
    if text == "transparent":
        return CLEAR
    if found := re.fullmatch(HEX, text):
        return _from_hex(found["digits"])
    if found := re.fullmatch(CODE_HEX, text):
        return _from_code_hex(found["digits"])
    if found := re.fullmatch(FUNCTION, text, re.DOTALL):
        try:
            return _from_function(found["name"], found["arguments"])
        except Invalid as error:
            raise Invalid(f"in {shown(value)}: {error.problem}") from None
    return _from_name(value)


def to_hex(color: Color) -> str:
    """#rrggbb, and an alpha only if it has one."""
    opaque = f"#{color.red:02x}{color.green:02x}{color.blue:02x}"
    return opaque if color.alpha == 255 else f"{opaque}{color.alpha:02x}"


COLOR = ValueKind(read=lambda value, _: parse_color(value), write=to_hex, schema={"type": "string"}, metavar="COLOR")
_COLOR_LIST = several(curve_of(COLOR), most=limits.BANDS)


def _read_opaque(value: object, _: ReadContext) -> Color:
    color = parse_color(value)
    if color.alpha < 255:
        raise Invalid(f"must be opaque, and {shown(value)} is not")
    return color


def _is_source(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "source"


def _write_colors(colors: object) -> object:
    return "source" if colors == SOURCE else _COLOR_LIST.write(colors)


def _read_colors(value: object, context: ReadContext) -> object:
    if _is_source(value) or (isinstance(value, list | tuple) and len(value) == 1 and _is_source(value[0])):
        return SOURCE
    if isinstance(value, str):
        if ",," in value:  # most likely an unset variable, and the other colours would move up
            raise Invalid(f"a colour is missing between two commas in {shown(value)}")
        return _COLOR_LIST.read(split_colors(value), context)
    if _is_channels(value):
        return _COLOR_LIST.read([value], context)
    return _COLOR_LIST.read(value, context)


COLORS = _COLOR_LIST._replace(read=_read_colors, write=_write_colors)
OPAQUE_COLOR = COLOR._replace(read=_read_opaque)
