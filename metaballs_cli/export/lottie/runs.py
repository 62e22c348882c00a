"""Cutting a clip into runs of frames, each of which becomes a layer.

A long run pays for padding its paths, and a short one for opening a layer. The cuts make the sum least.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Integers
from metaballs_cli.export.lottie.paths import EMPTY, Path, in_slots, path_of
from metaballs_cli.scene.color import Color
from metaballs_cli.vector.drawing import Held, Shape

WINDOW = 48  # drawings that are in memory at once, and so the longest run

# What things cost, in the bytes of one vertex.
LAYER_COST = 30
KEYFRAME_COST = 2


class Painted(NamedTuple):
    """A shape, with its rings in slots."""

    color: Color = Color(0, 0, 0, 0)
    slots: Sequence[Path] = ()


class Key(NamedTuple):
    """What shows from the clip's frame `start` until `stop`."""

    start: int
    stop: int
    fills: Sequence[Painted]  # from the background up
    lines: Sequence[Painted]
    line_width: float


def _painted(shapes: Iterable[Shape], previous: Iterable[Painted], unit: float) -> list[Painted]:
    earlier = iter(previous)
    painted = []
    for shape in shapes:
        paths = [path_of(ring, unit) for ring in shape.as_rings()]
        painted.append(Painted(shape.color, in_slots(paths, next(earlier, Painted()).slots)))
    return painted


def keys_of(drawings: Iterable[Held], unit: float) -> Iterator[Key]:
    fills: list[Painted] = []
    lines: list[Painted] = []
    for drawing, start, frames in drawings:
        under = [shape if shape.shows else Shape(shape.color) for shape in (drawing.background, *drawing.fills)]
        fills = _painted(under, fills, unit)
        lines = _painted(drawing.lines, lines, unit)  # one that does not show still cuts
        yield Key(start, start + frames, fills, lines, drawing.line_width)


def through_time(frames: Iterable[Sequence[Painted]]) -> list[Sequence[Painted]]:
    """Each shape in every frame, from every shape in each frame."""
    return list(zip_longest(*frames, fillvalue=Painted()))


def slots_of(shape: Iterable[Painted]) -> list[Sequence[Path]]:
    """What each of a shape's slots holds, frame by frame."""
    return list(zip_longest(*(painted.slots for painted in shape), fillvalue=EMPTY))


def _costs(lengths: Integers, changes: Integers) -> Integers:
    """Of each run that begins with the first frame. Both tables have a row for a slot, and a column for a frame."""
    longest = np.maximum.accumulate(lengths, axis=1)
    keyframes = 1 + np.cumsum(changes, axis=1) - changes[:, :1]
    costs: Integers = LAYER_COST + ((longest > 0) * keyframes * (longest + KEYFRAME_COST)).sum(axis=0)
    return costs


def _cheapest_runs(keys: Sequence[Key]) -> list[Sequence[Key]]:
    shapes = through_time(key.fills for key in keys) + through_time(key.lines for key in keys)
    slots = [slot for shape in shapes for slot in slots_of(shape)]
    lengths = np.zeros((len(slots), len(keys)), int)
    changes = np.zeros_like(lengths)
    for row, slot in enumerate(slots):
        lengths[row] = [len(path.vertices) for path in slot]
        changes[row, 1:] = [path != before for before, path in pairwise(slot)]

    least = np.zeros(len(keys) + 1, int)  # the cost of everything from each frame on
    stops = {}
    for start in reversed(range(len(keys))):
        totals = _costs(lengths[:, start:], changes[:, start:]) + least[start + 1 :]
        least[start] = totals.min()
        stops[start] = start + 1 + int(totals.argmin())
    runs = []
    start = 0
    while start < len(keys):
        runs.append(keys[start : stops[start]])
        start = stops[start]
    return runs


def runs_of(keys: Iterator[Key]) -> Iterator[Sequence[Key]]:
    for window in batched(keys, WINDOW, strict=False):
        yield from _cheapest_runs(window)
