"""A field's contours as closed lines of points, by marching squares.

Only the pixels beside a contour are visited, so a 4K frame takes milliseconds. contourpy, which visits every pixel for
every level, takes several times as long there. Points are complex numbers, x + iy.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Bytes, Integers, Steps, true_places
from metaballs_cli.engine.fields import Field
from metaballs_cli.look.coverage import count_reached

type Points = NDArray[np.complex128]

# A crossing is a pixel inside the contour, and the way to its neighbour outside. The ways turn clockwise.
RIGHT, DOWN, LEFT, UP = range(4)
WAYS = np.array([1, 1j, -1, -1j])
PIXEL_MIDDLE = 0.5 + 0.5j


def _levels_reached(values: Steps, levels: Sequence[float]) -> Bytes:
    """The outermost pixels reach none, which closes the contours that leave the picture, out of sight."""
    reached = count_reached(values, levels)
    reached[[0, -1]] = 0
    reached[:, [0, -1]] = 0
    return reached.ravel()


def _changes(reached: Bytes, offsets: Integers) -> dict[int, Integers]:
    """For the ways right and down, the places whose neighbour that way reaches other levels."""
    width = offsets[DOWN]
    here = reached[:-width]
    differs = here != reached[width:]
    differs |= here != reached[1 : 1 - width]
    places = true_places(differs)
    return {way: places[reached.take(places) != reached.take(places + offsets[way])] for way in (RIGHT, DOWN)}


def _crossings(reached: Bytes, changes: dict[int, Integers], offsets: Integers, band: int) -> Integers:
    """Each as four times the inner pixel's place plus its way, in rising order."""
    found = []
    for way, places in changes.items():
        neighbours = places + offsets[way]
        here = reached.take(places) > band
        there = reached.take(neighbours) > band
        opposite = way + 2
        found += [4 * places[here & ~there] + way, 4 * neighbours[there & ~here] + opposite]
    return np.sort(np.concatenate(found))


def _following(crossings: Integers, reached: Bytes, offsets: Integers, band: int) -> Integers:
    """The index of each one's next, going clockwise round the inside. Pixels that touch at a corner are joined."""
    inner, way = np.divmod(crossings, 4)
    onward = (way + 1) % 4
    ahead = inner + offsets[onward]
    ahead_outside = ahead + offsets[way]
    turning_out = 4 * ahead_outside + (way - 1) % 4
    straight_on = 4 * ahead + way
    turning_in = 4 * inner + onward
    chosen = np.where(reached.take(ahead) > band, straight_on, turning_in)
    chosen = np.where(reached.take(ahead_outside) > band, turning_out, chosen)
    following: Integers = np.searchsorted(crossings, chosen)
    return following


def _cycles(following: list[int]) -> Iterator[Integers]:
    visited = bytearray(len(following))  # whose `find` is fast
    start = 0
    while (start := visited.find(False, start)) >= 0:
        cycle = [start]
        index = following[start]
        while index != start:
            cycle.append(index)
            index = following[index]
        indices = np.array(cycle)
        np.frombuffer(visited, bool)[indices] = True
        yield indices


def _points(crossings: Integers, field: Field, offsets: Integers, level: float) -> Points:
    inner, way = np.divmod(crossings, 4)
    inside = field.values.take(inner).astype(float)
    outside = field.values.take(inner + offsets[way]).astype(float)
    share = ((inside - level) / np.maximum(inside - outside, 1)).clip(0, 1)
    rows, columns = np.divmod(inner, field.box.size[0])
    points: Points = columns + 1j * rows + WAYS[way] * share + complex(field.box.left, field.box.top) + PIXEL_MIDDLE
    return points


def contours(field: Field, levels: Sequence[float]) -> list[list[Points]]:
    """For each level, in the field's steps and rising, its closed lines. Holes run the other way round."""
    if not field.box:
        return [[] for _ in levels]
    width = field.box.size[0]
    offsets = np.array([1, width, -1, -width])
    reached = _levels_reached(field.values, levels)
    changes = _changes(reached, offsets)
    lines = []
    for band, level in enumerate(levels):
        crossings = _crossings(reached, changes, offsets, band)
        points = _points(crossings, field, offsets, level)
        following = _following(crossings, reached, offsets, band).tolist()
        lines.append([points.take(cycle) for cycle in _cycles(following)])
    return lines
