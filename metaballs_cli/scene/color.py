"""A colour, and blending in Oklab."""

import math
from collections.abc import Sequence
from typing import NamedTuple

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


class Color(NamedTuple):
    """sRGB with straight alpha, each from 0 to 255."""

    red: int
    green: int
    blue: int
    alpha: int = 255

    def with_alpha(self, alpha: int) -> "Color":
        return self._replace(alpha=alpha)

    def blend(self, other: "Color", share: float) -> "Color":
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
    red, green, blue = map(encode_light, _apply(CONES_TO_RGB, [cone**3 for cone in _apply(LAB_TO_CONES, lab)]))
    return Color(red, green, blue, alpha)


def ramp(colors: Sequence[Color], position: float) -> Color:
    """The colour `position` (0 to 1) of the way along evenly spaced colours."""
    index, share = divmod(position * (len(colors) - 1), 1)
    return colors[int(index)].blend(colors[min(int(index) + 1, len(colors) - 1)], share)
