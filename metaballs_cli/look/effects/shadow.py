"""The soft shadow that the drawing casts, away from the light."""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.look.effects.blurring import Gaussian, coarse_cell, colors_of, sampled
from metaballs_cli.look.linear import GAMMA
from metaballs_cli.look.stages import Effect, Layers
from metaballs_cli.look.wash import Wash
from metaballs_cli.scene.model import Scene


class Cast(NamedTuple):
    """One part of a shadow. Lengths are in shorter sides."""

    distance: float
    spread: float
    darkness: float  # at full strength


CONTACT = Cast(distance=0.011, spread=0.008, darkness=0.45)
WIDE = Cast(distance=0.042, spread=0.032, darkness=0.7)
TINT = 0.4  # how much of a blob's own colour comes through, which keeps its shadow from looking grey


class Shadow(Effect):
    """A tight shadow holds the blobs to the ground, and a wide one gives them height."""

    needs_alpha = True
    flat = False

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._cell = coarse_cell(scene.size)

    def _gaussian(self, cast: Cast, number: int) -> Gaussian:
        scene = self._scene
        shorter = min(scene.size)
        light = math.radians(scene.light.at(scene.moment(number)))
        distance = cast.distance * shorter
        shift = (-math.sin(light) * distance, math.cos(light) * distance)
        return Gaussian(scene.size, wrap=scene.tile, spread=cast.spread * shorter, shift=shift)

    def apply(self, layers: Layers, number: int) -> Layers:
        drawing = layers.drawing
        strength = self._scene.shadow.at(self._scene.moment(number))
        if not strength or not drawing.box or not drawing.has_clear_ground:
            return layers
        source, planes = sampled(layers, self._cell)
        wide = self._gaussian(WIDE, number)
        target = wide.reached_from(source)
        far = wide.blurred(planes, source, target)
        near = self._gaussian(CONTACT, number).blurred(planes[3:], source, target)
        lit = (1 - far[3:] * (strength * WIDE.darkness)) * (1 - near * (strength * CONTACT.darkness))
        opacity = 1 - np.exp(np.log(lit) * (GAMMA - GAMMA * TINT * colors_of(far)))
        return layers.with_wash(Wash(target, np.zeros_like(opacity), opacity=opacity, alpha=1 - lit))
