"""What the styles share that fill a blob from one long run of colours."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.look.coverage import EDGE_STEPS, Patch
from metaballs_cli.look.frames import pack
from metaballs_cli.look.style import edge_shades
from metaballs_cli.scene.color import CONES_TO_RGB, LAB_TO_CONES, Color, encode_light, to_oklab

LIGHT_STEPS = 4095
SRGB = np.array([encode_light(step / LIGHT_STEPS) for step in range(LIGHT_STEPS + 1)], np.uint8)


def _transformed(matrix: Sequence[Sequence[float]], planes: Sequence[Array]) -> list[Array]:
    return [a * planes[0] + b * planes[1] + c * planes[2] for a, b, c in matrix]


def packed_from_oklab(lightness: Array, a: Array, b: Array, alpha: Array) -> Array:
    cones = [root * root * root for root in _transformed(LAB_TO_CONES, (lightness, a, b))]
    light = _transformed(CONES_TO_RGB, cones)
    levels = [SRGB.take((plane * LIGHT_STEPS + 0.5).astype(np.intp), mode="clip") for plane in light]
    return pack(np.stack([*levels, (alpha + 0.5).astype(np.uint8)], axis=-1))


def color_ramp(colors: Sequence[Color], positions: Sequence[float], count: int) -> Array:
    """`count` packed colours that pass through `colors` at `positions`, from 0 to 1, blended in Oklab."""
    weights = np.array([color[3] + 1e-3 for color in colors])
    stops = np.array([[*to_oklab(color), 1] for color in colors]) * weights[:, None]
    *lab, alpha = (np.interp(np.linspace(0, 1, count), positions, plane) for plane in stops.T)
    return packed_from_oklab(lab[0] / alpha, lab[1] / alpha, lab[2] / alpha, alpha)


class RampLayout:
    """A palette of the background, a ramp, and smooth-edge shades for a few tones of that ramp."""

    def __init__(self, edge_tones: int) -> None:
        self._edge_tones = edge_tones
        self.tones = 254 - edge_tones * (EDGE_STEPS - 1)

    def palette(self, background: Color, ramp: Array) -> Array:
        outside = pack([background])
        at_edge = ramp[np.linspace(0, self.tones - 1, self._edge_tones).round().astype(int)]
        return np.concatenate([outside, ramp, edge_shades(outside, at_edge, EDGE_STEPS)])

    def cut_out(self, tones: Array, patch: Patch, smooth: bool) -> Array:
        """Palette indices from every pixel's tone, with the background below the patch's one level."""
        pixels = tones + np.uint8(1)
        pixels *= patch.bands
        if smooth:
            edge = patch.beside_contours()
            step, tone = (patch.coverage(edge) * EDGE_STEPS + 0.5).astype(np.intp), tones.take(edge)
            family = (tone * np.float32((self._edge_tones - 1) / (self.tones - 1)) + 0.5).astype(np.intp)
            shade = self.tones + family * (EDGE_STEPS - 1) + step
            pixels[edge] = np.where(step == EDGE_STEPS, tone + 1, shade * (step > 0))
        return pixels
