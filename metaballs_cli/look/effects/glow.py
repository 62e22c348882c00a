"""A soft light behind the drawing, in the drawing's own colours."""

import numpy as np

from metaballs_cli.look.effects.blurring import REACH, Blurring
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.stages import Effect, Layers
from metaballs_cli.look.wash import Wash
from metaballs_cli.scene.model import Scene

TIGHT_SPREAD = 0.011  # in shorter sides
WIDE_SPREAD = 0.04
GAIN = 1.7  # how fast the halo turns opaque as light gathers
LINE_GAIN = 5.0  # thin lines give off little light
LEAST_LIGHT = 1e-9  # to divide by, where there is none


class Glow(Effect):
    """Half of the light is in a tight halo, and half in a wide one."""

    needs_alpha = True
    flat = False

    def __init__(self, scene: Scene) -> None:
        shorter = min(scene.size)
        self._wraps = scene.tile
        self._gain = LINE_GAIN if scene.style_traits.draws_lines else GAIN
        self._blurring = Blurring(scene.size, wrap=scene.tile)
        self._tight = self._blurring.gaussian(TIGHT_SPREAD * shorter, strength=0.5)
        self._wide = self._blurring.gaussian(WIDE_SPREAD * shorter, strength=0.5)
        # Sampling and enlarging each carry the light a cell further.
        self._reach = int(REACH * WIDE_SPREAD * shorter) + 2 * self._blurring.cell

    def apply(self, layers: Layers, number: int) -> Layers:
        drawing = layers.drawing
        if not drawing.box or not drawing.has_clear_ground:
            return layers
        box = drawing.whole if self._wraps else drawing.box.grown(self._reach) & drawing.whole
        source = Grid(drawing.box, self._blurring.cell)
        target = Grid(box, self._blurring.cell)
        planes = self._blurring.planes(drawing)
        light = self._tight.blurred(planes, source, target)
        light += self._wide.blurred(planes, source, target)
        amount = light[3]
        halo = Wash(
            size=drawing.size,
            grid=target,
            weighted_colors=light[:3],
            weight=amount + LEAST_LIGHT,
            opacity=1 - np.exp(amount * (-self._gain / 255)),
        )
        return layers.with_wash(halo)
