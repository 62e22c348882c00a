"""The last stage: the background, with the washes and the drawing laid over it."""

import numpy as np

from metaballs_cli.arrays import Colors
from metaballs_cli.look.frames import FAINTEST, OPAQUE, ColorFrame, Frame, laid_over, packed
from metaballs_cli.look.stages import Layers, Stage
from metaballs_cli.scene.bands import Bands, alphas, bands_of
from metaballs_cli.scene.color import CLEAR, Color
from metaballs_cli.scene.model import Scene


def _lay(top: Colors, under: Colors) -> None:
    """Lays `top` over `under`, in place. Few pixels are partly clear, and only those are blended."""
    solid = top >= OPAQUE
    partly_clear = (top >= FAINTEST) ^ solid
    places = np.divmod(np.flatnonzero(partly_clear), top.shape[1])  # several times as fast as nonzero in two dimensions
    under[places] = laid_over(top[places], under[places])
    np.copyto(under, top, where=solid)


class Backdrop(Stage):
    """One colour behind everything.

    The fill usually draws straight onto it, which keeps a palette frame as it is. If the drawing is kept `apart`, the
    fill draws on a clear ground and the colour is put behind it at the end. `fixed_color` replaces the scene's.
    """

    def __init__(self, scene: Scene, *, fixed_color: Color | None, apart: bool) -> None:
        self._scene = scene
        self._curves = bands_of(scene)
        self._fixed_color = fixed_color
        self._apart = apart
        self.true_color = apart
        self.see_through = alphas(scene) != {255}  # a blob's own alpha cuts through the background

    def _color(self, number: int) -> Color:
        if self._fixed_color:
            return self._fixed_color
        moment = self._scene.moment(number)
        color = self._curves.background.at(moment)
        if color.alpha:
            return color
        # A clear background takes the edge's colour, or players that subsample colour would draw a dark fringe.
        return self._curves.at(moment).colors[0].with_alpha(0)

    def ground(self, bands: Bands, number: int) -> Color:
        """The colour that the fill draws on."""
        traits = self._scene.style_traits
        # A flood begins and ends empty, so there a threshold of 0 is only the liquid's very edge.
        reached_everywhere = 0 if self._scene.motion_traits.floods else bands.levels.count(0)
        if reached_everywhere and traits.takes_colors and not traits.draws_lines:
            return bands.colors[reached_everywhere - 1]
        return CLEAR if self._apart else self._color(number)

    def behind(self, layers: Layers, number: int) -> Frame:
        drawing = layers.drawing
        if not self._apart:
            return drawing
        if not drawing.has_clear_ground:  # a threshold of 0 has filled the picture
            return drawing.in_true_color()

        color = self._color(number)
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
