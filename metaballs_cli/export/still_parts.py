"""Leaving out of a GIF frame what did not change, where that makes it smaller.

Clearing every unchanged pixel doubles the edges of whatever moves, and files grow by 40%. So only stretches of
two or more whole runs are cleared, which removes edges and adds none.
"""

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.look.frames import Frame

SAMPLE_ROWS = 12
LEAST_RUNS = 2
LEAST_SAVING = 0.15  # of the runs


def _runs(indices: Array, differs: Array) -> tuple[Array, Array]:
    """Where each run starts, and whether it lies in a stretch that did not change."""
    starts = np.concatenate([[0], (indices[1:] != indices[:-1]).nonzero()[0] + 1])
    changes = np.concatenate([[0], np.logical_or.reduceat(differs, starts).cumsum()])
    opens_stretch = (changes[LEAST_RUNS:] == changes[:-LEAST_RUNS]).nonzero()[0]
    still = np.zeros(len(starts), bool)
    for offset in range(LEAST_RUNS):
        still[opens_stretch + offset] = True
    return starts, still


def is_worthwhile(frame: Frame, previous: Frame) -> bool:
    """A guess from a few rows."""
    if not (shared := frame.box & previous.box):
        return False
    step = -(-shared.shape[0] // SAMPLE_ROWS)
    now, then = (each.over(shared)[step // 2 :: step].ravel() for each in (frame, previous))
    edges = (now[1:] != now[:-1]).nonzero()[0]
    kept = now.take(edges) == then.take(edges)
    if np.count_nonzero(kept & (now.take(edges + 1) == then.take(edges + 1))) <= LEAST_SAVING * len(edges):
        return False
    return bool(_runs(now, now != then)[1].mean() > LEAST_SAVING)


def cleared(indices: Array, differs: Array, clear: int) -> Array:
    flat = indices.ravel()
    starts, still = _runs(flat, differs.ravel())
    values = np.where(still, np.uint8(clear), flat.take(starts))
    return np.repeat(values, np.diff(starts, append=flat.size)).reshape(indices.shape)
