"""The colours in an image: exactly those of a swatch strip or a flat logo, and the main ones of a photo."""

import math
from collections import Counter

import numpy as np
from PIL import Image

from metaballs_cli.assets.files import Picture
from metaballs_cli.assets.images import read_rgba

type Rgb = tuple[int, ...]

SAMPLED_SIDE = 384
LEAST_ALPHA = 128
MOST_BARE_SWATCHES = 256  # an image of so few pixels has one for each colour
LEAST_FLAT_SHARE = 0.6  # of a drawing's pixels match their neighbours
LEAST_SWATCH_SHARE = 0.002  # half of what a swatch has in a palette of 256
NOISE_LEVELS = 8  # how far JPEG moves a colour beside an edge
NOISE_RARITY = 4  # such a colour is at least this many times rarer than the true one
PHOTO_COLORS = 32
LEAST_PHOTO_SHARE = 0.004


def _is_noise(color: Rgb, counts: dict[Rgb, int]) -> bool:
    commoner = [other for other, count in counts.items() if count >= counts[color] * NOISE_RARITY]
    return any(math.dist(color, other) <= NOISE_LEVELS for other in commoner)


def _swatches(flat_pixels: list[Rgb]) -> list[Rgb]:
    least = len(flat_pixels) * LEAST_SWATCH_SHARE
    counts = {color: count for color, count in Counter(flat_pixels).items() if count >= least}
    return [color for color in counts if not _is_noise(color, counts)]


def _main_colors(row: Image.Image) -> list[Rgb]:
    # An octree keeps a small, vivid subject, which median cut averages into its surroundings.
    reduced = row.quantize(PHOTO_COLORS, method=Image.Quantize.FASTOCTREE).convert("RGB")
    colors, counts = np.unique(np.asarray(reduced)[0], axis=0, return_counts=True)
    return list(map(tuple, colors[counts >= row.width * LEAST_PHOTO_SHARE].tolist()))


def image_colors(picture: Picture) -> list[Rgb]:
    """Clear parts have no colour."""
    rgba = read_rgba(picture)
    down, across = (math.ceil(side / SAMPLED_SIDE) for side in rgba.shape[:2])
    samples = np.rint(rgba[::down, ::across] * 255).astype(np.uint8)
    rgb = samples[..., :3]
    shows = samples[..., 3] >= LEAST_ALPHA
    if shows.size <= MOST_BARE_SWATCHES or not shows.any():
        return list(map(tuple, rgb[shows].tolist()))

    padded = np.pad(rgb, ((0, 1), (0, 1), (0, 0)), mode="edge")
    is_flat = shows & (rgb == padded[1:, :-1]).all(axis=-1) & (rgb == padded[:-1, 1:]).all(axis=-1)
    if is_flat.sum() >= shows.sum() * LEAST_FLAT_SHARE:
        swatches = _swatches(list(map(tuple, rgb[is_flat].tolist())))
        if len(swatches) > 1:  # one alone may be the backdrop of a photo
            return swatches
    return _main_colors(Image.fromarray(rgb[shows][np.newaxis]))
