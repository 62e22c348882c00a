"""The buffer itself, as grey levels."""

import numpy as np

from metaballs_cli.arrays import Box, Indices
from metaballs_cli.engine.fields import Field
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import Fill
from metaballs_cli.look.frames import Frame, PaletteFrame, pack
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.color import BLACK, WHITE, Color

GREYS = pack([Color(level, level, level) for level in range(256)])
SHEER_WHITES = pack([WHITE.with_alpha(level) for level in range(256)])  # the same greys, once they lie over black


def _whole_levels(field: Field, box: Box) -> Indices:
    if not box:
        return np.empty((0, 0), np.uint8)
    values = field.values[box.within(field.box)]
    if field.unit == 1:
        return values
    levels: Indices = ((values + field.unit // 2) // field.unit).astype(np.uint8)
    return levels


class FieldFill(Fill):
    flat = False
    own_background = BLACK

    def draw(self, coverage: Coverage, bands: Bands) -> Frame:
        box = coverage.field.box & Box(0, 0, *coverage.size)
        palette = GREYS if bands.background.alpha else SHEER_WHITES
        return PaletteFrame(coverage.size, box, _whole_levels(coverage.field, box), outside=0, palette=palette)
