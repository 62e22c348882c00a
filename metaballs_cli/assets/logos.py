"""A logo as a mask, whether it is cut out or stands on a plain ground."""

import numpy as np

from metaballs_cli.arrays import Box, Bytes, Floats, Size, resized
from metaballs_cli.assets.artwork import Artwork, Extent
from metaballs_cli.assets.files import Picture
from metaballs_cli.assets.images import read_rgba
from metaballs_cli.invalid import Invalid

LEAST_CLEAR_SHARE = 0.002  # fewer clear pixels than this are strays, and do not cut the logo out
SAME_COLOR = 0.1  # corners this close in every channel show one ground
LEAST_CONTRAST = 0.04  # anything fainter is noise
LEAST_INK = 0.2  # of the strongest contrast
PALEST_QUANTILE = 0.05  # above zero, so that a few odd pixels do not count as an ink


def _is_cut_out(alpha: Floats) -> bool:
    is_clear = alpha < alpha.max() / 2
    return bool(is_clear.mean() > LEAST_CLEAR_SHARE)


def _ground(colors: Floats) -> Floats:
    """The colour around the logo. The corners outvote a logo that is cropped tight against the sides."""
    corners = np.stack([colors[0, 0], colors[0, -1], colors[-1, 0], colors[-1, -1]])
    border = np.concatenate([colors[0], colors[-1], colors[:, 0], colors[:, -1]])
    corners_agree = np.ptp(corners, axis=0).max() < SAME_COLOR
    ground: Floats = corners[0] if corners_agree else np.median(border, axis=0)
    return ground


def _palest_ink(contrast: Floats) -> float:
    """The contrast of the palest solid ink. It counts in full, so that yellow beside black is not lost."""
    inked = contrast > contrast.max() * LEAST_INK
    inked_above_and_below = inked[:-2, 1:-1] & inked[2:, 1:-1]
    inked_on_both_sides = inked[1:-1, :-2] & inked[1:-1, 2:]
    solid = inked[1:-1, 1:-1] & inked_above_and_below & inked_on_both_sides
    if not solid.any():
        return float(contrast.max())
    return float(np.quantile(contrast[1:-1, 1:-1][solid], PALEST_QUANTILE))


def logo_mask(picture: Picture) -> Floats:
    """How much of each pixel the logo covers: its alpha, or else whatever differs from the colour around it."""
    rgba = read_rgba(picture)
    colors = rgba[..., :3]
    alpha = rgba[..., 3]
    if _is_cut_out(alpha):
        return alpha / float(alpha.max())
    contrast: Floats = np.abs(colors - _ground(colors)).max(axis=-1)
    if contrast.max() < LEAST_CONTRAST or not alpha.any():
        raise Invalid(f"{picture.name} is blank; a logo needs transparency, or contrast with its background")
    return (contrast / _palest_ink(contrast)).clip(max=1)


class _MaskLogo:
    notes: tuple[str, ...] = ()

    def __init__(self, picture: Picture) -> None:
        mask = logo_mask(picture)
        box = Box.around(mask, least=0.25)
        self.extent = Extent(*box)
        self._mask = mask[box.slices]

    def coverage(self, size: Size) -> Floats:
        return resized(self._mask, size).clip(0, 1)

    def colors(self, size: Size) -> Bytes | None:
        return None


def read_logo(picture: Picture, ink: str = "auto") -> Artwork:
    """The part of a picture that a person would trace."""
    return _MaskLogo(picture)
