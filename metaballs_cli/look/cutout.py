"""Colours whose alpha cuts through a backdrop that is put behind the drawing afterwards."""

import numpy as np

from metaballs_cli.arrays import Colors
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import Fill
from metaballs_cli.look.fills.picture import Silhouette
from metaballs_cli.look.frames import ALPHA_SHIFT, Frame, unpack
from metaballs_cli.scene.bands import Bands, all_colors_cut


class Cutter:
    """Draws what hides the backdrop: the drawing, with every colour that cuts made opaque."""

    def __init__(self, layout: Layout, fill: Fill) -> None:
        self._fill = Silhouette(layout) if all_colors_cut(layout.scene) else fill

    def draw(self, coverage: Coverage, opaque_bands: Bands) -> Frame:
        return self._fill.draw(coverage, opaque_bands)


def with_holes(picture: Colors, *, drawing: Frame, hiding: Frame) -> Colors:
    """A copy that is just so much clearer that, under `drawing`, no more of it shows than `hiding` lets through."""
    box = hiding.box if hiding.has_clear_ground else hiding.whole
    cut = picture.copy()
    if box:
        wanted = 255 - (hiding.colors(box) >> ALPHA_SHIFT)
        let_through = np.maximum(255 - (drawing.colors(box) >> ALPHA_SHIFT), 1)
        alpha = unpack(cut)[(*box.slices, 3)]
        alpha[:] = np.where(wanted < let_through - 1, alpha * wanted // let_through, alpha)
    return cut
