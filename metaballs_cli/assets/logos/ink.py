"""Which part of a picture a person would trace. It is decided once, from a small survey of the picture."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Box, Bytes, Mask
from metaballs_cli.assets.logos.badges import find_marks
from metaballs_cli.assets.logos.contrast import (
    LEAST_CONTRAST,
    PALEST_SHARE,
    SAME_COLOR,
    WHITE,
    is_white,
    key_against,
    level_at,
)
from metaballs_cli.assets.logos.masks import grown, rim, shrunk, sides
from metaballs_cli.assets.logos.stencil import Key, Ramp, Stencil, Tones

MEDIAN = 1 / 2  # as a share of strays
LEAST_CLEAR_SHARE = 0.002  # fewer clear pixels than this are strays, and do not cut the logo out
FAINTEST_INK = 0.2  # of the strongest alpha; less is a shadow or a watermark
LEAST_SHADOW_SHARE = 0.02  # of the solid area
DEEPEST_SHADOW = 0.6  # of the alpha of ink
PLAIN_RIM = 0.96  # the share of the rim that a plain ground fills
EDGE_SHARE = 0.1  # of the dark or the light pixels, those that blend into the others
SMOOTH_STEP = 12  # levels between neighbours in a gradient
CARD_INSET = 0.025  # of its shorter side, which passes over a border
CARD_CORNER = 0.25  # of its shorter side, which may be rounded
FULL_CARD = 0.9  # of the picture's width and height; anything around it is a border


class Ground(NamedTuple):
    tones: Tones
    doubt: str = ""


def _alpha_ramp(alpha: Bytes) -> Ramp:
    """Flat, see-through ink counts in full, and a soft shadow not at all."""
    strongest = int(alpha.max()) or 255
    if alpha.min() == strongest:
        return Ramp(0, strongest)
    is_partial = (alpha > 0) & (alpha < strongest - SAME_COLOR)
    even = (grown(alpha, 2) == ~grown(~alpha, 2)) & (alpha > FAINTEST_INK * strongest)
    palest = level_at(alpha[even], PALEST_SHARE) if even.any() else strongest
    soft = shrunk(is_partial) & ~grown(even, 4)
    has_shadow = even.any() and soft.sum() > LEAST_SHADOW_SHARE * even.sum()
    return Ramp(palest * DEEPEST_SHADOW if has_shadow else 0, palest)


def _reaches_every_side(ink: Mask) -> bool:
    return all(side.any() for side in sides(ink))


def _ground(pixels: Bytes) -> Ground:
    """The colour around the logo, in a picture that has no transparency."""
    edge = rim(pixels)
    usual = Tones.of(edge, MEDIAN)
    if (usual.distance(edge) < SAME_COLOR).mean() > PLAIN_RIM:
        return Ground(Tones.of(edge[usual.distance(edge) < SAME_COLOR], strays=1 - PLAIN_RIM))
    steps = (np.abs(np.diff(side[:, :3].astype(int), axis=0)) for side in sides(pixels))
    gradient = Tones.of(edge, strays=0)
    is_smooth = all(step.max(initial=0) < SMOOTH_STEP for step in steps)
    if is_smooth and gradient.distance(pixels).max() > SAME_COLOR:
        return Ground(gradient)

    corners = Tones.of(pixels[[0, 0, -1, -1], [0, -1, 0, -1]], strays=0)
    if corners.spread < SAME_COLOR:
        is_cropped_tight = _reaches_every_side(corners.distance(pixels) > SAME_COLOR)
        if is_cropped_tight or is_white(corners.low):
            return Ground(corners)
    if is_white(edge).any():
        return Ground(Tones.of(edge[is_white(edge)], MEDIAN), doubt="took white for the background")
    likeliest = corners if corners.spread < SAME_COLOR else usual
    return Ground(likeliest, doubt="took the colour at its edges for the background")


def _card_face(box: Box, shape: tuple[int, ...]) -> Mask:
    """The box, less a border and less the corners that a card may round off."""
    inset = max(2, round(CARD_INSET * min(box.size)))
    radius = CARD_CORNER * min(box.size)
    rows, columns = (np.arange(length, dtype=np.float32) + 0.5 for length in shape[:2])
    down = np.maximum(box.top + radius - rows, rows - box.bottom + radius).clip(0)
    across = np.maximum(box.left + radius - columns, columns - box.right + radius).clip(0)
    face: Mask = down[:, None] ** 2 + across**2 < max(radius - inset, 0) ** 2
    return face


def _on_card(pixels: Bytes, outer: Stencil, silhouette: Mask) -> Stencil | None:
    """The logo on a white card, or inside a border, if that is what the silhouette is."""
    box = Box.around(silhouette)
    face = _card_face(box, pixels.shape)
    margin = face & ~shrunk(face)
    if not margin.any() or silhouette[margin].mean() < PLAIN_RIM:
        return None
    card = Tones.of(pixels[margin], MEDIAN)
    rows, columns = silhouette.shape
    fills_picture = box.size[0] > FULL_CARD * columns and box.size[1] > FULL_CARD * rows
    is_bordered = outer.key is not None and fills_picture and silhouette[box.slices][[1, -2]][:, [1, -2]].all()
    if not is_bordered and card.low.min() < WHITE:
        return None
    differs = card.distance(pixels) > SAME_COLOR
    printed = differs & face & (pixels[..., 3] >= outer.alpha.full)
    if differs[margin].mean() > 1 - PLAIN_RIM or not 0 < printed.sum() < face.sum() / 2:
        return None
    may_be_holes = not fills_picture and not (shrunk(printed) & silhouette).any()
    doubt = "took the white panel for a card" if may_be_holes else ""
    # The face's corners are cut generously, so ink that runs on into them is followed.
    reach = grown(printed, round(CARD_INSET * min(box.size))) & shrunk(silhouette | face, 2)
    return Stencil(outer.alpha, key_against(card, pixels, face), within=face | reach, doubt=doubt)


def _silhouette(stencil: Stencil, survey: Image.Image) -> Mask:
    return np.asarray(stencil.apply(survey)) > 255 // 2


def _automatic(survey: Image.Image, alpha: Ramp, keeps_marks: bool) -> Stencil:
    pixels = np.asarray(survey)
    stencil = Stencil(alpha)
    is_cut_out = (pixels[..., 3] < alpha.full / 2).mean() > LEAST_CLEAR_SHARE
    if is_cut_out and keeps_marks:
        return stencil
    if not is_cut_out:
        ground = _ground(pixels)
        key = key_against(ground.tones, pixels, np.ones(pixels.shape[:2], bool))
        stencil = Stencil(alpha, key, doubt=ground.doubt)
    silhouette = _silhouette(stencil, survey)
    if card := _on_card(pixels, stencil, silhouette):
        stencil = card
        silhouette = _silhouette(stencil, survey)
    if keeps_marks:
        return stencil
    marks = find_marks(pixels, silhouette)
    doubt = stencil.doubt or ("took its silhouette" if marks.is_doubtful else "")
    return replace(stencil, cutouts=marks.cutouts, doubt=doubt)


def _by_lightness(survey: Image.Image, alpha: Ramp, ink: str) -> Stencil:
    """The darker or the lighter of its tones. They part where the two groups differ most, which is Otsu's method."""
    light = np.asarray(survey.convert("L"))
    is_shown = np.asarray(survey)[..., 3] > alpha.full / 2
    levels = light[is_shown]
    if not levels.size or np.ptp(levels) < LEAST_CONTRAST:
        is_light = levels.size and levels.max() > 255 // 2
        return Stencil(alpha) if is_light == (ink == "light") else Stencil(Ramp(255, 256))
    counts = np.bincount(levels) / levels.size
    below = counts.cumsum()[:-1]
    sums = (counts * np.arange(len(counts))).cumsum()
    separation = (sums[-1] * below - sums[:-1]) ** 2 / np.maximum(below * (1 - below), 1e-9)
    is_dark = levels <= separation.argmax()
    dark_end = level_at(levels[is_dark], 1 - EDGE_SHARE)
    light_end = level_at(levels[~is_dark], EDGE_SHARE)
    ramp = Ramp(light_end, dark_end) if ink == "dark" else Ramp(dark_end, light_end)
    return Stencil(alpha, Key(None, ramp))


def choose_ink(survey: Image.Image, ink: str, *, keeps_marks: bool = False) -> Stencil:
    alpha = _alpha_ramp(np.asarray(survey.getchannel("A")))
    if ink == "alpha":
        return Stencil(alpha)
    if ink == "auto":
        return _automatic(survey, alpha, keeps_marks)
    return _by_lightness(survey, alpha, ink)
