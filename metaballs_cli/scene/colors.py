"""Reading and writing colours."""

import colorsys
import re
from typing import Any

from metaballs_cli import limits
from metaballs_cli.errors import nearest, shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.color import CLEAR, Color
from metaballs_cli.scene.declare import Context, Kind
from metaballs_cli.scene.values import several, sweep, to_number, to_whole, without_unit


def _share(part: str, full: float) -> float:
    percent = without_unit(part, "%")
    return to_number(part, 0, full) / full if percent is None else to_number(percent, 0, 100) / 100


def _from_function(name: str, arguments: str) -> Color:
    parts = re.split(r"[\s,/]+", arguments.strip())
    if len(parts) not in (3, 4):
        raise Invalid(f"{name}() takes three values and an optional alpha")
    if name == "rgb":
        shares = [_share(part, 255) for part in parts[:3]]
    else:
        hue = to_number(parts[0].removesuffix("deg"), -3600, 3600) / 360 % 1
        shares = list(colorsys.hls_to_rgb(hue, _share(parts[2], 100), _share(parts[1], 100)))
    return Color(*(round(255 * share) for share in (*shares, _share(parts[3], 1) if parts[3:] else 1)))


def _is_channels(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) in (3, 4) and all(type(n) in (int, float) for n in value)


def _from_channels(channels: Any) -> Color:
    """Whole numbers run to 255, as in Pillow, and fractions to 1, as in matplotlib."""
    if all(isinstance(channel, int) for channel in channels) or max(channels) > 1:
        levels = [to_whole(channel, 0, 255) for channel in channels]
    else:
        levels = [round(255 * to_number(channel, 0, 1)) for channel in channels]
    return Color(*levels)


def parse_color(value: object) -> Color:
    if _is_channels(value):
        return _from_channels(value)
    if not isinstance(value, str):
        raise Invalid(f'expected a colour in quotes, such as "tomato" or "#ff5a1f", not {shown(value)}')
    text = value.strip().lower()
    if found := re.fullmatch(r"#?([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", text):
        digits = found[1] if len(found[1]) > 4 else "".join(digit * 2 for digit in found[1])
        return Color(*bytes.fromhex(digits.ljust(8, "f")))
    if found := re.fullmatch(r"(rgb|hsl)a?\s*\((.*)\)", text):
        try:
            return _from_function(found[1], found[2])
        except Invalid as error:
            raise Invalid(f"in {shown(value)}: {error.problem}") from None
    if text == "transparent":
        return CLEAR
    from PIL import ImageColor

    if (name := text.replace(" ", "")) in ImageColor.colormap:
        return Color(*ImageColor.getrgb(name))
    if "," in name:
        raise Invalid(f"takes one colour, not the list {shown(value)}; to change over time, write red..blue")
    meant = "transparent" if name in ("none", "clear") else nearest(name, [*ImageColor.colormap, "transparent"])
    hint = f"Did you mean {meant!r}?" if meant else "Use a CSS name, hex such as ff5a1f, rgb() or hsl()."
    raise Invalid(f"unknown colour {shown(value)}. {hint}")


def to_hex(color: Color) -> str:
    return "#" + bytes(color if color[3] < 255 else color[:3]).hex()


def _read_opaque(value: object, _: Context) -> Color:
    if (color := parse_color(value))[3] < 255:
        raise Invalid(f"must be opaque, and {shown(value)} is not")
    return color


COLOR = Kind(lambda value, _: parse_color(value), {"type": "string"}, "COLOR", to_hex)
_LIST = several(sweep(COLOR), limits.BANDS)


def _read_colors(value: object, context: Context) -> object:
    if isinstance(value, str) and re.fullmatch(r"([01]?\d?\d|2[0-5]\d)(, *([01]?\d?\d|2[0-5]\d)){2}", value):
        raise Invalid(f"for one colour write rgb({value}); for three in hex, put a # before each")
    return _LIST.read([value] if _is_channels(value) else value, context)


COLORS = _LIST._replace(read=_read_colors)
OPAQUE_COLOR = COLOR._replace(read=_read_opaque)
