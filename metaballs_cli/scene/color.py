"""A colour, and blending in Oklab."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from metaballs_cli.arrays import Floats


type Matrix = tuple[tuple[float, float, float], ...]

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

# sRGB's curve: a straight toe near black, and a power above it.
TOE_SLOPE = 12.92
TOE_LAST_LEVEL = 10
TOE_LAST_LIGHT = 0.0031308
GAMMA = 2.4
GAMMA_OFFSET = 0.055
GAMMA_SCALE = 1.055


class Color(NamedTuple):
    """sRGB with straight alpha, each from 0 to 255."""

    red: int
    green: int
    blue: int
    alpha: int = 255

    def with_alpha(self, alpha: int) -> Color:
        return self._replace(alpha=alpha)

    def over(self, under: Color) -> Color:
        """As a browser lays one colour over another."""
        if not under.alpha:
            return self
        showing = under.alpha * (255 - self.alpha) / 255
        alpha = self.alpha + showing
        pairs = zip(self[:3], under[:3], strict=True)
        red, green, blue = (round((upper * self.alpha + lower * showing) / alpha) for upper, lower in pairs)
        return Color(red, green, blue, round(alpha))

    def blend(self, other: Color, share: float) -> Color:
        """Weighted by alpha, so that fading to `transparent` does not pass through grey."""
        if share == 0 or self == other:
            return self
        alpha = self.alpha + (other.alpha - self.alpha) * share
        weight = other.alpha * share / alpha if alpha else share
        lab = [start + (end - start) * weight for start, end in zip(to_oklab(self), to_oklab(other), strict=True)]
        return from_oklab(lab, round(alpha))


BLACK = Color(0, 0, 0)
WHITE = Color(255, 255, 255)
CLEAR = Color(0, 0, 0, 0)


def transformed[Value: (float, Floats)](matrix: Matrix, vector: Sequence[Value]) -> list[Value]:
    x, y, z = vector
    return [row[0] * x + row[1] * y + row[2] * z for row in matrix]


def decode_light(level: int) -> float:
    """An sRGB level as linear light."""
    if level <= TOE_LAST_LEVEL:
        return level / 255 / TOE_SLOPE
    return math.pow((level / 255 + GAMMA_OFFSET) / GAMMA_SCALE, GAMMA)


def encode_light(linear: float) -> int:
    """Linear light as an sRGB level."""
    linear = min(max(linear, 0), 1)
    if linear <= TOE_LAST_LIGHT:
        return round(255 * (TOE_SLOPE * linear))
    return round(255 * (GAMMA_SCALE * math.pow(linear, 1 / GAMMA) - GAMMA_OFFSET))


def to_oklab(color: Color) -> list[float]:
    linear = [decode_light(level) for level in color[:3]]
    cones = transformed(RGB_TO_CONES, linear)
    return transformed(CONES_TO_LAB, [math.cbrt(cone) for cone in cones])


def lightness(color: Color) -> float:
    return to_oklab(color)[0]


def light_from_oklab[Value: (float, Floats)](lab: Sequence[Value]) -> list[Value]:
    """Linear red, green and blue, of one colour or of planes of them."""
    cones = [root * root * root for root in transformed(LAB_TO_CONES, lab)]
    return transformed(CONES_TO_RGB, cones)


def from_oklab(lab: Sequence[float], alpha: int) -> Color:
    red, green, blue = map(encode_light, light_from_oklab(lab))
    return Color(red, green, blue, alpha)


def ramp(colors: Sequence[Color], position: float) -> Color:
    """The colour `position` (0 to 1) of the way along evenly spaced colours."""
    last = len(colors) - 1
    passed, share = divmod(position * last, 1)
    before = int(passed)
    after = min(before + 1, last)
    return colors[before].blend(colors[after], share)
