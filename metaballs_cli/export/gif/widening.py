"""Whether a clip gains from more colours than one frame holds. It does if its frames need different ones."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Colors, Floats, Integers, Mask
from metaballs_cli.export.gif.clusters import nearest, rgb_rows
from metaballs_cli.export.gif.subsets import Subsets

WIDE_PALETTE = 355  # entries; with more, most frames have to merge so many that little is gained
EXTRA_FOR_LASTING = 2  # more for each entry that stands still, as those take few bytes and little room in a frame
MOST_LASTING = 190  # the first frame must hold them all, with room for what moves
WORTHWHILE_ERROR = 0.79  # of the narrow palette's, which is 1 dB: a wide one takes about a fifth more bytes


class Evidence(NamedTuple):
    """Pixels from a few frames of the clip."""

    colors: Colors
    frames: Integers  # which frame each is from
    lasts: Mask  # whether each stays as it is


def _lasting_entries(palette: Colors, evidence: Evidence) -> Mask:
    lasting_colors = np.unique(evidence.colors[evidence.lasts])
    return np.isin(np.arange(len(palette)), nearest(rgb_rows(lasting_colors), rgb_rows(palette)))


def _error(shown: Colors, wanted: Floats) -> float:
    return float(np.square(rgb_rows(shown) - wanted).mean())


def wide_count(narrow: Colors, evidence: Evidence) -> int:
    """How many entries a wide palette should have."""
    return WIDE_PALETTE + EXTRA_FOR_LASTING * int(_lasting_entries(narrow, evidence).sum())


def is_worthwhile(wide: Colors, narrow: Colors, evidence: Evidence) -> bool:
    """Found by drawing the evidence with each."""
    lasting = _lasting_entries(wide, evidence)
    if lasting.sum() > MOST_LASTING:
        return False
    wanted = rgb_rows(evidence.colors)
    indices = nearest(wanted, rgb_rows(wide))
    shown = wide[indices]
    subsets = Subsets(wide, lasting)
    for frame in np.unique(evidence.frames[~evidence.lasts]):
        moving = np.flatnonzero((evidence.frames == frame) & ~evidence.lasts)
        row = indices[None, moving]
        palette, new_indices = subsets.of(row, differs=np.ones(row.shape, bool))
        shown[moving] = palette[new_indices.ravel()]
    narrow_error = _error(narrow[nearest(wanted, rgb_rows(narrow))], wanted)
    return _error(shown, wanted) < WORTHWHILE_ERROR * narrow_error
