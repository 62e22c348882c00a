"""Choosing the buffer's precision: the fewest bits that leave contours clean."""

import math

from metaballs_cli.engine.buffer import EIGHT_BITS, LONG_TRAILS, SHORT_TRAILS, SIXTEEN_BITS, Precision
from metaballs_cli.engine.layout import Layout
from metaballs_cli.scene.bands import bands_of

MOST_PIXELS_A_STEP = 2.7  # measured: contours then stay within about 0.15 px


def _pixels_a_step(layout: Layout) -> float:
    """About how far rounding by one level moves a contour. Gentle slopes, overlap and low thresholds add to it."""
    scene, shorter = layout.scene, min(layout.scene.size)
    runs = [spec.radius.highest * shorter / max(*map(abs, spec.strength.stops), 1e-3) for spec, _ in layout.groups]
    covered = sum(len(members) * math.pi * (spec.radius.highest * shorter) ** 2 for spec, members in layout.groups)
    overlap = min(covered / math.prod(scene.size), len(layout.balls))
    lowest = min(level.lowest for level in bands_of(scene).levels)
    return max(runs, default=0) * math.sqrt(1 + overlap) * math.sqrt(max(1, 70 / max(lowest, 1)))


def is_plain(layout: Layout) -> bool:
    """Whether the field is only the method's own two brushes, whose slopes are known and gentle."""
    return not layout.shape and all(spec.is_fixed and spec.brush in ("cosine", "cone") for spec, _ in layout.groups)


def precision_of(layout: Layout) -> Precision:
    scene = layout.scene
    sixteen_bits = SHORT_TRAILS if scene.decay_factor <= 0.5 else SIXTEEN_BITS
    if scene.depth:
        return EIGHT_BITS if scene.depth == 8 else sixteen_bits
    run = _pixels_a_step(layout)
    if (
        is_plain(layout)
        and scene.style in ("bands", "field")
        and scene.decay_factor <= 0.5
        and run <= MOST_PIXELS_A_STEP
    ):
        return EIGHT_BITS
    return LONG_TRAILS if scene.decay_factor > 0.9 and scene.trail == "add" and run / 256 > 0.3 else sixteen_bits
