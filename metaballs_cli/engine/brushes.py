"""A ball's height map: any kind of brush, at some size, stretch and angle."""

import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.engine.formulas import Formula, distance
from metaballs_cli.scene.brushes import Brush, ImageBrush, is_square
lazy from metaballs_cli.assets.brush_images import brush_heights

SMALLEST_RADIUS = 1e-6  # stands in for 0, to divide by


class HeightMap(NamedTuple):
    formula: Formula
    is_square: bool = False  # it reaches into the corners
    is_symmetric: bool = True  # left to right, and top to bottom
    is_smooth: bool = False  # it has no crease


def _sample_image(padded: Floats, x: Floats, y: Floats) -> Floats:
    """An image with its longer side from -1 to 1, sampled bilinearly. It has one pixel of padding all round."""
    stride = padded.shape[1]
    rows = padded.shape[0] - 2
    columns = stride - 2
    half = max(rows, columns) / 2
    inside = (np.abs(x) * half <= columns / 2) & (np.abs(y) * half <= rows / 2)
    across, column = np.modf((x * half + (columns + 1) / 2).clip(0, columns + 0.5))
    down, row = np.modf((y * half + (rows + 1) / 2).clip(0, rows + 0.5))
    upper_left = row.astype(np.intp) * stride + column.astype(np.intp)
    lower_left = upper_left + stride
    upper = padded.take(upper_left) * (1 - across) + padded.take(upper_left + 1) * across
    lower = padded.take(lower_left) * (1 - across) + padded.take(lower_left + 1) * across
    heights: Floats = (upper + (lower - upper) * down) * inside
    return heights


def _sample_profile(profile: tuple[float, ...], x: Floats, y: Floats) -> Floats:
    """Heights at even steps from the centre to the rim, joined by straight lines."""
    from_center = distance(x, y)
    table = np.array([*profile, profile[-1]], np.float32)
    position = from_center * (len(profile) - 1)
    entry = np.floor(position)
    index = entry.astype(np.intp)
    heights: Floats = table.take(index) + np.diff(table).take(index) * (position - entry)
    return heights * (from_center < 1)


@lru_cache(maxsize=64)
def height_map(brush: Brush) -> HeightMap:
    if isinstance(brush, ImageBrush):
        padded = np.pad(brush_heights(brush.png), 1, mode="edge")
        return HeightMap(partial(_sample_image, padded), is_square=True, is_symmetric=False)
    if isinstance(brush, tuple):
        return HeightMap(partial(_sample_profile, brush))
    return HeightMap(BRUSHES[brush].load(), is_square=is_square(brush), is_smooth=BRUSHES[brush].is_smooth)


class Body(NamedTuple):
    """One ball's height map at one moment, in the pixels of some grid."""

    map: HeightMap
    radius: float
    stretch: float = 1
    capsule: bool = False
    angle: float = 0  # degrees

    @property
    def is_symmetric(self) -> bool:
        return self.map.is_symmetric and not self.angle

    def extent(self) -> tuple[float, float]:
        """How far it reaches across and down."""
        long = self.radius
        short = self.radius / self.stretch
        cos = abs(math.cos(math.radians(self.angle)))
        sin = abs(math.sin(math.radians(self.angle)))
        if self.map.is_square:
            return long * cos + short * sin, long * sin + short * cos
        if self.capsule:
            return (long - short) * cos + short, (long - short) * sin + short
        return math.hypot(long * cos, short * sin), math.hypot(long * sin, short * cos)

    def heights(self, x: Floats, y: Floats) -> Floats:
        """Heights at offsets from the centre."""
        scale = 1 / max(self.radius, SMALLEST_RADIUS)
        along = x * scale
        across = y * scale
        if self.angle:
            cos = math.cos(math.radians(self.angle))
            sin = math.sin(math.radians(self.angle))
            along, across = along * cos + across * sin, across * cos - along * sin
        if self.capsule:
            straight = 1 - 1 / self.stretch
            along = (along - along.clip(-straight, straight)) * self.stretch
        return self.map.formula(along, across * self.stretch)
