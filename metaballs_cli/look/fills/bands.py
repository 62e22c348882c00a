"""One flat colour for each threshold."""

import numpy as np

from metaballs_cli.arrays import Colors, Indices
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import PALETTE_ROOM, PaletteFill, edge_shades
from metaballs_cli.scene.bands import Bands


def _entries(count: int, steps: int) -> Indices:
    """The palette entry for each step of coverage, from the background up through `count` bands."""
    band, step = np.divmod(np.arange(count * steps + 1), steps)
    shade = count + band * (steps - 1) + step
    return np.where(step == 0, band, shade).astype(np.uint8)


class BandsFill(PaletteFill):
    """The palette is the background, the bands' own colours, and then the shades of each edge."""

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        count = len(self.curves.levels)
        self._steps = min(edge_steps, PALETTE_ROOM // count)
        self._entries = _entries(count, self._steps)

    def palette(self, bands: Bands) -> Colors:
        pure = super().palette(bands)
        if not self.smooth:
            return pure
        return np.concatenate([pure, edge_shades(pure[:-1], pure[1:], self._steps)])

    def indices(self, coverage: Coverage) -> Indices:
        indices = coverage.levels_reached()
        if self.smooth:
            edge = coverage.beside_contours(indices)
            steps = (coverage.shares(edge) * self._steps + 0.5).astype(np.intp)
            indices[edge] = self._entries.take(steps)
        return indices
