"""The finishes that nothing shows through. They light the colours of any fill."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from metaballs_cli.arrays import Bytes
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.gloss import SPHERES_KEPT
from metaballs_cli.look.finishes.shading import Shader, Shading
from metaballs_cli.look.finishes.sphere import MIRROR_FINENESS, Patch, patches
from metaballs_cli.look.finishes.surface import Surface
from metaballs_cli.look.frames import PACKED, ColorFrame, Frame
from metaballs_cli.look.imaging import colors_from, colors_in, copy_where, planes_of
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

    def recolored(self, drawing: Frame, coverage: Coverage, lit: Callable[[Bytes, Patch], list[Bytes]]) -> Frame:
        """`lit` takes a patch's planes of red, green, blue and alpha, and gives their new values."""
        pixels = np.full(drawing.box.shape, drawing.background, PACKED)
        for patch in patches(self._surface, drawing, coverage):
            colors = colors_in(drawing, patch.box)
            new_colors = colors_from(lit(planes_of(colors), patch))
            copy_where(colors != drawing.background, new_colors, pixels[patch.box.within(drawing.box)])
        return ColorFrame(drawing.size, drawing.box, pixels, drawing.background)


class Solid(Lit):
    def __init__(self, layout: Layout, shading_at: Callable[[float], Shading]) -> None:
        """`shading_at` takes the scene's `metal`."""
        super().__init__(layout)
        fineness = MIRROR_FINENESS if self.scene.metal.highest else 1
        self._shader = lru_cache(SPHERES_KEPT)(lambda metal: Shader(shading_at(metal), fineness=fineness))

    def light(self, drawing: Frame, coverage: Coverage, backdrop: Backdrop) -> Frame:
        shader = self._shader(self.scene.metal.at(self.scene.moment(coverage.field.number)))

        def lit(planes: Bytes, patch: Patch) -> list[Bytes]:
            rgb, _ = shader.lit(planes[:3], patch)
            return [*rgb, planes[3]]

        return self.recolored(drawing, coverage, lit)
