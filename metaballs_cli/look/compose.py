"""Laying the washes and the drawing over the backdrop."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Colors, strips, true_places
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.frames import FAINTEST, OPAQUE, ColorFrame, Frame, laid_over, packed
from metaballs_cli.look.imaging import colors_in, copy_where
from metaballs_cli.look.stages import Layers
from metaballs_cli.look.wash import Wash, lay_on_picture, on_color
from metaballs_cli.scene.color import CLEAR

PIXELS_LAID_AT_ONCE = 1 << 19  # fewer would have threads pass the GIL more often
MOST_PICKED = 0.15  # of the pixels; blending them all is quicker than picking out more


def _lay_every_pixel(top: Colors, under: Colors) -> None:
    for rows in strips(top.shape):
        under[rows] = laid_over(top[rows], under[rows])


def _lay(top: Colors, under: Colors) -> None:
    """Lays `top` over `under`, in place. Usually few pixels are partly clear, and only those are blended."""
    solid = top >= OPAQUE
    partly_clear = (top >= FAINTEST) != solid
    if np.count_nonzero(partly_clear) > solid.size * MOST_PICKED and under.min() >= OPAQUE:
        _lay_every_pixel(top, under)
        return
    copy_where(solid, top, under)
    places = np.divmod(true_places(partly_clear), top.shape[1])  # several times as fast as a 2D nonzero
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
        _lay_every_pixel(soft, pixels[box.slices])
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
        under = pixels[drawing.box.within(box)]
        for rows in strips(under.shape, PIXELS_LAID_AT_ONCE):
            strip = drawing.box._replace(top=drawing.box.top + rows.start, bottom=drawing.box.top + rows.stop)
            _lay(colors_in(drawing, strip), under[rows])
    return ColorFrame(drawing.size, box, pixels, base.outside)
