"""Laying the washes and the drawing over the backdrop."""

import numpy as np

from metaballs_cli.arrays import Colors
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.frames import FAINTEST, OPAQUE, ColorFrame, Frame, laid_over, packed
from metaballs_cli.look.stages import Layers
from metaballs_cli.scene.color import CLEAR


def _lay(top: Colors, under: Colors) -> None:
    """Lays `top` over `under`, in place. Few pixels are partly clear, and only those are blended."""
    solid = top >= OPAQUE
    partly_clear = (top >= FAINTEST) ^ solid
    places = np.divmod(np.flatnonzero(partly_clear), top.shape[1])  # several times as fast as nonzero in two dimensions
    under[places] = laid_over(top[places], under[places])
    np.copyto(under, top, where=solid)


def composed(layers: Layers, backdrop: Backdrop, number: int) -> Frame:
    """`layers.drawing` is on a clear ground."""
    drawing = layers.drawing
    if not drawing.has_clear_ground:  # a threshold of 0 has filled the picture
        return drawing.in_true_color()

    color = backdrop.color(number)
    base = layers.washes[0].on(color) if layers.washes else ColorFrame.blank(drawing.size, color)
    upper = [*(wash.on(CLEAR) for wash in layers.washes[1:]), drawing]
    box = base.box
    for layer in upper:
        box |= layer.box
    pixels = base.over(box)  # no one else has `base`, so it can be drawn on
    for layer in upper:
        if layer.box:
            _lay(layer.colors(layer.box), pixels[layer.box.within(box)])
    return ColorFrame(drawing.size, box, pixels, packed(color))
