"""Fills: the colours of a blob. A style is a module here with a `Fill`, and an entry in catalog/styles.py."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from metaballs_cli.arrays import Box, Colors, Indices
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.frames import Frame, PaletteFrame, mixed, pack
from metaballs_cli.look.stages import Finish, Stage
from metaballs_cli.scene.bands import Bands, bands_of
from metaballs_cli.scene.color import Color

PALETTE_ROOM = 254  # of 256 entries, one is the background and one is left for an encoder's transparency
PALETTES_KEPT = 4  # frames on neighbouring threads may each have their own


class Fill(Stage):
    own_background: Color | None = None  # in place of the scene's

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        """`edge_steps` is the most shades that a flat fill may spend on a smooth edge."""
        self.layout = layout
        self.scene = layout.scene
        self.curves = bands_of(layout.scene)
        self.smooth = layout.scene.edges == "smooth"

    @property
    def fixed_palette(self) -> bool:
        """Whether every frame has the same colours in the same order."""
        if not all(color.is_constant for color in (*self.curves.colors, self.curves.background)):
            return False
        levels = sorted(self.curves.levels, key=lambda level: (level.lowest, level.highest))
        if all(level.lowest == level.highest for level in levels):
            return True
        # Levels that cross swap their colours, and one that touches 0 changes the background.
        never_cross = all(lower.highest < upper.lowest for lower, upper in pairwise(levels))
        return never_cross and levels[0].lowest > 0

    def finish(self) -> Finish:
        """What lights this fill's drawings."""
        return self.scene.finish_traits.make(self.layout)

    def draw(self, coverage: Coverage, bands: Bands) -> Frame:
        """The blobs, with their edges, on `bands.background`."""
        raise NotImplementedError


class PaletteFill(Fill):
    """A fill of few enough colours for a palette frame, which is the fast case. It gives `palette` and `indices`."""

    palette_follows_levels = False  # and not only the colours

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        self._cached_palette = lru_cache(maxsize=PALETTES_KEPT)(self.palette)

    @property
    def fixed_palette(self) -> bool:
        if self.palette_follows_levels and not all(level.is_constant for level in self.curves.levels):
            return False
        return super().fixed_palette

    def palette(self, bands: Bands) -> Colors:
        """The background comes first."""
        return pack([bands.background, *bands.colors])

    def indices(self, coverage: Coverage) -> Indices:
        """An entry of the palette for each of the coverage's values."""
        raise NotImplementedError

    def draw(self, coverage: Coverage, bands: Bands) -> Frame:
        if not self.palette_follows_levels:
            bands = bands._replace(levels=())  # so that frames share a palette while the levels move
        palette = self._cached_palette(bands)
        if not coverage.shown:
            return PaletteFrame(coverage.size, Box(), np.empty((0, 0), np.uint8), outside=0, palette=palette)
        pixels = coverage.cropped(self.indices(coverage))
        return PaletteFrame(coverage.size, coverage.shown, pixels, outside=0, palette=palette)


def edge_shades(outer: Colors, inner: Colors, steps: int) -> Colors:
    """For each pair of colours, the `steps - 1` shades strictly between them."""
    shares = np.arange(1, steps, dtype=np.float32) / steps
    return mixed(outer[:, None], inner[:, None], shares).ravel()
