"""Shading with only the colours given: an ordered pattern decides on which side of a threshold a pixel falls."""

from itertools import pairwise

import numpy as np

from metaballs_cli.arrays import Indices
from metaballs_cli.look import bayer
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import PaletteFill

# Bayer's smallest matrix makes dots, a chequerboard and holes. The further patterns of larger ones look like noise.
ORDER = bayer.order(2)
PATTERNS = ORDER.size
PATTERN = ORDER / (PATTERNS - 1)  # how far through a span each pixel takes the next colour
BAND_SHADED = 0.28  # of a band's width, at each of its sides; its middle stays flat
LONE_BAND_SHADED = 0.45  # of its threshold
TOP_LEVEL = 255

type Span = tuple[float, float]  # the levels at which the first pixel of the pattern turns, and the last


def _band_spans(levels: list[float], top: float) -> list[Span]:
    """Around each threshold but the lowest, which stays a clean outline."""
    widths = [upper - lower for lower, upper in pairwise([*levels, top])]
    reaches = [BAND_SHADED * min(below, above) for below, above in pairwise(widths)]
    return [(level - reach, level + reach) for level, reach in zip(levels[1:], reaches, strict=True)]


def _ramp_spans(levels: list[float]) -> list[Span]:
    """All the way from each threshold to the next."""
    inset = 0.5 / PATTERNS  # so that each pure colour has as wide a stretch as each pattern
    return [(lower + inset * (upper - lower), upper - inset * (upper - lower)) for lower, upper in pairwise(levels)]


class DitherFill(PaletteFill):
    def _spans(self, coverage: Coverage) -> list[Span]:
        """One for each colour."""
        levels = coverage.levels
        edge = levels[0]
        top = TOP_LEVEL * coverage.unit
        if len(levels) == 1:  # the background is the only other colour
            reach = LONE_BAND_SHADED * min(edge, top - edge)
            return [(edge, edge + 2 * reach)]
        inner = _ramp_spans(levels) if self.scene.style_traits.is_ramp else _band_spans(levels, top)
        return [(edge, edge), *inner]

    def indices(self, coverage: Coverage) -> Indices:
        box = coverage.field.box
        side = len(PATTERN)
        values = coverage.values.reshape(box.shape)
        indices = np.zeros(box.shape, np.uint8)
        # The pattern is fixed to the picture, so that it does not crawl as the blobs move.
        columns = np.arange(box.left, box.right) % side
        for first, last in self._spans(coverage):
            thresholds = np.ceil(first + (last - first) * PATTERN[:, columns]).astype(np.int32)
            for row in range(side):
                indices[row::side] += values[row::side] >= thresholds[(box.top + row) % side]
        return indices.ravel()
