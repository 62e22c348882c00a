"""A logo's colours, carried on past its edge so that no ground shows in a fringe."""

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Bytes, Mask
from metaballs_cli.assets.logos.masks import grown, shrunk

NEARLY = 8  # levels of coverage
FAINTEST_LINE = 8  # has this many times less coverage than the strongest ink
NEAR_STEPS = 3  # pixels, within which a colour comes from the nearest ink alone
OPAQUE_IF_ANY = [0] + [255] * 255


def _filled(image: Image.Image) -> Image.Image:
    """Clear pixels take their colour from a copy of half the size, which is filled in the same way."""
    known = image.getchannel("A").point(OPAQUE_IF_ANY)
    if np.asarray(known).all() or image.size == (1, 1):
        return image
    image.putalpha(known)
    coarse = _filled(image.reduce(2)).resize(image.size, Image.Resampling.BILINEAR)
    return Image.composite(image, coarse, known)


def _crept(image: Image.Image, trusted: Mask) -> Image.Image:
    """Trusted colours creep outwards, so that an edge takes nothing from another colour across a narrow gap."""
    channels = np.array(image.convert("RGBA"))
    channels[..., 3] = 255
    colors = channels.view(np.uint32)[..., 0] * trusted  # 0 where none is known
    for _ in range(NEAR_STEPS):
        colors = np.where(colors, colors, grown(colors))
    return Image.fromarray(colors[..., None].view(np.uint8))


def spread_colors(image: Image.Image, coverage: Image.Image) -> Bytes:
    """Only pixels well inside the ink are trusted, and the middles of lines too thin to have any."""
    levels = np.asarray(coverage)
    inner = shrunk(levels >= 255 - NEARLY)
    ridges = (levels > levels.max() // FAINTEST_LINE) & (grown(levels, 2) - levels < NEARLY)
    # Where two shapes abut, smoothing leaves a slightly clear seam, whose colours are right.
    seams = grown(np.asarray(image.getchannel("A")) < 255) & shrunk(levels > 255 // 2, 2)
    trusted = inner | seams | (ridges & ~grown(inner, 3))
    return np.asarray(_filled(_crept(image, trusted)).convert("RGB"))
