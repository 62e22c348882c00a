"""The blobs as solid shapes: which way their surface faces at each pixel."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats
from metaballs_cli.engine.buffer import UNCLIPPED
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Coverage

SHAPE_RADIUS = 0.15  # in shorter sides: a text or logo is rounded like a ball of at most this size
BALL_CURVATURE = 1150  # tuned so that a lone ball is nearly a hemisphere; levels over its radius squared


class Normals(NamedTuple):
    """The parts of each normal that lie in the picture's plane. The rest points at the viewer."""

    x: Floats  # to the right
    y: Floats  # down


def _typical_radius(layout: Layout) -> float:
    """In pixels, across a ball's narrow way."""
    radius = SHAPE_RADIUS
    if layout.groups:
        total = sum(spec.radius.mean / spec.stretch.mean * len(members) for spec, members in layout.groups)
        radius = total / len(layout.balls)
    largest = SHAPE_RADIUS if layout.poses else 1
    return max(min(radius, largest) * min(layout.scene.size), 1)


class Surface:
    """The square root of the field's height above the edge. A finish that uses it sets `needs_height`."""

    def __init__(self, layout: Layout) -> None:
        # The 4 is there because slopes are taken across two pixels, and squared.
        self._flatness = 4 * BALL_CURVATURE * UNCLIPPED.unit / _typical_radius(layout) ** 2

    def normals(self, coverage: Coverage, box: Box, length: float) -> Normals:
        """New arrays of normals that are `length` long, for a box within `coverage.shown`."""
        field = coverage.field
        if field.height is None:
            raise ValueError("the field has no height, as no stage said that it needs it")
        height = field.height[box.grown(1).within(field.box)].astype(np.float32)
        x = height[1:-1, :-2] - height[1:-1, 2:]
        y = height[:-2, 1:-1] - height[2:, 1:-1]
        above_edge = height[1:-1, 1:-1] - coverage.edge_level * UNCLIPPED.unit
        # One array holds each step in turn, which keeps the work in the cache.
        squared_length = above_edge.clip(1, np.inf, out=above_edge)
        squared_length *= self._flatness
        squared_length += x * x
        squared_length += y * y
        scale = np.sqrt(squared_length, out=squared_length)
        np.divide(length, scale, out=scale)
        x *= scale
        y *= scale
        return Normals(x, y)
