"""The pixels or cells that a buffer is kept on, and where things land on them."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Integers, Mask


class Grid(NamedTuple):
    canvas: Box  # the picture and its margin
    picture: tuple[float, float]  # its width and height here
    scale: float  # pixels here to each of the picture's
    phases: int  # places within a pixel that a centre can take, each way
    tile: bool

    def centers(self, positions: Floats) -> Integers:
        """Shares of the picture as whole phases."""
        phases: Floats = np.rint(positions * self.picture * self.phases)
        return phases.astype(np.int64)

    def touching(self, pixels: Integers, brush: Box) -> Mask:
        """Whether a brush at each of these places reaches the canvas."""
        ends_after_start = pixels + np.array([brush.right, brush.bottom]) > (self.canvas.left, self.canvas.top)
        starts_before_end = pixels + np.array([brush.left, brush.top]) < (self.canvas.right, self.canvas.bottom)
        touching: Mask = np.all(ends_after_start & starts_before_end, axis=1)
        return touching

    def _wraps_along(self, period: float, span: range, canvas: range) -> list[int]:
        first = math.floor((canvas.start - span.stop) / period) + 1
        last = math.ceil((canvas.stop - span.start) / period)
        return [round(turn * period * self.phases) for turn in range(first, last)]

    def wraps(self, box: Box) -> list[tuple[int, int]]:
        """The moves, in phases, that bring a box's tiled copies onto the canvas."""
        if not self.tile:
            return [(0, 0)]
        width, height = self.picture
        across = self._wraps_along(width, range(box.left, box.right), range(self.canvas.left, self.canvas.right))
        down = self._wraps_along(height, range(box.top, box.bottom), range(self.canvas.top, self.canvas.bottom))
        return list(product(across, down))

    def tiled(self, centers: Integers, brush: Box) -> tuple[Integers, Integers]:
        """Every copy of these balls that touches the canvas, and which ball each is a copy of."""
        period = np.multiply(self.picture, self.phases)
        in_picture = centers - np.rint(centers // period * period).astype(np.int64)
        width, height = self.picture
        anywhere = brush._replace(right=brush.right + math.ceil(width), bottom=brush.bottom + math.ceil(height))
        copies = (in_picture + np.array(self.wraps(anywhere))[:, None]).reshape(-1, 2)
        seen = np.flatnonzero(self.touching(copies // self.phases, brush))
        return copies[seen], seen % len(centers)
