"""The buffer itself, as grey levels."""

import numpy as np

from metaballs_cli.arrays import Box
from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.frames import Frame, PaletteFrame, pack
from metaballs_cli.look.style import BaseStyle
from metaballs_cli.scene.color import BLACK, WHITE, Color

GREYS = pack([Color(level, level, level) for level in range(256)])

SHEER_WHITES = pack([WHITE.with_alpha(level) for level in range(256)])  # the same over black, and a glow shows through


class Style(BaseStyle):
    flat = False

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        self.needs = self.needs._replace(thresholds=())

    def background(self, number: int) -> Color:
        return BLACK

    def shade(self, field: Field) -> Frame:
        box = field.box & Box(0, 0, *self.scene.size)
        values = field.values[box.within(field.box)] if box else np.empty((0, 0), np.uint8)
        if box and field.unit > 1:
            values = ((values + field.unit // 2) // field.unit).astype(np.uint8)
        return PaletteFrame(self.scene.size, box, values, 0, SHEER_WHITES if self.scene.glow else GREYS)
