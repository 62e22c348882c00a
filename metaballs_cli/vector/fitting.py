"""Fitting closed lines with as few cubic curves as stay within a tolerance. All of a frame's are fitted at once."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, Integers
from metaballs_cli.vector.contours import Points

SAMPLES = 18  # along each piece, where it is fitted and checked
REFINEMENTS = 4  # of where on the cubic each sample belongs
SLIDE = 1.7  # times the step that would be exact, which gets there in fewer refinements
ALONG_WEIGHT = 0.1  # a sample may lie a little ahead of its place on the cubic, or behind it
ERROR_POWER = 4  # a piece half as long strays about this power of two less
MOST_PARTS = 6
TURN_REACH = 1.5  # pixels each way, over which a line's direction is taken
CORNER_TURN = 0.9  # radians
SHORTEST_WITH_CORNERS = 16  # pixels; a shorter line is a dot
SHORTEST_PIECE = 1.0  # pixels, which is kept however it strays
FIRST_TURN = 2.0  # radians that a first piece turns through
LENGTH_AS_TURN = 0.004  # radians that a pixel of length counts as, when a line is cut into pieces of equal difficulty
LINE_GAP = 1.0  # between lines on their common scale of length, so that one's end is not the next one's start


class Pieces(NamedTuple):
    """Stretches of the lines, and the cubic of each."""

    starts: Floats  # on the lines' common scale of length
    ends: Floats
    controls: Points  # shaped (pieces, 4)
    errors: Floats

    def picked(self, which: Integers) -> Pieces:
        return Pieces(self.starts[which], self.ends[which], self.controls[which], self.errors[which])


def _joined(parts: list[Pieces]) -> Pieces:
    """In order along the lines."""
    pieces = Pieces(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))
    return pieces.picked(np.argsort(pieces.starts))


class _Lines:
    """Closed lines laid end to end, so that one length names a place on any of them."""

    def __init__(self, lines: list[Points]) -> None:
        self.points = np.concatenate([part for line in lines for part in (line, line[:1])])
        counts = np.array([len(line) + 1 for line in lines])
        lasts = np.cumsum(counts) - 1
        firsts = lasts - counts + 1
        steps = np.abs(np.diff(self.points, prepend=self.points[0]))
        steps[firsts] = LINE_GAP
        self.lengths = np.cumsum(steps)
        self.starts = self.lengths[firsts]
        self.ends = self.lengths[lasts]

        start = np.repeat(self.starts, counts)
        around = np.maximum(np.repeat(self.ends - self.starts, counts), 1e-9)  # a dot may have no length
        ahead = self.at(start + (self.lengths - start + TURN_REACH) % around) - self.points
        behind = self.points - self.at(start + (self.lengths - start - TURN_REACH) % around)
        turns = np.abs(np.angle(ahead * behind.conjugate()))
        self.difficulty = np.cumsum(steps * (turns / TURN_REACH + LENGTH_AS_TURN))
        is_sharpest = (turns >= np.roll(turns, 1)) & (turns > np.roll(turns, -1))
        self.corners = self.lengths[is_sharpest & (turns > CORNER_TURN) & (around > SHORTEST_WITH_CORNERS)]

    def at(self, lengths: Floats) -> Points:
        points: Points = np.interp(lengths, self.lengths, self.points)
        return points

    def cut(self, starts: Floats, ends: Floats, counts: Integers) -> tuple[Floats, Floats]:
        """Each stretch as `counts` of equal difficulty."""
        owner = np.repeat(np.arange(len(starts)), counts)
        rank = np.arange(len(owner)) - np.repeat(np.cumsum(counts) - counts, counts)
        first = np.interp(starts, self.lengths, self.difficulty)[owner]
        last = np.interp(ends, self.lengths, self.difficulty)[owner]
        cuts = np.interp(first + (last - first) * rank / counts[owner], self.difficulty, self.lengths)
        new_starts = np.where(rank == 0, starts[owner], cuts)
        return new_starts, np.where(rank == counts[owner] - 1, ends[owner], np.roll(new_starts, -1))

    def first_pieces(self) -> tuple[Floats, Floats]:
        knots = np.unique(np.concatenate([self.starts, self.ends, self.corners]))
        on_a_line = ~np.isin(knots[:-1], self.ends)
        starts = knots[:-1][on_a_line]
        ends = knots[1:][on_a_line]
        turns = np.interp(ends, self.lengths, self.difficulty) - np.interp(starts, self.lengths, self.difficulty)
        is_whole_line = np.isin(starts, self.starts) & np.isin(ends, self.ends)
        return self.cut(starts, ends, np.maximum(np.ceil(turns / FIRST_TURN), 1 + is_whole_line).astype(int))


def _least_squares(targets: Points, times: Floats) -> tuple[Points, Points]:
    """The two controls that bring a cubic nearest to the targets at these times. It starts at 0."""
    left = 1 - times
    first_weight = 3 * left * left * times
    second_weight = 3 * left * times * times
    rest = targets - targets[:, -1:] * (times * times * times)
    first_squared = np.einsum("ij,ij->i", first_weight, first_weight) + 1e-9  # so that there is always an answer
    second_squared = np.einsum("ij,ij->i", second_weight, second_weight) + 1e-9
    both = np.einsum("ij,ij->i", first_weight, second_weight)
    first_pull = (first_weight * rest).sum(axis=1)
    second_pull = (second_weight * rest).sum(axis=1)
    determinant = first_squared * second_squared - both * both
    first = (first_pull * second_squared - second_pull * both) / determinant
    second = (second_pull * first_squared - first_pull * both) / determinant
    return first[:, None], second[:, None]


def _fitted(lines: _Lines, starts: Floats, ends: Floats) -> Pieces:
    times = np.tile(np.linspace(0, 1, SAMPLES), (len(starts), 1))
    samples = lines.at(starts[:, None] + (ends - starts)[:, None] * times)
    targets = samples - samples[:, :1]
    end = targets[:, -1:]
    for _ in range(REFINEMENTS):
        first, second = _least_squares(targets, times)
        linear = 3 * first
        square = 3 * second - 6 * first
        cube = end + 3 * (first - second)
        heading = (3 * cube * times + 2 * square) * times + linear + 1e-9  # never quite 0, to divide by
        miss = (targets - ((cube * times + square) * times + linear) * times) / heading
        times = (times + SLIDE * miss.real).clip(0, 1)
    errors = np.abs(miss.imag * heading).max(axis=1) + ALONG_WEIGHT * np.abs(miss.real * heading).max(axis=1)
    controls = np.concatenate([np.zeros_like(end), first, second, end], axis=1) + samples[:, :1]
    return Pieces(starts, ends, controls, errors)


def _within(lines: _Lines, tolerance: float) -> Pieces:
    """Pieces that stray are cut, into more parts the further they stray."""
    done = []
    starts, ends = lines.first_pieces()
    while len(starts):
        pieces = _fitted(lines, starts, ends)
        strays = (pieces.errors > tolerance) & (ends - starts > SHORTEST_PIECE)
        done.append(pieces.picked(np.flatnonzero(~strays)))
        counts = np.ceil((pieces.errors[strays] / tolerance) ** (1 / ERROR_POWER)).astype(int)
        starts, ends = lines.cut(starts[strays], ends[strays], counts.clip(2, MOST_PARTS))
    return _joined(done)


def _merged(lines: _Lines, pieces: Pieces, tolerance: float) -> Pieces:
    """Neighbours that one cubic can replace."""
    is_whole_line = np.isin(pieces.starts[:-1], lines.starts) & np.isin(pieces.ends[1:], lines.ends)
    meet = (pieces.ends[:-1] == pieces.starts[1:]) & ~np.isin(pieces.ends[:-1], lines.corners)
    firsts = np.flatnonzero(meet & ~is_whole_line)
    if not len(firsts):
        return pieces
    pairs = _fitted(lines, pieces.starts[firsts], pieces.ends[firsts + 1])
    chosen = []
    free = np.ones(len(pieces.starts), bool)
    for pair in np.flatnonzero(pairs.errors <= tolerance).tolist():
        if free[firsts[pair]]:
            free[firsts[pair] : firsts[pair] + 2] = False
            chosen.append(pair)
    return _joined([pieces.picked(np.flatnonzero(free)), pairs.picked(np.array(chosen, int))])


def fit(lines: list[Points], tolerance: float) -> list[Points]:
    """For each closed line, the four controls of each of its cubics."""
    if not lines:
        return []
    laid = _Lines(lines)
    pieces = _merged(laid, _within(laid, tolerance), tolerance)
    return np.split(pieces.controls, np.searchsorted(pieces.starts, laid.starts[1:]))
