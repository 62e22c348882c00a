"""Growing, shrinking and separating the shapes in a small mask."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Integers, Mask


def sides[Number: np.generic](values: NDArray[Number]) -> list[NDArray[Number]]:
    return [values[0], values[-1], values[:, 0], values[:, -1]]


def rim[Number: np.generic](values: NDArray[Number]) -> NDArray[Number]:
    """A picture's outermost pixels."""
    return np.concatenate(sides(values))


def grown[Number: np.number | np.bool](values: NDArray[Number], steps: int = 1) -> NDArray[Number]:
    """The greatest value within `steps` pixels."""
    for _ in range(steps):
        before = values
        values = before.copy()
        np.maximum(values[1:], before[:-1], out=values[1:])
        np.maximum(values[:-1], before[1:], out=values[:-1])
        np.maximum(values[:, 1:], before[:, :-1], out=values[:, 1:])
        np.maximum(values[:, :-1], before[:, 1:], out=values[:, :-1])
    return values


def shrunk(mask: Mask, steps: int = 1) -> Mask:
    """The picture's sides count as edges."""
    return ~grown(np.pad(~mask, 1, constant_values=True), steps)[1:-1, 1:-1]


def _labels(mask: Mask) -> Integers:
    """One number for each connected shape, and 0 between them. Runs along the rows are joined to those they touch."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    runs = starts.cumsum(dtype=np.int32).reshape(mask.shape) * mask
    first_touches = mask[:-1] & mask[1:] & (starts[:-1] | starts[1:])
    upper = runs[:-1][first_touches]
    lower = runs[1:][first_touches]
    leader = np.arange(runs.max() + 1)
    while (leader[upper] != leader[lower]).any():
        pairs = np.stack([leader[upper], leader[lower]])
        np.minimum.at(leader, pairs.max(axis=0), pairs.min(axis=0))
        while (leader[leader] != leader).any():
            leader = leader[leader]
    labels: Integers = leader.take(runs)
    return labels


def largest_shapes(mask: Mask, most: int, least_pixels: int) -> Iterator[Mask]:
    labels = _labels(mask)
    areas = np.bincount(labels[mask])
    for label in np.argsort(-areas, kind="stable")[:most]:
        if areas[label] >= least_pixels:
            yield labels == label
