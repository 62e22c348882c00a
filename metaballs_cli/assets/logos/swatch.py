"""The few colours that a logo is known by."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Bytes
from metaballs_cli.assets.artwork import Artwork
from metaballs_cli.assets.logos.masks import shrunk
from metaballs_cli.assets.logos.pages import fitted

SAMPLE_SIDE = 128
LIKE_COLOR = 48  # levels of 255, in every channel
LEAST_SHARE = 0.03  # of the pixels; less is a detail, or the blend at an edge
MOST_COLORS = 6


class Share(NamedTuple):
    rgb: tuple[int, int, int]
    share: float


def main_colors(pixels: Bytes) -> list[Share]:
    """Of a list of RGB pixels, the commonest first. Each is among them, and stands for the colours like it."""
    colors, counts = np.unique(pixels.astype(np.int16), axis=0, return_counts=True)
    found: list[Share] = []
    while counts.any():
        commonest = colors[counts.argmax()]
        is_like = np.abs(colors - commonest).max(axis=1) < LIKE_COLOR
        red, green, blue = commonest.tolist()
        found.append(Share((red, green, blue), float(counts[is_like].sum()) / len(pixels)))
        counts[is_like] = 0
    first, *others = sorted(found, key=lambda color: -color.share)
    return [first, *(color for color in others if color.share >= LEAST_SHARE)][:MOST_COLORS]


class Swatch(NamedTuple):
    body: list[Share]
    outline: list[Share]  # those that meet the background


def swatch_of(logo: Artwork) -> Swatch:
    size = fitted(logo.extent.width, logo.extent.height, SAMPLE_SIDE)
    coverage = logo.coverage(size)
    colors = logo.colors(size)
    if colors is None:
        raise ValueError("text has no colours of its own")
    ink = coverage >= coverage.max() / 2
    return Swatch(body=main_colors(colors[ink]), outline=main_colors(colors[ink & ~shrunk(ink)]))
