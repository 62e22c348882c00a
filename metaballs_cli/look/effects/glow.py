"""A soft light behind the drawing, in the drawing's own colours."""

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.look.effects.blurring import Gaussian, coarse_cell, colors_of, sampled
from metaballs_cli.look.stages import Effect, Layers
from metaballs_cli.look.wash import Wash
from metaballs_cli.scene.model import Scene

TIGHT_SPREAD = 0.011  # in shorter sides
WIDE_SPREAD = 0.04
GAIN = 1.7  # how fast the halo turns opaque as light gathers
LINE_GAIN = 5.0  # thin lines give off little light
WHITE_WEIGHT = 0.05  # beside a pure colour's 1
FAINT_LIGHT = 0.12  # the eye makes much of a little light, so the faint part of a halo gives off only this share


def _vivid_first(planes: Floats) -> Floats:
    """The four planes, weighed so that a white core does not turn a coloured halo grey, and then the plain alpha."""
    whiteness = colors_of(planes).min(axis=0)
    weights = WHITE_WEIGHT + (1 - WHITE_WEIGHT) * np.square(np.square(1 - whiteness))
    return np.concatenate([planes * weights, planes[3:]])


class Glow(Effect):
    """Half of the light is in a tight halo, and half in a wide one."""

    needs_alpha = True
    flat = False

    def __init__(self, scene: Scene) -> None:
        shorter = min(scene.size)
        self._gain = LINE_GAIN if scene.style_traits.draws_lines else GAIN
        self._cell = coarse_cell(scene.size)
        self._tight = Gaussian(scene.size, wrap=scene.tile, spread=TIGHT_SPREAD * shorter)
        self._wide = Gaussian(scene.size, wrap=scene.tile, spread=WIDE_SPREAD * shorter)

    def apply(self, layers: Layers, number: int) -> Layers:
        drawing = layers.drawing
        if not drawing.box or not drawing.has_clear_ground:
            return layers
        source, planes = sampled(layers, self._cell)
        target = self._wide.reached_from(source)
        lights = _vivid_first(planes)
        light = self._tight.blurred(lights, source, target)
        light += self._wide.blurred(lights, source, target)
        alpha = 1 - np.exp(light[4:] * (-self._gain / 2))
        opacity = alpha * (FAINT_LIGHT + (1 - FAINT_LIGHT) * alpha)
        return layers.with_wash(Wash(target, colors_of(light), opacity=opacity, alpha=alpha))
