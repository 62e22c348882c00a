"""Softening the drawing, from a slight haze to a wash of colour."""

import math

from metaballs_cli.look.effects.blurring import Gaussian, coarse_cell, colors_of, sampled
from metaballs_cli.look.frames import ColorFrame
from metaballs_cli.look.stages import Effect, Layers
from metaballs_cli.look.wash import Wash
from metaballs_cli.scene.color import CLEAR
from metaballs_cli.scene.model import Scene

# For each size of cell, the narrowest blur under which the grid does not show. Both are in pixels.
LEAST_SPREADS = {4: 4, 2: 1.5}
CELLS_A_SPREAD = 1.5  # for larger cells


def _cell_for(spread: float) -> int:
    """An even number where it can be, since halving a picture is quick."""
    largest = max((cell for cell, least in LEAST_SPREADS.items() if spread >= least), default=1)
    return max(largest, int(spread / CELLS_A_SPREAD) // 4 * 4)


class Blur(Effect):
    """Turns the drawing into the topmost wash. The backdrop stays sharp."""

    needs_alpha = True
    flat = False

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def apply(self, layers: Layers, number: int) -> Layers:
        scene = self._scene
        drawing = layers.drawing
        spread = scene.blur.at(scene.moment(number)) * min(scene.size)
        if not spread or (not drawing.box and drawing.has_clear_ground):
            return layers
        cell = min(_cell_for(spread), coarse_cell(scene.size))
        grid_variance = (cell**2 - 1) / 4  # averaging into cells and enlarging them blur too
        gaussian = Gaussian(scene.size, wrap=scene.tile, spread=math.sqrt(spread**2 - grid_variance))
        source, planes = sampled(layers, cell)
        target = gaussian.reached_from(source)
        soft = gaussian.blurred(planes, source, target)
        wash = Wash(target, colors_of(soft), opacity=soft[3:], alpha=soft[3:])
        return Layers(ColorFrame.blank(drawing.size, CLEAR), (*layers.washes, wash), blurred=True)
