"""Colours whose alpha cuts through a backdrop that is put behind the drawing afterwards."""

import numpy as np

from metaballs_cli.arrays import Colors
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.fills import Fill
from metaballs_cli.look.frames import ALPHA_SHIFT, FAINTEST, OPAQUE, ColorFrame, Frame, unpack
from metaballs_cli.scene.bands import all_colors_cut
lazy from metaballs_cli.look.fills.picture import Silhouette


def cutter_of(layout: Layout, fill: Fill) -> Fill:
    """The fill that draws what hides the backdrop."""
    if not all_colors_cut(layout.scene):
        return fill
    return Silhouette(layout)


def as_layer(drawing: Frame) -> Frame:
    """On a clear ground, if a threshold of 0 has filled the picture with a colour that the backdrop shows through."""
    if FAINTEST <= drawing.background < OPAQUE:
        return ColorFrame(drawing.size, drawing.whole, drawing.colors(drawing.whole), outside=0)
    return drawing


def with_holes(picture: Colors, *, drawing: Frame, hiding: Frame) -> Colors:
    """A copy that is just so much clearer that, under `drawing`, no more of it shows than `hiding` lets through."""
    box = hiding.box if hiding.has_clear_ground else hiding.whole
    cut = picture.copy()
    if box:
        wanted = 255 - (hiding.colors(box) >> ALPHA_SHIFT)
        let_through = np.maximum(255 - (drawing.colors(box) >> ALPHA_SHIFT), 1)
        alpha = unpack(cut)[(*box.slices, 3)]
        is_hole = wanted + 1 < let_through  # a difference of one level is only rounding
        alpha[:] = np.where(is_hole, alpha * wanted // let_through, alpha)
    return cut
