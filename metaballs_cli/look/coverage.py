"""The part of a field that is worth shading, and the pixels in it that a contour passes."""

import math
from functools import cached_property

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.fields import Field

EDGE_STEPS = 8  # shades across a smooth edge; more look no better, and make GIFs larger


def in_steps(levels: tuple[float, ...], field: Field) -> list[float]:
    # A level of 0 is reached everywhere, which a style shows by changing the background.
    return [max(level * field.unit - field.loss, 0.5) for level in levels]


def _summed(values: Array, step: int, reach: int) -> Array:
    total = values.copy()
    for apart in range(step, step * reach + 1, step):
        total[apart:] += values[:-apart]
        total[:-apart] += values[apart:]
    return total


class Patch:
    """The field around everything that reaches the lowest level.

    Its arrays are flat, so that a pixel's neighbours are at ±1 and ±width and every pass is one run of memory. That
    makes the outermost pixels unreliable, and they are cut off in the end.
    """

    def __init__(self, field: Field, levels: tuple[float, ...], blur: int = 0) -> None:
        """`blur` is how many pixels each way to average over."""
        self.field, self._blur = field, blur
        self.levels = in_steps(levels, field)
        self.box, self.width = field.box, field.box.size[0]
        values, self.unit = field.values, field.unit
        if blur and self.box:
            self.values = _summed(_summed(values.astype(np.uint16).ravel(), 1, blur), self.width, blur)
            self.unit *= (2 * blur + 1) ** 2
            self.levels = [level * self.unit / field.unit for level in self.levels]
        else:
            self.values = values.ravel()

    @property
    def reliable(self) -> Box:
        return self.box.grown(-1 - self._blur)

    @cached_property
    def bands(self) -> Array:
        """How many levels each pixel reaches."""
        bands = (self.values >= math.ceil(self.levels[0])).view(np.uint8)
        for level in self.levels[1:]:
            bands += (self.values >= math.ceil(level)).view(np.uint8)
        return bands

    def beside_contours(self, within: int = 1) -> Array:
        """The indices of pixels up to `within` from a change of band."""
        bands, width = self.bands, self.width
        near = np.zeros(bands.size, bool)
        for step in (1, width):
            differs = bands[step:] != bands[:-step]
            near[step:] |= differs
            near[:-step] |= differs
        covered = 0
        while (jump := min(2 * covered + 1, within - 1 - covered)) > 0:
            for step in (jump, jump * width):
                before = near.copy()
                near[step:] |= before[:-step]
                near[:-step] |= before[step:]
            covered += jump
        near[: width + 1] = near[-width - 1 :] = False
        return near.nonzero()[0]

    def sample(self, indices: Array) -> tuple[Array, Array]:
        """The field at some pixels, and how many pixels it takes to rise by a step there."""
        around = np.array([[0], [-1], [1], [-self.width], [self.width]])
        here, left, right, above, below = self.values.take(indices + around).astype(np.float32)
        across, down = right - left, below - above
        return here, 2 / np.sqrt(across * across + down * down + 0.25)

    def coverage(self, indices: Array) -> Array:
        """`bands` with fractions: for each level, the share of the pixel that lies above it."""
        values, run = self.sample(indices)
        levels = np.array(self.levels, np.float32)[:, None]
        return np.asarray(((values - levels) * run + 0.5).clip(0, 1).sum(axis=0))

    def finished(self, pixels: Array, picture: Box) -> tuple[Box, Array]:
        box = self.reliable & picture
        return box, pixels.reshape(self.box.shape)[box.within(self.box)]
