"""How strongly ink must differ from its ground to count in full."""

import numpy as np

from metaballs_cli.arrays import Bytes, Mask
from metaballs_cli.assets.logos.masks import grown, shrunk
from metaballs_cli.assets.logos.stencil import Key, Ramp, Tones

SAME_COLOR = 24  # levels of 255, in every channel
LEAST_CONTRAST = 10  # anything fainter is noise
WHITE = 230  # the least of each channel
PALEST_SHARE = 0.002  # above zero, so that a few odd pixels do not count as an ink
NOISIEST_SHARE = 0.999
MOST_NOISE = 0.4  # of the palest ink


def level_at(levels: Bytes, share: float) -> int:
    """A quantile, found by counting."""
    counts = np.bincount(levels.ravel()).cumsum()
    return int(np.searchsorted(counts, share * counts[-1], side="right"))


def is_white(pixels: Bytes) -> Mask:
    return np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]) >= WHITE


def ramp_for(contrast: Bytes) -> Ramp:
    """The palest solid ink counts in full, so that yellow beside black is not lost, and a JPEG's noise not at all."""
    strongest = int(contrast.max())
    if strongest < LEAST_CONTRAST:
        return Ramp(LEAST_CONTRAST, 2 * SAME_COLOR)  # lines too thin for the survey may yet show
    inked = contrast > min(SAME_COLOR, strongest // 2)
    is_past_edge = grown(contrast, 3) - contrast < SAME_COLOR
    solid = shrunk(inked) & is_past_edge
    palest = level_at(contrast[solid], PALEST_SHARE) if solid.any() else strongest
    ground = contrast[~grown(inked)]
    noise = level_at(ground, NOISIEST_SHARE) if ground.size else 0
    return Ramp(min(2 * noise, MOST_NOISE * palest), palest)


def key_against(ground: Tones, pixels: Bytes, where: Mask) -> Key:
    """Whatever differs from the ground is ink."""
    return Key(ground, ramp_for(ground.distance(pixels) * where))
