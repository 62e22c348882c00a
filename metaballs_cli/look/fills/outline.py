"""A line of even width at each threshold."""

import math

import numpy as np

from metaballs_cli.arrays import Bytes, Colors, Floats, Indices
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import PALETTE_ROOM, PaletteFill
from metaballs_cli.look.frames import mixed
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.model import Scene

DEFAULT_WIDTH = 0.006  # of the shorter side
THINNEST_DEFAULT = 1.25  # pixels


def line_width(scene: Scene, number: int) -> float:
    """In pixels, at one frame."""
    shorter = min(scene.size)
    if scene.line:
        return scene.line.at(scene.moment(number)) * shorter
    return max(DEFAULT_WIDTH * shorter, THINNEST_DEFAULT)


def _reach(width: float) -> float:
    """From a contour to the middle of the last pixel that its line touches."""
    return width / 2 + 0.5


def _nearest(levels: Floats, values: Floats) -> Bytes:
    """For each value, the index of the nearest of the rising levels."""
    nearest = np.zeros(len(values), np.uint8)
    for halfway in (levels[:-1] + levels[1:]) / 2:
        nearest += (values > halfway).view(np.uint8)
    return nearest


class OutlineFill(PaletteFill):
    """The palette is the background, and then each line's shades from the faintest to its own colour."""

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        line = self.scene.line
        widest = line.highest * min(self.scene.size) if line else line_width(self.scene, 0)
        self.margin = math.ceil(_reach(widest))
        if self.smooth:
            self._steps = min(edge_steps, PALETTE_ROOM // len(self.curves.levels))
        else:
            self._steps = 1

    def palette(self, bands: Bands) -> Colors:
        pure = super().palette(bands)
        background = pure[:1]
        shares = np.arange(1, self._steps + 1, dtype=np.float32) / self._steps
        shades = mixed(background[:, None], pure[1:, None], shares)
        return np.concatenate([background, shades.ravel()])

    def indices(self, coverage: Coverage) -> Indices:
        width = line_width(self.scene, coverage.field.number)
        reach = _reach(width)
        fullest = min(1, width) if self.smooth else 1  # a line thinner than a pixel never fills one
        reached = coverage.levels_reached()
        near = coverage.beside_contours(reached, within=math.ceil(reach))
        values, pixels_a_step = coverage.sample(near)
        levels = np.array(coverage.levels, np.float32)
        line = _nearest(levels, values)
        distance = np.abs(values - levels.take(line)) * pixels_a_step
        share = (reach - distance).clip(0, fullest)
        step = (share * self._steps + 0.5).astype(np.uint8)
        entries = line * self._steps + step
        entries *= step > 0  # the background; a product is faster than a mask
        indices = np.zeros(coverage.values.size, np.uint8)
        indices[near] = entries
        if self.scene.motion_traits.floods:  # lines alone would cover nothing, so the last one is filled
            indices[reached == len(levels)] = len(levels) * self._steps
        return indices
