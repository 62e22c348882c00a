"""What lies behind everything."""

from metaballs_cli.arrays import Colors
from metaballs_cli.look.stages import Stage
from metaballs_cli.scene.bands import Bands, alphas, bands_of
from metaballs_cli.scene.color import CLEAR, Color
from metaballs_cli.scene.model import Scene


class Backdrop(Stage):
    """One colour behind everything.

    The fill usually draws straight onto it, which keeps a palette frame as it is. If the drawing is kept `apart`, the
    fill draws on a clear ground and the colour is put behind it at the end. `fixed_color` replaces the scene's.
    """

    def __init__(self, scene: Scene, *, fixed_color: Color | None, apart: bool) -> None:
        self._scene = scene
        self._curves = bands_of(scene)
        self._fixed_color = fixed_color
        self.apart = apart
        self.true_color = apart
        self.see_through = alphas(scene) != {255}  # a blob's own alpha cuts through the background

    def color(self, number: int) -> Color:
        if self._fixed_color:
            return self._fixed_color
        moment = self._scene.moment(number)
        color = self._curves.background.at(moment)
        if color.alpha:
            return color
        # A clear background takes the edge's colour, or players that subsample colour would draw a dark fringe.
        return self._curves.at(moment).colors[0].with_alpha(0)

    def picture(self, number: int) -> Colors | None:
        """The whole picture, only to be read, if the backdrop is more than one colour."""
        return None

    def ground(self, bands: Bands, number: int) -> Color:
        """The colour that the fill draws on."""
        traits = self._scene.style_traits
        # A flood begins and ends empty, so there a threshold of 0 is only the liquid's very edge.
        reached_everywhere = 0 if self._scene.motion_traits.floods else bands.levels.count(0)
        if reached_everywhere and traits.takes_colors and not traits.draws_lines:
            return bands.colors[reached_everywhere - 1]
        return CLEAR if self.apart else self.color(number)
