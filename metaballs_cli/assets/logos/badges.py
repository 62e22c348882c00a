"""Marks that are painted on a badge, and that a person tracing it would cut out."""

from typing import NamedTuple

import numpy as np
from PIL import Image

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
PALE = 208  # the least of each channel, in the light grey that shades a white mark
PALE_STRAYS = 0.02
# A clean cut follows sharp edges of the picture, and leaves no area half cut.
MOST_BLUNT = 0.12  # of its outline
MOST_HALF_CUT = 0.05  # of its area
HALF_CUT = (40, 215)  # levels of coverage


class Marks(NamedTuple):
    cutouts: tuple[Cutout, ...]
    is_doubtful: bool  # some badge has marks that no cut follows cleanly, and is left whole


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


def _pale_cutout(pixels: Bytes, shape: Mask) -> Cutout | None:
    """A white mark that is shaded, so that only a part of it counts as white."""
    rgb = pixels[..., :3]
    inside = shrunk(shape, EDGE)
    pale = shrunk((rgb.min(axis=-1) >= PALE) & (np.ptp(rgb, axis=-1) < NOISE) & inside)
    if not LEAST_MARK_SHARE * inside.sum() < pale.sum() < inside.sum() / 2:
        return None
    return Cutout(key_against(Tones.of(pixels[pale], PALE_STRAYS), pixels, shape), inside)


def _is_clean(cutout: Cutout, pixels: Bytes, shape: Mask) -> bool:
    inside = shrunk(shape, EDGE)
    kept = np.asarray(cutout.key.apply(Image.fromarray(pixels)))
    cut = (kept <= 255 // 2) & inside
    outline = cut & ~shrunk(cut) & shrunk(inside)
    rgb = pixels[..., :3]
    steps = (grown(rgb, EDGE) - ~grown(~rgb, EDGE)).max(axis=-1)
    blunt = outline & (steps < MARK_CONTRAST)
    least, most = HALF_CUT
    half_cut = shrunk((kept > least) & (kept < most) & inside)
    return bool(blunt.sum() <= MOST_BLUNT * outline.sum() and half_cut.sum() <= MOST_HALF_CUT * cut.sum())


def find_marks(pixels: Bytes, silhouette: Mask) -> Marks:
    """Each shape's badge is the colours along its outline, and its marks are the colours that it surrounds."""
    rows, columns = silhouette.shape
    whole = Box(0, 0, columns, rows)
    cutouts = []
    is_doubtful = False
    for shape in largest_shapes(silhouette, most=MOST_BADGES, least_pixels=LEAST_BADGE_PIXELS):
        box = (Box.around(shape).grown(EDGE) & whole).slices
        part = (pixels[box], shape[box])
        found = _cutout(*part)
        if found and not _is_clean(found, *part):
            found = _pale_cutout(*part)
            if not (found and _is_clean(found, *part)):
                is_doubtful = True
                continue
        if found:
            region = np.zeros_like(shape)
            region[box] = found.region
            cutouts.append(Cutout(found.key, region))
    return Marks(tuple(cutouts), is_doubtful)
