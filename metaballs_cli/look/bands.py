"""One flat colour for each threshold."""

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Patch
from metaballs_cli.look.style import BaseStyle, edge_shades
from metaballs_cli.scene.bands import Bands


class Style(BaseStyle):
    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        count = len(self.bands.levels)
        self._steps = min(edge_steps, 254 // count)
        # From coverage in steps to the palette, where the bands' own colours come first and the shades follow.
        band, step = np.divmod(np.arange(count * self._steps + 1), self._steps)
        self._entries = np.where(step, count + band * (self._steps - 1) + step, band).astype(np.uint8)

    def palette(self, inks: Bands) -> Array:
        pure = super().palette(inks)
        return np.concatenate([pure, edge_shades(pure[:-1], pure[1:], self._steps)]) if self.smooth else pure

    def paint(self, patch: Patch, inks: Bands) -> Array:
        if self.smooth:
            edge = patch.beside_contours()
            patch.bands[edge] = self._entries.take((patch.coverage(edge) * self._steps + 0.5).astype(np.intp))
        return patch.bands
