"""The blobs as solid shapes: which way their surface faces at each pixel."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, cropped
from metaballs_cli.engine.buffer import UNCLIPPED
from metaballs_cli.engine.heights import Heights
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.roundness import roundness
from metaballs_cli.look.coverage import Coverage

LOWEST_EDGE = 4  # levels; a logarithm has no 0 to start from
LOWEST_RIM = 0.004  # of the logarithm, so that what lies on the edge or just outside still faces some way


class Normals(NamedTuple):
    """The parts of each normal that lie in the picture's plane. The rest points at the viewer."""

    x: Floats  # to the right
    y: Floats  # down


class Dome(NamedTuple):
    """One frame's surface. It stands `roundness * sqrt(log(height / edge))` cells above the picture."""

    heights: Heights
    edge: float  # in the same steps
    roundness: float

    def normals(self, cells: Box, length: float) -> Normals:
        """New arrays of normals that are `length` long."""
        height = cropped(self.heights.steps, self.heights.cells, cells.grown(1)).astype(np.float32)
        # Rows are joined end to end, since numpy is far quicker over one run of memory.
        width = height.shape[1]
        flat = height.ravel()
        here = flat[width:-width] + 1  # a step more, as 0 has no logarithm
        x = flat[width - 1 : -width - 1] - flat[width + 1 : 1 - width]
        y = flat[: -2 * width] - flat[2 * width :]
        # One array holds each step in turn, which keeps the work in the cache.
        squared_length = here * (1 / self.edge)
        np.log(squared_length, out=squared_length)
        squared_length.clip(LOWEST_RIM, np.inf, out=squared_length)
        here *= 4 / self.roundness  # a 2 from the root's slope, and a 2 since slopes are taken across two cells
        here *= here
        squared_length *= here
        squared_length += x * x
        squared_length += y * y
        scale = np.sqrt(squared_length, out=squared_length)
        np.divide(length, scale, out=scale)
        x *= scale
        y *= scale
        return Normals(x.reshape(-1, width)[:, 1:-1], y.reshape(-1, width)[:, 1:-1])


class Surface:
    """A finish that uses it sets `needs_height`."""

    def __init__(self, layout: Layout) -> None:
        self.scene = layout.scene
        self._layout = layout

    def dome(self, coverage: Coverage) -> Dome:
        field = coverage.field
        if field.height is None:
            raise ValueError("the field has no height, as no stage said that it needs it")
        edge = coverage.edge_level if self.scene.style_traits.takes_colors else 0
        return Dome(
            heights=field.height,
            edge=max(edge, LOWEST_EDGE) * UNCLIPPED.unit,
            roundness=roundness(self._layout, field.number) * min(self.scene.size) / field.height.cell,
        )
