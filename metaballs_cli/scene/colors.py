"""Reading colours, and blending them in Oklab."""

import colorsys
import math
import re
from collections.abc import Sequence
from typing import Any

from metaballs_cli.errors import nearest, shown
from metaballs_cli.scene import limits
from metaballs_cli.scene.declare import Context, Invalid, Kind
from metaballs_cli.scene.values import several, sweep, to_number, to_whole, without_unit

Color = tuple[int, ...]  # red, green, blue and straight alpha, each 0 to 255
ColorSweep = tuple[Color, ...]
Matrix = tuple[tuple[float, float, float], ...]

# Björn Ottosson's Oklab: linear sRGB to cone responses, whose cube roots give lightness, a and b.
RGB_TO_CONES: Matrix = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
CONES_TO_LAB: Matrix = (
    (0.2104542553, 0.7936177850, -0.0040720468),
    (1.9779984951, -2.4285922050, 0.4505937099),
    (0.0259040371, 0.7827717662, -0.8086757660),
)
LAB_TO_CONES: Matrix = (
    (1, 0.3963377774, 0.2158037573),
    (1, -0.1055613458, -0.0638541728),
    (1, -0.0894841775, -1.2914855480),
)
CONES_TO_RGB: Matrix = (
    (4.0767416621, -3.3077115913, 0.2309699292),
    (-1.2684380046, 2.6097574011, -0.3413193965),
    (-0.0041960863, -0.7034186147, 1.7076147010),
)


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
    return tuple(round(255 * share) for share in (*shares, _share(parts[3], 1) if parts[3:] else 1))


def _is_channels(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) in (3, 4) and all(type(n) in (int, float) for n in value)


def _from_channels(channels: Any) -> Color:
    """Whole numbers run to 255, as in Pillow, and fractions to 1, as in matplotlib."""
    if all(isinstance(channel, int) for channel in channels) or max(channels) > 1:
        levels = [to_whole(channel, 0, 255) for channel in channels]
    else:
        levels = [round(255 * to_number(channel, 0, 1)) for channel in channels]
    return (*levels, 255)[:4]


def parse_color(value: object) -> Color:
    if _is_channels(value):
        return _from_channels(value)
    if not isinstance(value, str):
        raise Invalid(f'expected a colour in quotes, such as "tomato" or "#ff5a1f", not {shown(value)}')
    text = value.strip().lower()
    if found := re.fullmatch(r"#?([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", text):
        digits = found[1] if len(found[1]) > 4 else "".join(digit * 2 for digit in found[1])
        return tuple(bytes.fromhex(digits.ljust(8, "f")))
    if found := re.fullmatch(r"(rgb|hsl)a?\s*\((.*)\)", text):
        try:
            return _from_function(found[1], found[2])
        except Invalid as error:
            raise Invalid(f"in {shown(value)}: {error.problem}") from None
    if text == "transparent":
        return (0, 0, 0, 0)
    from PIL import ImageColor

    if (name := text.replace(" ", "")) in ImageColor.colormap:
        return (*ImageColor.getrgb(name), 255)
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


def _apply(matrix: Matrix, vector: Sequence[float]) -> list[float]:
    return [a * vector[0] + b * vector[1] + c * vector[2] for a, b, c in matrix]


def to_oklab(color: Color) -> list[float]:
    linear = [v / 255 / 12.92 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in color[:3]]
    return _apply(CONES_TO_LAB, [math.cbrt(cone) for cone in _apply(RGB_TO_CONES, linear)])


def encode_light(linear: float) -> int:
    """Linear light as an sRGB level."""
    linear = min(max(linear, 0), 1)
    return round(255 * (12.92 * linear if linear <= 0.0031308 else 1.055 * math.pow(linear, 1 / 2.4) - 0.055))


def from_oklab(lab: Sequence[float], alpha: int) -> Color:
    return (*map(encode_light, _apply(CONES_TO_RGB, [cone**3 for cone in _apply(LAB_TO_CONES, lab)])), alpha)


def blend(start: Color, end: Color, share: float) -> Color:
    """Weighted by alpha, so that fading to `transparent` does not pass through grey."""
    if share == 0 or start == end:
        return start
    alpha = start[3] + (end[3] - start[3]) * share
    weight = end[3] * share / alpha if alpha else share
    lab = [a + (b - a) * weight for a, b in zip(to_oklab(start), to_oklab(end), strict=True)]
    return from_oklab(lab, round(alpha))


def ramp(colors: Sequence[Color], position: float) -> Color:
    """The colour `position` (0 to 1) of the way along evenly spaced colours."""
    index, share = divmod(position * (len(colors) - 1), 1)
    return blend(colors[int(index)], colors[min(int(index) + 1, len(colors) - 1)], share)
