"""Choosing the buffer's precision: the fewest bits that leave contours clean."""

import math

from metaballs_cli.engine.cast import Cast
from metaballs_cli.engine.layer import EIGHT_BITS, LONG_TRAILS, SHORT_TRAILS, SIXTEEN_BITS, Precision
from metaballs_cli.scene.bands import bands_of

MOST_PIXELS_A_STEP = 2.7  # measured: contours then stay within about 0.15 px


def _pixels_a_step(cast: Cast) -> float:
    """About how far rounding by one level moves a contour. Gentle slopes, overlap and low thresholds add to it."""
    scene, shorter = cast.scene, min(cast.scene.size)
    runs = [max(build.radius) * shorter / max(*map(abs, build.strength), 1e-3) for build, _ in cast.groups]
    covered = sum(len(members) * math.pi * (max(build.radius) * shorter) ** 2 for build, members in cast.groups)
    overlap = min(covered / math.prod(scene.size), len(cast.balls))
    lowest = min(min(level) for level in bands_of(scene).levels)
    return max(runs, default=0) * math.sqrt(1 + overlap) * math.sqrt(max(1, 70 / max(lowest, 1)))


def is_plain(cast: Cast) -> bool:
    """Whether the field is only the method's own two brushes, whose slopes are known and gentle."""
    return not cast.shape and all(build.is_fixed and build.brush in ("cosine", "cone") for build, _ in cast.groups)


def precision_of(cast: Cast) -> Precision:
    scene = cast.scene
    sixteen_bits = SHORT_TRAILS if scene.kept <= 0.5 else SIXTEEN_BITS
    if scene.depth:
        return EIGHT_BITS if scene.depth == 8 else sixteen_bits
    run = _pixels_a_step(cast)
    if is_plain(cast) and scene.style in ("bands", "field") and scene.kept <= 0.5 and run <= MOST_PIXELS_A_STEP:
        return EIGHT_BITS
    return LONG_TRAILS if scene.kept > 0.9 and scene.trail == "add" and run / 256 > 0.3 else sixteen_bits
