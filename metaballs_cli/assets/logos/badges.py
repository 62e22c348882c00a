"""Marks that are painted on a badge, and that a person tracing it would cut out."""

import numpy as np

from metaballs_cli.arrays import Box, Bytes, Mask
from metaballs_cli.assets.logos.contrast import SAME_COLOR, is_white, key_against, ramp_for
from metaballs_cli.assets.logos.masks import grown, largest_shapes, shrunk
from metaballs_cli.assets.logos.stencil import Cutout, Key, Ramp, Tones

MOST_BADGES = 16
LEAST_BADGE_PIXELS = 200
EDGE = 2  # pixels of the survey in which colours blend
MARK_CONTRAST = 56  # levels of 255; less is shading
LEAST_MARK_SHARE = 0.004  # of its badge
MOST_WHITE_OUTLINE = 0.3  # a white mark may run out to the badge's edge, but white that makes more of it is ink
OUTLINE_STRAYS = 0.03
NOISE = 12  # levels by which the badge and the mark may each vary


def _is_mark(marks: Mask, contrast: Bytes, inside: Mask) -> bool:
    """A mark has a sharp edge, which a highlight or a gradient lacks."""
    if marks.sum() < LEAST_MARK_SHARE * inside.sum():
        return False
    near = grown(marks, EDGE)
    around = grown(near) & ~near & inside
    return not around.any() or bool((contrast[around] < SAME_COLOR).mean() > 1 / 2)


def _lies_on_white(marks: Mask, white: Mask, badge: Mask) -> bool:
    around = grown(shrunk(marks), 2 * EDGE)
    return bool((around & white).sum() >= (around & badge).sum())


def _cutout(pixels: Bytes, shape: Mask) -> Cutout | None:
    inside = shrunk(shape, EDGE)
    outline = inside & ~shrunk(inside)
    if not outline.any():
        return None
    white = is_white(pixels) & shape
    may_cut_white = white[outline].mean() < MOST_WHITE_OUTLINE
    badge = Tones.of(pixels[outline & ~white if may_cut_white else outline], OUTLINE_STRAYS)
    contrast = badge.distance(pixels) * inside
    marks = contrast > MARK_CONTRAST

    if may_cut_white and white.any():
        paper = Tones.of(pixels[white], strays=1 / 2)
        whiteness = (2 * MARK_CONTRAST - paper.distance(pixels).clip(max=2 * MARK_CONTRAST)) * inside
        only_white = badge.spread > MARK_CONTRAST or _lies_on_white(marks & ~white, white, inside & ~marks)
        if only_white and _is_mark(white & inside, whiteness // 4, inside):
            return Cutout(key_against(paper, pixels, shape), inside | grown(white, EDGE))
    if _is_mark(marks, contrast, inside):
        ramp = ramp_for(contrast * marks)
        return Cutout(Key(badge, Ramp(none=ramp.full - NOISE, full=NOISE)), inside)
    return None


def find_cutouts(pixels: Bytes, silhouette: Mask) -> tuple[Cutout, ...]:
    """Each shape's badge is the colours along its outline, and its marks are the colours that it surrounds."""
    rows, columns = silhouette.shape
    whole = Box(0, 0, columns, rows)
    cutouts = []
    for shape in largest_shapes(silhouette, most=MOST_BADGES, least_pixels=LEAST_BADGE_PIXELS):
        box = (Box.around(shape).grown(EDGE) & whole).slices
        if found := _cutout(pixels[box], shape[box]):
            region = np.zeros_like(shape)
            region[box] = found.region
            cutouts.append(Cutout(found.key, region))
    return tuple(cutouts)
