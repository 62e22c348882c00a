"""Height maps. A brush takes coordinates in which the ball's rim is at distance 1, and gives heights from 0 to 1."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.engine.formulas import _distance, _tint
from metaballs_cli.scene.brushes import Brush, ImageBrush
from metaballs_cli.scene.brushes import is_square as is_square


@lru_cache(maxsize=16)
def _padded_image(png: bytes) -> Array:
    from metaballs_cli.assets.images import brush_heights

    return np.pad(brush_heights(png), 1, mode="edge")


def _image(brush: ImageBrush, x: Array, y: Array) -> Array:
    """The image with its longer side from -1 to 1, sampled bilinearly."""
    image = _padded_image(brush.png)
    rows, columns = image.shape[0] - 2, image.shape[1] - 2
    half = max(rows, columns) / 2
    inside = (np.abs(x) * half <= columns / 2) & (np.abs(y) * half <= rows / 2)
    across, column = np.modf((x * half + (columns + 1) / 2).clip(0, columns + 0.5))
    down, row = np.modf((y * half + (rows + 1) / 2).clip(0, rows + 0.5))
    at = row.astype(np.intp) * (columns + 2) + column.astype(np.intp)
    upper, lower = (image.take(i) * (1 - across) + image.take(i + 1) * across for i in (at, at + columns + 2))
    return np.asarray((upper + (lower - upper) * down) * inside)


def _profile(heights: tuple[float, ...], x: Array, y: Array) -> Array:
    distance = _distance(x, y)
    table = np.array([*heights, heights[-1]], np.float32)
    position = distance * (len(heights) - 1)
    entry = np.floor(position)
    index = entry.astype(np.intp)
    return np.asarray((table.take(index) + np.diff(table).take(index) * (position - entry)) * (distance < 1))


def height(brush: Brush, x: Array, y: Array) -> Array:
    if isinstance(brush, ImageBrush):
        return _image(brush, x, y)
    if isinstance(brush, tuple):
        return _profile(brush, x, y)
    return BRUSHES[brush].load()(x, y)


class Body(NamedTuple):
    """One ball's height map at one moment, in the pixels of some grid."""

    brush: Brush
    radius: float
    stretch: float = 1
    capsule: bool = False
    angle: float = 0  # degrees
    core: float = 0  # if not 0, it is a tint in place of the brush, with a core of this share of the radius

    def extent(self) -> tuple[float, float]:
        """How far it reaches across and down."""
        long, short = self.radius, self.radius / self.stretch
        cos, sin = abs(math.cos(math.radians(self.angle))), abs(math.sin(math.radians(self.angle)))
        if is_square(self.brush):
            return long * cos + short * sin, long * sin + short * cos
        if self.capsule:
            return (long - short) * cos + short, (long - short) * sin + short
        return math.hypot(long * cos, short * sin), math.hypot(long * sin, short * cos)

    def heights(self, x: Array, y: Array) -> Array:
        """Heights at offsets from the centre."""
        scale = 1 / max(self.radius, 1e-6)
        x, y = x * scale, y * scale
        if self.angle:
            cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
            x, y = x * cos + y * sin, y * cos - x * sin
        if self.capsule:
            straight = 1 - 1 / self.stretch
            x = (x - x.clip(-straight, straight)) * self.stretch
        if self.core:
            return _tint(x, y * self.stretch, self.core)
        return height(self.brush, x, y * self.stretch)
