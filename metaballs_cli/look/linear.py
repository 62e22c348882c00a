"""Whole arrays between sRGB and linear light. Both run from 0 to 1."""

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.look.imaging import power

# sRGB is a straight line near black, and a power from there on.
TOE_END = 0.04045
TOE_SLOPE = 12.92
POWER = 2.4
OFFSET = 0.055
GAMMA = 2.2  # the plain power that is nearest to the whole curve


def to_light(levels: Floats) -> Floats:
    curved = ((levels + OFFSET) / (1 + OFFSET)) ** POWER
    return np.where(levels < TOE_END, levels / TOE_SLOPE, curved)


def to_srgb(light: Floats) -> Floats:
    toe_end = TOE_END / TOE_SLOPE
    curved = power(light.clip(toe_end, np.inf), 1 / POWER)
    curved *= 1 + OFFSET
    curved -= OFFSET
    levels: Floats = np.minimum(light * TOE_SLOPE, curved)
    return levels
