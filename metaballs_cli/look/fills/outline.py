"""A line of even width at each threshold."""

import math

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Patch
from metaballs_cli.look.frames import mixed
from metaballs_cli.look.style import BaseStyle
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.model import Scene

LINE, THINNEST_PIXELS = 0.006, 1.25


def line_width(scene: Scene) -> float:
    """In pixels."""
    return scene.line * min(scene.size) if scene.line else max(LINE * min(scene.size), THINNEST_PIXELS)


class Style(BaseStyle):
    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        self._width = line_width(self.scene)
        self._reach = math.ceil(self._width / 2 + 0.5)
        self._steps = min(edge_steps, 254 // len(self.bands.levels)) if self.smooth else 1
        self.needs = self.needs._replace(margin=self.needs.margin + self._reach)

    def palette(self, inks: Bands) -> Array:
        pure = super().palette(inks)
        shades = mixed(pure[:1, None], pure[1:, None], np.arange(1, self._steps + 1, dtype=np.float32) / self._steps)
        return np.concatenate([pure[:1], shades.ravel()])

    def paint(self, patch: Patch, inks: Bands) -> Array:
        near = patch.beside_contours(self._reach)
        values, run = patch.sample(near)
        levels = np.array(patch.levels, np.float32)
        nearest = np.zeros(len(near), np.uint8)
        for halfway in (levels[:-1] + levels[1:]) / 2:
            nearest += (values > halfway).view(np.uint8)
        distance = np.abs(values - levels.take(nearest)) * run
        coverage = (self._width / 2 + 0.5 - distance).clip(0, min(1, self._width) if self.smooth else 1)
        step = (coverage * self._steps + 0.5).astype(np.uint8)
        pixels = np.zeros(patch.values.size, np.uint8)
        pixels[near] = step + nearest * self._steps * (step > 0).view(np.uint8)
        return pixels
