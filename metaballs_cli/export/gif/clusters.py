"""A few colours that stand for many: groups are split while that pays, and then refined by k-means.

A colour here is a row of red, green and blue. They are whole numbers, which float32 multiplies exactly, so the
nearest entry is the same on any machine and in any batch.
"""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Colors, Floats, Indices, Integers
from metaballs_cli.look.frames import OPAQUE, pack, unpack

BATCH = 512  # colours whose distances fit in the processor's cache
REFINEMENTS = 6  # more gain under 0.1 dB...
FULL_REFINEMENTS = 20  # ...unless there were too few entries


def rgb_rows(colors: Colors) -> Floats:
    return unpack(colors)[:, :3].astype(np.float32)


def opaque_colors(rows: Floats) -> Colors:
    return pack(np.pad(rows, ((0, 0), (0, 1)))) | OPAQUE


def weighted_means(colors: Floats, weights: Floats | Integers, owners: Integers | Indices, count: int) -> Floats:
    """The mean colour of each of the first `count` owners. One that owns nothing gets NaN."""
    totals = np.bincount(owners, weights, minlength=count)[:count]
    sums = [np.bincount(owners, weights * levels, minlength=count)[:count] for levels in colors.T]
    with np.errstate(invalid="ignore"):
        means: Floats = np.column_stack(sums) / totals[:, None]
    return means.round()


def nearest(colors: Floats, entries: Floats) -> Indices:
    """The index of the entry nearest to each colour."""
    # Of the squared distance, only `entry * entry - 2 * color * entry` differs from one entry to the next.
    factors = np.vstack([-2 * entries.T, np.square(entries).sum(axis=1)])
    terms = np.column_stack([colors, np.ones(len(colors), np.float32)])
    indices = np.empty(len(colors), np.min_scalar_type(len(entries)))
    for start in range(0, len(colors), BATCH):
        batch = slice(start, start + BATCH)
        indices[batch] = (terms[batch] @ factors).argmin(axis=1)
    return indices


class _Group(NamedTuple):
    members: Integers
    center: Floats
    error: float  # the weighted sum of squared distances from the centre
    widest_channel: int


def _group(members: Integers, colors: Floats, weights: Floats) -> _Group:
    own_colors = colors[members]
    own_weights = weights[members].astype(np.float64)
    center = own_weights @ own_colors / own_weights.sum()
    errors = own_weights @ np.square(own_colors - center)
    error = float(errors.sum()) if len(members) > 1 else 0
    return _Group(members, center.round().astype(np.float32), error, widest_channel=int(errors.argmax()))


def _split(colors: Floats, weights: Floats, most: int, price: float) -> Floats:
    """The centres that are left by halving the worst group, again and again."""
    groups = [_group(np.arange(len(colors)), colors, weights)]
    error = groups[0].error
    error_per_entry = price * float(weights.sum())
    while len(groups) < most and error > error_per_entry * len(groups):
        worst = groups.pop(max(range(len(groups)), key=lambda index: groups[index].error))
        if not worst.error:  # every colour has its own entry
            groups.append(worst)
            break
        levels = colors[worst.members, worst.widest_channel]
        is_low = levels <= min(worst.center[worst.widest_channel], levels.max() - 1)
        halves = [_group(worst.members[side], colors, weights) for side in (is_low, ~is_low)]
        groups += halves
        error += sum(half.error for half in halves) - worst.error
    return np.array([group.center for group in groups])


def clustered(colors: Floats, weights: Floats, *, fixed: Floats, most: int, price: float) -> Floats:
    """Up to `most` entries to go with the `fixed` ones, for distinct colours.

    Entries are added until the mean squared error is at most `price` times their number. So a single ramp gets few
    entries and a small error, and a picture of many hues gets many entries and a larger one.
    """
    centers = _split(colors, weights, most, price)
    for _ in range(FULL_REFINEMENTS if len(centers) == most else REFINEMENTS):
        owners = nearest(colors, np.concatenate([centers, fixed]))
        means = weighted_means(colors, weights, owners, len(centers))
        centers = np.where(np.isnan(means), centers, means).astype(np.float32)
    return centers
