"""Laying the washes and the drawing over the backdrop."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Colors, strips
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.frames import FAINTEST, OPAQUE, ColorFrame, Frame, laid_over, packed
from metaballs_cli.look.stages import Layers
from metaballs_cli.look.wash import Wash, lay_on_picture, on_color
from metaballs_cli.scene.color import CLEAR

MOST_PICKED = 0.15  # of a strip's pixels; blending them all is quicker than picking out more


def _lay(top: Colors, under: Colors) -> None:
    """Lays `top` over `under`, in place. Usually few pixels are partly clear, and only those are blended."""
    left_to_blend = np.empty(top.shape, bool)
    for rows in strips(top.shape):
        solid = top[rows] >= OPAQUE
        partly_clear = np.not_equal(top[rows] >= FAINTEST, solid, out=left_to_blend[rows])
        if np.count_nonzero(partly_clear) > solid.size * MOST_PICKED and under[rows].min() >= OPAQUE:
            under[rows] = laid_over(top[rows], under[rows])
            partly_clear[:] = False
        else:
            np.copyto(under[rows], top[rows], where=solid)
    places = np.divmod(np.flatnonzero(left_to_blend), top.shape[1])  # several times as fast as a 2D nonzero
    under[places] = laid_over(top[places], under[places])


def _washed_picture(picture: Colors, washes: Sequence[Wash]) -> Colors:
    """A new array."""
    pixels = picture.copy()
    if not washes:
        return pixels
    if pixels.min() >= OPAQUE:
        lay_on_picture(washes, pixels)
    else:
        box, soft = on_color(washes, CLEAR)
        under = pixels[box.slices]
        for rows in strips(soft.shape):
            under[rows] = laid_over(soft[rows], under[rows])
    return pixels


def _behind_drawing(layers: Layers, backdrop: Backdrop, number: int) -> ColorFrame:
    """A new frame of the washes over the backdrop."""
    size = layers.drawing.size
    color = backdrop.color(number)
    picture = backdrop.picture(number)
    if picture is not None:
        return ColorFrame(size, layers.drawing.whole, _washed_picture(picture, layers.washes), packed(color))
    if layers.washes:
        box, pixels = on_color(layers.washes, color)
        return ColorFrame(size, box, pixels, packed(color))
    return ColorFrame.blank(size, color)


def blobs_of(layers: Layers) -> Frame:
    """The drawing, blurred or not, without what lies behind it."""
    if not layers.blurred:
        return layers.drawing
    box, pixels = on_color(layers.washes[-1:], CLEAR)
    return ColorFrame(layers.drawing.size, box, pixels, packed(CLEAR))


def composed(layers: Layers, backdrop: Backdrop, number: int) -> Frame:
    """`layers.drawing` is on a clear ground."""
    drawing = layers.drawing
    if not drawing.has_clear_ground:  # a threshold of 0 has filled the picture
        return drawing.in_true_color()

    base = _behind_drawing(layers, backdrop, number)
    box = base.box | drawing.box
    pixels = base.over(box)  # no one else has `base`, so it can be drawn on
    if drawing.box:
        _lay(drawing.colors(drawing.box), pixels[drawing.box.within(box)])
    return ColorFrame(drawing.size, box, pixels, base.outside)
