"""A field's contours as closed cubic curves. A point is the complex number x + yj, in pixels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import contourpy
import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Floats
from metaballs_cli.engine.fields import Field

Points = NDArray[np.complex128]

TOLERANCE = 0.07  # pixels that a curve may stray from the traced line
SHORTEST_RING = 0.1  # pixels around; anything shorter cannot be seen
JUST_BELOW = 1e-3  # steps: a value that equals a level lies inside its contour
# A tangent is measured this many pixels to each side, or this share of a small ring.
TANGENT_REACH = 1
TANGENT_SHARE = 1 / 16
TINY = 1e-9  # keeps a division off zero


class Cubic(NamedTuple):
    """A Bézier curve that starts where the one before it ends."""

    first_control: complex
    second_control: complex
    end: complex


class Ring(NamedTuple):
    """A closed curve. A hole is a ring too, which the even-odd rule leaves empty."""

    start: complex
    cubics: tuple[Cubic, ...]


def _tangents(line: Points, distances: Floats) -> Points:
    around = distances[-1]
    reach = min(TANGENT_REACH, around * TANGENT_SHARE)
    ahead = np.interp((distances + reach) % around, distances, line)
    behind = np.interp((distances - reach) % around, distances, line)
    tangents: Points = (ahead - behind) / np.maximum(np.abs(ahead - behind), TINY)
    return tangents


def _points_on(start: complex, cubic: Cubic, shares: Floats) -> Points:
    rest = 1 - shares
    controls = rest * cubic.first_control + shares * cubic.second_control
    points: Points = rest**3 * start + 3 * shares * rest * controls + shares**3 * cubic.end
    return points


def _fitted(line: Points, distances: Floats) -> Iterator[Cubic]:
    """Cubics along a closed line. One that strays is split in two, and neighbours share their tangent."""
    tangents = _tangents(line, distances)
    final = len(line) - 1
    spans = [(final // 2, final), (0, final // 2)]  # a stack, with the next on top
    while spans:
        first, last = spans.pop()
        length = max(distances[last] - distances[first], TINY)
        cubic = Cubic(
            first_control=line[first] + tangents[first] * length / 3,
            second_control=line[last] - tangents[last] * length / 3,
            end=line[last],
        )
        shares = (distances[first:last] - distances[first]) / length
        errors = np.abs(_points_on(line[first], cubic, shares) - line[first:last])
        if last - first > 1 and errors.max() > TOLERANCE:
            middle = (first + last) // 2
            spans += [(middle, last), (first, middle)]
        else:
            yield cubic


def _rings(tracer: contourpy.ContourGenerator, level: float) -> Iterator[Ring]:
    for traced in tracer.lines(level - JUST_BELOW):
        x, y = np.array(traced).T
        line = x + 1j * y
        distances = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
        if distances[-1] >= SHORTEST_RING:
            yield Ring(line[0], tuple(_fitted(line, distances)))


def trace(field: Field, levels: Sequence[float]) -> list[list[Ring]]:
    """The rings at each level, which is given in the field's steps."""
    box = field.box.moved(-1, -1)
    values = np.pad(field.values, 1)  # closes the contours that leave the picture, out of sight
    rows, columns = values.shape
    x = box.left + np.arange(columns) + 0.5  # values lie at the pixels' centres
    y = box.top + np.arange(rows) + 0.5
    tracer = contourpy.contour_generator(x, y, values, line_type="Separate")
    return [list(_rings(tracer, level)) for level in levels]
