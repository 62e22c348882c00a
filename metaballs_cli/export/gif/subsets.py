"""A clip with more colours than one GIF frame can hold.

A frame needs entries only for the pixels that it changes, so each takes its own subset of the clip's palette. Where
that is too many, rare entries merge with their neighbours. The other pixels are left alone, so nothing flickers.
"""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Colors, Floats, Indices, Integers, Mask, look_up, strips
from metaballs_cli.export.gif.blocks import MOST_OPAQUE_COLORS
from metaballs_cli.export.gif.clusters import opaque_colors, rgb_rows, weighted_means


class Subset(NamedTuple):
    palette: Colors
    indices: Indices  # the one after the palette's last is for pixels that did not change


def _histogram(numbers: Indices, length: int) -> Integers:
    counts = np.zeros(length, int)
    for rows in strips(numbers.shape):  # numpy widens every number to 8 bytes
        counts += np.bincount(numbers[rows].ravel(), minlength=length)
    return counts


class Subsets:
    """`lasting` entries never move and are the last to be merged, since a near miss there would stay as a mark."""

    def __init__(self, colors: Colors, lasting: Mask) -> None:
        self._colors = colors
        self._lasting = lasting
        self._entries = rgb_rows(colors)
        self._distances: Floats = np.square(self._entries[:, None] - self._entries).sum(axis=-1)
        np.fill_diagonal(self._distances, np.inf)

    def _nearest_among(self, entries: Integers, candidates: Mask) -> Integers:
        """For each entry, the nearest other one."""
        distances = self._distances[entries]
        distances += np.where(candidates, np.float32(0), np.float32(np.inf))
        nearest: Integers = distances.argmin(axis=1)
        return nearest

    def _merging_errors(self, entries: Integers, heirs: Integers, counts: Integers) -> Floats:
        """What each entry adds to the squared error by joining its heir. One that may move meets it part of the way."""
        heirs_share = np.where(self._lasting[heirs], 1, counts[heirs] / (counts[heirs] + counts[entries]))
        errors: Floats = counts[entries] * heirs_share * self._distances[entries, heirs]
        return errors

    def _kept(self, counts: Integers) -> Mask:
        """The entries in use, less those that matter least. Each round merges many, as one at a time is slow."""
        counts = counts.copy()
        while (excess := np.count_nonzero(counts) - MOST_OPAQUE_COLORS) > 0:
            used = np.flatnonzero(counts)
            heirs = self._nearest_among(used, counts > 0)
            errors = self._merging_errors(used, heirs, counts)
            cheapest_first = used[np.lexsort((errors, self._lasting[used]))]
            ranks = np.zeros(len(counts), int)
            ranks[cheapest_first] = np.arange(len(used))
            may_go = np.zeros(len(counts), bool)
            may_go[used] = ranks[used] < np.minimum(excess, ranks[heirs])
            goes = may_go[used] & ~may_go[heirs]  # an heir must stay
            np.add.at(counts, heirs[goes], counts[used[goes]])
            counts[used[goes]] = 0
        return counts > 0

    def of(self, indices: Indices, differs: Mask) -> Subset:
        """`indices` are into the clip's palette, and only those that `differs` marks are drawn."""
        numbers = indices + 1
        numbers *= differs  # so that 0 is a pixel that did not change
        counts = _histogram(numbers, len(self._colors) + 1)[1:]
        kept = self._kept(counts)
        palette = self._colors[kept]
        new_indices = np.zeros(len(counts), int)
        new_indices[kept] = np.arange(len(palette))
        merged = np.flatnonzero((counts > 0) & ~kept)
        if len(merged):
            new_indices[merged] = new_indices[self._nearest_among(merged, kept)]
            means = weighted_means(self._entries, counts, owners=new_indices, count=len(palette))
            palette = np.where(self._lasting[kept], palette, opaque_colors(means))
        table = np.append(len(palette), new_indices).astype(np.uint8)
        return Subset(palette, look_up(table, numbers))
