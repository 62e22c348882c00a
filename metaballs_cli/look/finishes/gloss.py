"""Goo and liquid metal. Brightness runs from 0 to 1, and the numbers that shape it were tuned by eye."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Bytes, Floats, smoothstep
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.sphere import MIRROR_FINENESS, patches, sphere_normals
from metaballs_cli.look.finishes.surface import Surface
from metaballs_cli.look.frames import Frame, PaletteFrame
from metaballs_cli.look.imaging import enlarged
from metaballs_cli.look.ramps import Ramp
from metaballs_cli.look.stages import Finish

# Directions are right, down, and at the viewer.
LIGHT = (-0.42, -0.58, 0.7)  # at the upper left
GLINT = (-0.3, -0.42, 0.856)  # the way that the surface faces where it mirrors the light
FLOOR = (0.5, 0.85, 0)  # opposite the light, which bounces back from there

AMBIENT = 0.08
DIFFUSE = 0.62
DIFFUSE_FALLOFF = 2.2
BOUNCE = 0.42

SKY_AT_HORIZON = 0.86
SKY_FADING = 0.36  # toward the top
FLOOR_AT_HORIZON = 0.06
FLOOR_BRIGHTENING = 0.5  # toward the bottom
HORIZON = (-0.07, 0.09)  # the heights between which floor turns to sky
HORIZON_LEAN = (0.25, 0.97, 0.16)  # how far "up" is to the left, to the top and toward the viewer
CHROME_RIM = 0.66
CHROME_RIM_SPAN = (0.25, 0.8)

SHEEN = 0.22  # the wide, soft part of the highlight
SHEEN_FALLOFF = 24
SPARKLE = 0.78  # the small, sharp part
SPARKLE_EDGE = (0.972, 0.992)  # as cosines of the angle from GLINT
BOUNCE_SPAN = (0.1, 1)  # as cosines of the angle from FLOOR
SPHERES_KEPT = 4  # while `metal` changes, frames on neighbouring threads each have their own


def _facing(direction: tuple[float, float, float]) -> Floats:
    """Over the sphere, the cosine of the angle to a direction."""
    x, y, forward = sphere_normals()
    cosine: Floats = direction[0] * x + direction[1] * y + direction[2] * forward
    return cosine


def _goo(rim: Floats) -> Floats:
    lit = (_facing(LIGHT) + 1) / 2  # light wraps all the way round, as if it passed through
    bounced: Floats = rim * smoothstep(*BOUNCE_SPAN, _facing(FLOOR))
    return AMBIENT + DIFFUSE * lit**DIFFUSE_FALLOFF + BOUNCE * bounced


def _chrome(rim: Floats) -> Floats:
    """It mirrors a bright sky over a dark horizon and a dim floor."""
    x, y, forward = sphere_normals()
    left, top, near = HORIZON_LEAN
    mirrored_height = -2 * forward * (left * x + top * y) + near * (2 * forward * forward - 1)
    sky = SKY_AT_HORIZON - SKY_FADING * mirrored_height
    floor = FLOOR_AT_HORIZON - FLOOR_BRIGHTENING * mirrored_height
    chrome: Floats = floor + (sky - floor) * smoothstep(*HORIZON, mirrored_height)
    chrome += (CHROME_RIM - chrome) * smoothstep(*CHROME_RIM_SPAN, rim)
    return chrome


class _Lights(NamedTuple):
    """Over the sphere, all that does not depend on `metal`."""

    goo: Floats
    chrome: Floats
    highlight: Floats


@cache
def _lights() -> _Lights:
    _, _, forward = sphere_normals()
    rim = (1 - forward) ** 2
    glint = _facing(GLINT).clip(0, 1)
    highlight = SHEEN * glint**SHEEN_FALLOFF + SPARKLE * smoothstep(*SPARKLE_EDGE, glint)
    return _Lights(_goo(rim), _chrome(rim), highlight)


@lru_cache(maxsize=SPHERES_KEPT)
def _lit_sphere(metal: float, tones: int) -> Bytes:
    goo, chrome, highlight = _lights()
    brightness = goo + (chrome - goo) * metal
    brightness += (1 - brightness) * highlight
    sphere: Bytes = (brightness.clip(0, 1) * (tones - 1) + 0.5).astype(np.uint8)
    return enlarged(sphere, MIRROR_FINENESS)


class Gloss(Finish):
    """Lights a drawing whose palette is `ramp`, from dark to light. It only changes tones, so the palette stays."""

    needs_height = True
    flat = False

    def __init__(self, layout: Layout, ramp: Ramp) -> None:
        self._ramp = ramp
        self._surface = Surface(layout)
        self._scene = layout.scene

    def light(self, drawing: Frame, coverage: Coverage, backdrop: Backdrop) -> Frame:
        if not isinstance(drawing, PaletteFrame):
            raise TypeError("the gloss finish lights a ramp's palette")
        if not drawing.box:
            return drawing
        metal = self._scene.metal.at(self._scene.moment(coverage.field.number))
        sphere = _lit_sphere(metal, self._ramp.tones)
        tones = np.zeros(drawing.box.shape, np.uint8)
        for patch in patches(self._surface, drawing, coverage):
            tones[patch.box.within(drawing.box)] = patch.seen_on(sphere)[0]
        return replace(drawing, pixels=self._ramp.with_tones(drawing.pixels, tones))
