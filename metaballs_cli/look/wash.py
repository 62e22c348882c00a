"""A soft layer of colour behind the drawing, such as a glow's halo."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, Size
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import TINY_ALPHA, ColorFrame, pack, packed
from metaballs_cli.scene.color import Color


class Wash(NamedTuple):
    """Planes on a coarse grid. It is clear outside the grid's box."""

    size: Size  # the picture's
    grid: Grid
    weighted_colors: Floats  # red, green and blue, each from 0 to `weight`
    weight: Floats  # above 0
    opacity: Floats  # from 0 to 1

    def on(self, color: Color) -> ColorFrame:
        """A new frame of the wash over one colour. They are blended on the grid, where there are few values."""
        showing_through = (1 - self.opacity) * (color.alpha / 255) + TINY_ALPHA
        alpha = self.opacity + showing_through
        share = self.opacity / alpha
        own_parts = self.weighted_colors * (255 * share / self.weight)
        levels = (color.red, color.green, color.blue)
        planes = [own + (1 - share) * level for own, level in zip(own_parts, levels, strict=True)]
        channels = np.stack([*planes, alpha * 255], axis=-1)
        cells = pack((channels + 0.5).clip(0, 255))
        return ColorFrame(self.size, self.grid.box, self.grid.enlarged(cells), packed(color))
