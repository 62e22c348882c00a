"""A continuous ramp that passes through each colour at its threshold."""

import numpy as np

from metaballs_cli.arrays import Colors, Indices, strips
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import PaletteFill
from metaballs_cli.look.ramps import Ramp
from metaballs_cli.scene.bands import Bands

RAMP = Ramp(edge_tones=1)  # the edge always has the first colour
TOP_LEVEL = 255  # where the ramp ends, if there is only one threshold
LONE_COLOR_AT_EDGE = 0.25  # a lone colour rises out of the background, from this share of itself
LEAST_SPAN = 1e-6  # of levels, for when they are all equal


class GradientFill(PaletteFill):
    flat = False
    palette_follows_levels = True

    def palette(self, bands: Bands) -> Colors:
        colors = bands.colors
        levels = np.array(bands.levels)
        if len(colors) == 1:
            colors = (bands.background.blend(colors[0], LONE_COLOR_AT_EDGE), colors[0])
            levels = np.array([levels[0], TOP_LEVEL])
        positions = (levels - levels[0]) / max(np.ptp(levels), LEAST_SPAN)
        return RAMP.palette(bands.background, colors, positions.tolist())

    def indices(self, coverage: Coverage) -> Indices:
        lowest = coverage.levels[0]
        highest = coverage.levels[-1] if len(coverage.levels) > 1 else TOP_LEVEL * coverage.unit
        last_tone = RAMP.tones - 1
        tones_a_step = last_tone / max(highest - lowest, 1)
        values = coverage.values.reshape(coverage.field.box.shape)
        tones = np.empty(values.shape, np.uint8)
        for rows in strips(values.shape):
            along = values[rows].astype(np.float32)
            along *= tones_a_step
            along += 0.5 - lowest * tones_a_step
            tones[rows] = along.clip(0, last_tone, out=along)
        return RAMP.cut_out(tones.ravel(), coverage, self.smooth)
