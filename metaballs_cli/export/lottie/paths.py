"""Rings as Lottie's paths, and which of them share one animated path.

A player takes a path's number of vertices from its first keyframe. So a path is a slot: it holds one ring at a time,
padded to the longest that it ever holds.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaballs_cli.vector.contours import Points
from metaballs_cli.vector.trace import Ring

ZERO = "[0,0]"


class Path(NamedTuple):
    """A closed path's vertices, and the controls before and after each, measured from it. All are JSON."""

    vertices: tuple[str, ...] = ()
    ins: tuple[str, ...] = ()
    outs: tuple[str, ...] = ()

    def padded(self, count: int) -> Path:
        """The same curve with `count` vertices: it waits at its first."""
        if not self.vertices:
            return Path((ZERO,) * count, (ZERO,) * count, (ZERO,) * count)
        extra = count - len(self.vertices)
        return Path(
            vertices=self.vertices[:1] * extra + self.vertices,
            ins=self.ins[:1] + (ZERO,) * extra + self.ins[1:],
            outs=(ZERO,) * extra + self.outs,
        )

    def as_json(self) -> str:
        vertices, ins, outs = map(",".join, self)
        return f'{{"c":true,"v":[{vertices}],"i":[{ins}],"o":[{outs}]}}'


EMPTY = Path()


def _pairs(points: Points) -> tuple[str, ...]:
    return tuple(f"[{int(point.real)},{int(point.imag)}]" for point in points.tolist())


def path_of(ring: Ring, unit: float) -> Path:
    """In whole numbers of `unit` pixels."""
    rounded = np.round(ring / unit)
    vertices = rounded[:, 0]
    before = np.roll(rounded[:, 2], 1)
    after = rounded[:, 1]
    return Path(_pairs(vertices), ins=_pairs(before - vertices), outs=_pairs(after - vertices))


def in_slots(paths: Sequence[Path], previous: Sequence[Path]) -> list[Path]:
    """A path that has not changed keeps its slot. The rest go longest first, so that a slot's lengths are alike."""
    waiting = Counter(paths)
    slots = []
    for path in previous:
        stays = waiting[path] > 0
        slots.append(path if stays else EMPTY)
        if stays:
            waiting[path] -= 1
    changed = iter(sorted(waiting.elements(), key=lambda path: len(path.vertices), reverse=True))
    slots = [next(changed, EMPTY) if path == EMPTY else path for path in slots]
    slots.extend(changed)
    while slots and slots[-1] == EMPTY:
        slots.pop()
    return slots
