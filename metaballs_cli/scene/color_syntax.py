"""Reading and writing colours: CSS names, hex, rgb(), hsl(), and Python's tuples."""

import colorsys
import re
from collections.abc import Sequence
from typing import TypeGuard

from metaballs_cli import limits
from metaballs_cli.errors import nearest, shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.color import CLEAR, Color
from metaballs_cli.scene.curve_syntax import curve_of
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.values import several, to_number, to_whole, without_unit

HEX = r"#?(?P<digits>[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})"
FUNCTION = r"(?P<name>rgb|hsl)a?\s*\((?P<arguments>.*)\)"
LEVEL = r"([01]?\d?\d|2[0-5]\d)"
THREE_LEVELS = rf"{LEVEL}, *{LEVEL}, *{LEVEL}"  # 255,128,100 could be one colour, or three in short hex


def _from_shares(shares: Sequence[float]) -> Color:
    return Color(*(round(255 * share) for share in shares))


def _share(argument: str, full: float) -> float:
    """A percentage, or a number out of `full`."""
    percent = without_unit(argument, "%")
    if percent is not None:
        return to_number(percent, 0, 100) / 100
    return to_number(argument, 0, full) / full


def _from_function(name: str, arguments: str) -> Color:
    parts = re.split(r"[\s,/]+", arguments.strip())
    if len(parts) not in (3, 4):
        raise Invalid(f"{name}() takes three values and an optional alpha")
    if name == "rgb":
        shares = [_share(part, full=255) for part in parts[:3]]
    else:
        degrees = to_number(parts[0].removesuffix("deg"), -limits.DEGREES, limits.DEGREES)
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


def _from_name(written: str) -> Color:
    from PIL import ImageColor

    name = written.strip().lower().replace(" ", "")
    if name in ImageColor.colormap:
        return Color(*ImageColor.getrgb(name))
    if "," in name:
        raise Invalid(f"takes one colour, not the list {shown(written)}; to change over time, write red..blue")
    meant = "transparent" if name in ("none", "clear") else nearest(name, [*ImageColor.colormap, "transparent"])
    hint = f"Did you mean {meant!r}?" if meant else "Use a CSS name, hex such as ff5a1f, rgb() or hsl()."
    raise Invalid(f"unknown colour {shown(written)}. {hint}")


def parse_color(value: object) -> Color:
    if _is_channels(value):
        return _from_channels(value)
    if not isinstance(value, str):
        raise Invalid(f'expected a colour in quotes, such as "tomato" or "#ff5a1f", not {shown(value)}')
    text = value.strip().lower()
    if text == "transparent":
        return CLEAR
    if found := re.fullmatch(HEX, text):
        return _from_hex(found["digits"])
    if found := re.fullmatch(FUNCTION, text):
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


def _read_colors(value: object, context: ReadContext) -> object:
    if isinstance(value, str) and re.fullmatch(THREE_LEVELS, value):
        raise Invalid(f"for one colour write rgb({value}); for three in hex, put a # before each")
    if _is_channels(value):
        return _COLOR_LIST.read([value], context)
    return _COLOR_LIST.read(value, context)


COLORS = _COLOR_LIST._replace(read=_read_colors)
OPAQUE_COLOR = COLOR._replace(read=_read_opaque)
