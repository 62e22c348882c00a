"""The finishes that nothing shows through. They light the colours of any fill."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from metaballs_cli.arrays import Colors
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.gloss import SPHERES_KEPT
from metaballs_cli.look.finishes.shading import Shader, Shading
from metaballs_cli.look.finishes.sphere import Patch, patches
from metaballs_cli.look.finishes.surface import Surface
from metaballs_cli.look.frames import PACKED, ColorFrame, Frame
from metaballs_cli.look.stages import Finish


class Lit(Finish):
    """A finish that gives each drawn pixel a new colour."""

    needs_height = True
    needs_alpha = True
    true_color = True
    flat = False

    def __init__(self, layout: Layout) -> None:
        self.scene = layout.scene
        self._surface = Surface(layout)

    def recolored(self, drawing: Frame, coverage: Coverage, lit: Callable[[Colors, Patch], Colors]) -> Frame:
        pixels = np.full(drawing.box.shape, drawing.background, PACKED)
        for patch in patches(self._surface, drawing, coverage):
            colors = drawing.colors(patch.box)
            is_drawn = colors != drawing.background
            np.copyto(pixels[patch.box.within(drawing.box)], lit(colors, patch), where=is_drawn)
        return ColorFrame(drawing.size, drawing.box, pixels, drawing.background)


class Solid(Lit):
    def __init__(self, layout: Layout, shading_at: Callable[[float], Shading]) -> None:
        """`shading_at` takes the scene's `metal`."""
        super().__init__(layout)
        self._shader = lru_cache(SPHERES_KEPT)(lambda metal: Shader(shading_at(metal)))

    def light(self, drawing: Frame, coverage: Coverage, backdrop: Backdrop) -> Frame:
        shader = self._shader(self.scene.metal.at(self.scene.moment(coverage.field.number)))
        return self.recolored(drawing, coverage, lambda colors, patch: shader.lit(colors, patch.places))
