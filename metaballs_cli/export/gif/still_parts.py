"""Leaving out of a GIF frame what did not change, where that makes it smaller.

Clearing every unchanged pixel doubles the edges of whatever moves, and files grow by 40%. So only stretches of
two or more whole runs are cleared, which removes edges and adds none.
"""

import math

import numpy as np

from metaballs_cli.arrays import Indices, Integers, Mask, changes_in, true_places
from metaballs_cli.look.frames import PaletteFrame

SAMPLE_ROWS = 12
LEAST_RUNS = 2
LEAST_SAVING = 0.15  # of the runs


def _runs(indices: Indices, differs: Mask) -> tuple[Integers, Mask]:
    """Where each run starts, and whether it lies in a stretch that did not change."""
    starts_run = changes_in(indices)
    pieces = true_places(starts_run | changes_in(differs))  # of runs, each of which changed wholly or not at all
    first_pieces = starts_run.take(pieces).nonzero()[0]
    starts = pieces.take(first_pieces)
    changed_so_far = np.concatenate([[0], differs.take(pieces).cumsum()])
    changes_before = changed_so_far.take(np.append(first_pieces, len(pieces)))
    opens_stretch = (changes_before[LEAST_RUNS:] == changes_before[:-LEAST_RUNS]).nonzero()[0]
    still = np.zeros(len(starts), bool)
    for offset in range(LEAST_RUNS):
        still[opens_stretch + offset] = True
    return starts, still


def is_worthwhile(frame: PaletteFrame, previous: PaletteFrame) -> bool:
    """A guess from a few rows."""
    shared = frame.box & previous.box
    if not shared:
        return False
    step = math.ceil((shared.bottom - shared.top) / SAMPLE_ROWS)
    rows = slice(step // 2, None, step)
    now = frame.over(shared)[rows].ravel()
    before = previous.over(shared)[rows].ravel()
    # Most frames move all over, and counting the edges that stayed shows that sooner than finding the runs.
    edges = (now[1:] != now[:-1]).nonzero()[0]
    left_stayed = now.take(edges) == before.take(edges)
    right_stayed = now.take(edges + 1) == before.take(edges + 1)
    if np.count_nonzero(left_stayed & right_stayed) <= LEAST_SAVING * len(edges):
        return False
    _, still = _runs(now, now != before)
    return bool(still.mean() > LEAST_SAVING)


def cleared(indices: Indices, differs: Mask, clear_index: int) -> Indices:
    """`indices` with `clear_index` in the stretches that did not change."""
    flat = indices.ravel()
    starts, still = _runs(flat, differs.ravel())
    values = np.where(still, np.uint8(clear_index), flat.take(starts))
    return np.repeat(values, np.diff(starts, append=flat.size)).reshape(indices.shape)
