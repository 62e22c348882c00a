"""Whole arrays of colours, from Oklab."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Colors, Floats
from metaballs_cli.look.frames import pack
from metaballs_cli.scene.color import encode_light, light_from_oklab

LIGHT_STEPS = 4095  # fine enough to reach every sRGB level
SRGB_LEVELS = np.array([encode_light(step / LIGHT_STEPS) for step in range(LIGHT_STEPS + 1)], np.uint8)


def packed_from_oklab(lab: Sequence[Floats], alpha: Floats) -> Colors:
    """`lab` is three planes, and `alpha` runs from 0 to 255."""
    channels = np.empty((*alpha.shape, 4), np.uint8)
    for channel, light in enumerate(light_from_oklab(lab)):
        channels[..., channel] = SRGB_LEVELS.take((light * LIGHT_STEPS + 0.5).astype(np.intp), mode="clip")
    channels[..., 3] = (alpha + 0.5).astype(np.uint8)
    return pack(channels)
