"""Whole arrays of colours, from Oklab."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Colors, Floats
from metaballs_cli.look.frames import pack
from metaballs_cli.scene.color import CONES_TO_RGB, LAB_TO_CONES, encode_light

LIGHT_STEPS = 4095  # fine enough to reach every sRGB level
SRGB_LEVELS = np.array([encode_light(step / LIGHT_STEPS) for step in range(LIGHT_STEPS + 1)], np.uint8)


def _transformed(matrix: Sequence[Sequence[float]], planes: Sequence[Floats]) -> list[Floats]:
    return [row[0] * planes[0] + row[1] * planes[1] + row[2] * planes[2] for row in matrix]


def packed_from_oklab(lab: Sequence[Floats], alpha: Floats) -> Colors:
    """`lab` is three planes, and `alpha` runs from 0 to 255."""
    cones = [root * root * root for root in _transformed(LAB_TO_CONES, lab)]
    channels = np.empty((*alpha.shape, 4), np.uint8)
    for channel, light in enumerate(_transformed(CONES_TO_RGB, cones)):
        channels[..., channel] = SRGB_LEVELS.take((light * LIGHT_STEPS + 0.5).astype(np.intp), mode="clip")
    channels[..., 3] = (alpha + 0.5).astype(np.uint8)
    return pack(channels)
