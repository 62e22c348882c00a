"""The legs between points that are unevenly timed: straight, or curved so that they meet without corners."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, Integers
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.units import Point

TINY = 1e-12  # stands in for a length of 0, to divide by
RIGHT_ANGLE = math.sqrt(2)  # the length of the sum of two directions that differ by one


class Line(NamedTuple):
    points: Sequence[Point]
    curved: bool


def _lengths(vectors: Floats, sides: tuple[float, float]) -> Floats:
    """As seen in the picture, whose shares across and down are not alike."""
    lengths: Floats = np.linalg.norm(vectors * sides, axis=1, keepdims=True)
    return lengths


def _headings(directions: Floats, scene: Scene) -> Floats:
    """The way through each point: halfway between the legs in and out. A hairpin is tight, and does not swing wide."""
    leaving = directions.copy()
    arriving = np.roll(directions, 1, axis=0)
    if not scene.loop:
        leaving[-1] = 0
        arriving[0] = 0
    elif len(directions) > 1 and not directions[-1].any():  # the last point is the first again
        leaving[-1] = directions[0]
        arriving[0] = directions[-2]
    both = arriving + leaving
    is_turn = arriving.any(axis=1, keepdims=True) & leaving.any(axis=1, keepdims=True)
    return np.where(is_turn, both / np.maximum(_lengths(both, scene.sides), RIGHT_ANGLE), both)


def _legs_of(line: Line, scene: Scene) -> Floats:
    """For the leg from each point to the next: its start, its chord, and how its two ends lean away from that."""
    points = np.array(line.points, float)
    chords = np.roll(points, -1, axis=0) - points
    if not line.curved:
        return np.stack([points, chords, np.zeros_like(points), np.zeros_like(points)], axis=1)
    lengths = _lengths(chords, scene.sides)
    headings = _headings(chords / np.maximum(lengths, TINY), scene)
    # Each leg bends by its own length, so a short one beside a long one makes no loop.
    lean_out = headings * lengths - chords
    lean_in = np.roll(headings, -1, axis=0) * lengths - chords
    return np.stack([points, chords, lean_out, lean_in], axis=1)


class Legs:
    """A line for each ball. Balls with the very same line share its memory."""

    def __init__(self, lines: Sequence[Line], scene: Scene) -> None:
        arrays = []
        firsts: dict[tuple[int, bool], int] = {}
        total = 0
        for line in lines:
            if (id(line.points), line.curved) not in firsts:
                firsts[id(line.points), line.curved] = total
                arrays.append(_legs_of(line, scene))
                total += len(line.points)
        self._legs = np.concatenate(arrays)
        self._first = np.array([firsts[id(line.points), line.curved] for line in lines])

    def at(self, leg: Integers, share: Floats) -> Floats:
        """Both are shaped (frames, balls). A share beyond 0 to 1 carries straight on past the leg's end."""
        start, chord, lean_out, lean_in = np.moveaxis(self._legs[self._first + leg], 2, 0)
        share = share[..., None]
        done = np.clip(share, 0, 1)
        left = 1 - done
        bend = done * left * (left * lean_out - done * lean_in)  # a cubic Hermite curve, less its chord
        overshoot = (share - done) * np.where(share < 0, lean_out, lean_in)
        positions: Floats = start + chord * share + bend + overshoot
        return positions
