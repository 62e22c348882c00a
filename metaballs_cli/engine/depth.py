"""Choosing the buffer's precision: the fewest bits that leave contours clean."""

import math

from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.engine.buffer import EIGHT_BITS, LONG_TRAILS, SHORT_TRAILS, SIXTEEN_BITS, Precision
from metaballs_cli.engine.layout import BallSpec, Layout
from metaballs_cli.scene.bands import bands_of

# These were measured against the method in floating point: within them, contours stay within about 0.15 px.
MOST_PIXELS_A_STEP = 2.7
MOST_PIXELS_A_FINE_STEP = 0.3  # of 16 bits, under long trails
LOWEST_STEEP_LEVEL = 70  # below it, a brush flattens out
SHORT_DECAY = 0.5
LONG_DECAY = 0.9
FAINTEST = 1e-3  # stands in for a strength of 0, to divide by


def _pixels_a_level(spec: BallSpec, shorter_side: int) -> float:
    strongest = max(spec.strength.highest, -spec.strength.lowest, FAINTEST)
    return spec.radius.highest * shorter_side / strongest


def _pixels_a_step(layout: Layout) -> float:
    """About how far rounding by one level moves a contour. Gentle slopes, overlap and low thresholds add to it."""
    scene = layout.scene
    shorter = min(scene.size)
    gentlest = max((_pixels_a_level(spec, shorter) for spec, _ in layout.groups), default=0)
    covered = sum(len(members) * math.pi * (spec.radius.highest * shorter) ** 2 for spec, members in layout.groups)
    overlap = min(covered / math.prod(scene.size), len(layout.balls))
    lowest = min(level.lowest for level in bands_of(scene).levels)
    flattening = max(1, LOWEST_STEEP_LEVEL / max(lowest, 1))
    return gentlest * math.sqrt(1 + overlap) * math.sqrt(flattening)


def is_plain(layout: Layout) -> bool:
    """Whether the field is only unchanging brushes whose slopes are known and gentle."""
    if layout.poses or layout.scene.motion_traits.floods:
        return False
    return all(
        spec.is_fixed and isinstance(spec.brush, str) and BRUSHES[spec.brush].is_gentle for spec, _ in layout.groups
    )


def precision_of(layout: Layout) -> Precision:
    scene = layout.scene
    has_short_trails = scene.decay_factor <= SHORT_DECAY
    sixteen_bits = SHORT_TRAILS if has_short_trails else SIXTEEN_BITS
    if scene.depth:
        return EIGHT_BITS if scene.depth == 8 else sixteen_bits
    pixels_a_step = _pixels_a_step(layout)
    suits_eight_bits = is_plain(layout) and scene.style_traits.clean_in_eight_bits and has_short_trails
    if suits_eight_bits and pixels_a_step <= MOST_PIXELS_A_STEP:
        return EIGHT_BITS
    piles_up = scene.decay_factor > LONG_DECAY and scene.trail == "add"
    if piles_up and pixels_a_step / SIXTEEN_BITS.unit > MOST_PIXELS_A_FINE_STEP:
        return LONG_TRAILS
    return sixteen_bits
