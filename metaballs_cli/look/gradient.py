"""A continuous ramp that passes through each colour at its threshold."""

import numpy as np

from metaballs_cli.arrays import Array, strips
from metaballs_cli.look.coverage import Patch
from metaballs_cli.look.ramps import RampLayout, color_ramp
from metaballs_cli.look.style import BaseStyle
from metaballs_cli.scene.bands import Bands

LAYOUT = RampLayout(edge_tones=1)


class Style(BaseStyle):
    flat = False

    @property
    def fixed_palette(self) -> bool:
        return super().fixed_palette and all(level.is_constant for level in self.bands.levels)

    def palette_key(self, inks: Bands) -> Bands:
        return inks

    def palette(self, inks: Bands) -> Array:
        colors, levels = inks.colors, np.array(inks.levels)
        if len(colors) == 1:  # a lone colour rises out of the background
            colors, levels = (inks.background.blend(colors[0], 0.25), colors[0]), np.array([levels[0], 255])
        positions = (levels - levels[0]) / max(np.ptp(levels), 1e-6)
        return LAYOUT.palette(inks.background, color_ramp(colors, positions.tolist(), LAYOUT.tones))

    def paint(self, patch: Patch, inks: Bands) -> Array:
        low, high = patch.levels[0], patch.levels[-1] if len(patch.levels) > 1 else 255 * patch.unit
        scale = (LAYOUT.tones - 1) / max(high - low, 1)
        values, tones = patch.values.reshape(patch.box.shape), np.empty(patch.box.shape, np.uint8)
        for rows in strips(tones.shape):
            along = values[rows].astype(np.float32)
            along *= scale
            along += 0.5 - low * scale
            tones[rows] = along.clip(0, LAYOUT.tones - 1, out=along)
        del patch.levels[1:]  # only the outermost level is an edge
        return LAYOUT.cut_out(tones.ravel(), patch, self.smooth)
