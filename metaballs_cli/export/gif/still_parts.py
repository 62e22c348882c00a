"""Leaving out of a GIF frame what did not change, where that makes it smaller.

Clearing every unchanged pixel doubles the edges of whatever moves, and files grow by 40%. So only stretches of
two or more whole runs are cleared, which removes edges and adds none.
"""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Indices, Integers, Mask, changes_in, true_places
from metaballs_cli.look.frames import PaletteFrame

SAMPLE_ROWS = 12
LEAST_RUNS = 2
LEAST_SAVING = 0.15  # of the runs


class _Stretches(NamedTuple):
    """Those that did not change, each cut down to the whole runs in it."""

    starts: Integers
    stops: Integers
    share: float  # of all the runs


def _still_stretches(indices: Indices, differs: Mask) -> _Stretches:
    run_bounds = np.append(true_places(changes_in(indices)), indices.size)
    turns = np.append(true_places(changes_in(differs)), indices.size)
    turns = turns[1:] if differs[0] else turns  # so that they start and stop a stretch by turns
    first_bounds = np.searchsorted(run_bounds, turns[:-1:2])
    last_bounds = np.searchsorted(run_bounds, turns[1::2], side="right") - 1
    runs = last_bounds - first_bounds
    is_long = runs >= LEAST_RUNS
    share = runs[is_long].sum() / (len(run_bounds) - 1)
    return _Stretches(run_bounds[first_bounds[is_long]], run_bounds[last_bounds[is_long]], float(share))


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
    return _still_stretches(now, now != before).share > LEAST_SAVING


def cleared(indices: Indices, differs: Mask, clear_index: int) -> Indices:
    """`indices` with `clear_index`, which is higher than them all, in the stretches that did not change."""
    starts, stops, _ = _still_stretches(indices.ravel(), differs.ravel())
    bounds = np.column_stack([starts, stops]).ravel()
    lengths = np.diff(bounds, prepend=0, append=indices.size)
    marks = np.zeros(len(lengths), np.uint8)
    marks[1::2] = clear_index
    marked = np.repeat(marks, lengths).reshape(indices.shape)
    return np.maximum(marked, indices, out=marked)
