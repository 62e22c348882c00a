"""Brushes as tables of steps. A centre is rounded to 1 / `phases` of a pixel, and each phase has its own table."""

import math
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from metaballs_cli.arrays import Box, Floats, Steps, strips
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.buffer import EIGHT_BITS, Precision

ARRAY_OVERHEAD = 300  # bytes that a kept table takes beside its steps
HOPELESS_BUDGETS = 1.5  # up to this many, mirror images let all of a brush's tables be kept
HAIR = 1e-6  # a reach this little over a whole pixel is rounding error
# A large, smooth brush that changes is computed for one row in several, and the rows between are interpolated.
ROWS_A_RADIUS = 28  # computed, at least
LEAST_ROW_GAP = 3  # any closer, and interpolating saves nothing
MOST_ROW_GAP = 12  # any further, and contours would stray by a tenth of a pixel
CUBIC_ROWS = 4  # an interpolated row comes from two computed rows above it and two below


class Phase(NamedTuple):
    x: int
    y: int


class BrushTables:
    """The tables of one body at one strength, for a centre at the origin plus any phase."""

    def __init__(self, body: Body, strength: float, precision: Precision, phases: int) -> None:
        self.precision = precision
        self.peak = min(math.ceil(strength * precision.unit) + 1, precision.top)
        across, down = body.extent()
        columns = math.ceil(across - HAIR)
        rows = math.ceil(down - HAIR)
        shifted = 1 if phases > 1 else 0
        self.box = Box(-columns, -rows, columns + shifted, rows + shifted)
        self._body = body
        self._strength = strength
        self._phases = phases

    def _offsets(self, start: int, stop: int, phase: int) -> Floats:
        """From a centre to the middles of pixels. Whole numbers until the end, so that mirror images are exact."""
        pixel = 2 * self._phases
        shift = self._phases - 2 * phase
        offsets = np.arange(start * pixel + shift, stop * pixel + shift, pixel) / pixel
        return offsets.astype(np.float32)

    def part(self, box: Box, phase: Phase) -> Steps:
        """The part of one phase's table that lies in `box`."""
        x = self._offsets(box.left, box.right, phase.x)
        y = self._offsets(box.top, box.bottom, phase.y)[:, None]
        table = np.empty(box.shape, self.precision.dtype)
        for rows in strips(box.shape):
            table[rows] = self.precision.steps(self._body.heights(x, y[rows]) * self._strength)
        return table

    def every_phase(self) -> Steps:
        """Whole tables, indexed by the phase's y and x."""
        tables = [self.part(self.box, Phase(x, y)) for y, x in product(range(self._phases), repeat=2)]
        return np.reshape(tables, (self._phases, self._phases, *self.box.shape))


@cache
def _cubic_weights(gap: int) -> Floats:
    """For each row of a gap, how much it takes from the computed rows around it: Lagrange's cubic."""
    at = np.arange(gap) / gap
    weights = [
        -at * (at - 1) * (at - 2) / 6,
        (at + 1) * (at - 1) * (at - 2) / 2,
        -(at + 1) * at * (at - 2) / 2,
        (at + 1) * at * (at - 1) / 6,
    ]
    return np.stack(weights, axis=1).astype(np.float32)


def _row_gap(body: Body) -> int:
    return min(int(body.radius / body.stretch / ROWS_A_RADIUS), MOST_ROW_GAP)


class InterpolatedTables(BrushTables):
    """For a ball that needs a new table in each frame."""

    def part(self, box: Box, phase: Phase) -> Steps:
        gap = _row_gap(self._body)
        first = box.top - box.top % gap  # so that a row does not depend on where the picture cuts the ball
        gaps = math.ceil((box.bottom - first) / gap)
        x = self._offsets(box.left, box.right, phase.x)
        y = self._offsets(first - gap, first + (gaps + 2) * gap, phase.y)[::gap, None]
        computed = self._body.heights(x, y) * (self._strength * self.precision.unit)
        computed += 0.5  # the table cuts fractions off, and this makes that round
        around = sliding_window_view(computed, CUBIC_ROWS, axis=0).swapaxes(1, 2)
        table = np.empty((gaps, gap, len(x)), self.precision.dtype)
        for some in strips((gaps, gap * len(x))):
            steps = _cubic_weights(gap) @ around[some]
            table[some] = steps.clip(0, self.peak, out=steps)
        return table.reshape(-1, len(x))[box.top - first : box.bottom - first]


class Budget:
    """The memory for kept tables. Once it is spent no more are kept: a loop asks in a cycle, so evicting is worse."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._left = size

    def spend(self, size: int) -> bool:
        if size + ARRAY_OVERHEAD > self._left:
            return False
        self._left -= size + ARRAY_OVERHEAD
        return True


class KeptTables(BrushTables):
    """Makes each table once, for balls to share. Two threads may make the same table at once, which only costs time."""

    def __init__(self, body: Body, strength: float, precision: Precision, phases: int, *, budget: Budget) -> None:
        super().__init__(body, strength, precision, phases)
        self._budget = budget
        self._kept: dict[Phase, Steps] = {}
        self._stack: Steps | None = None

    def _new_table(self, phase: Phase) -> Steps | None:
        """A late phase is the mirror image of an early one."""
        mirrors = self._body.is_symmetric
        if mirrors and 2 * phase.y > self._phases:
            upside_down = self._whole(Phase(phase.x, self._phases - phase.y))
            return None if upside_down is None else upside_down[::-1]
        if not self._budget.spend(math.prod(self.box.size) * self.precision.step_bytes):
            return None
        twin = self._kept.get(Phase(self._phases - phase.x, phase.y))
        if mirrors and twin is not None:
            return twin[:, ::-1].copy()  # adding a row that runs backwards would be slow
        return super().part(self.box, phase)

    def _whole(self, phase: Phase) -> Steps | None:
        if phase not in self._kept and (table := self._new_table(phase)) is not None:
            self._kept[phase] = table
        return self._kept.get(phase)

    def part(self, box: Box, phase: Phase) -> Steps:
        table = self._whole(phase)
        if table is None:
            return super().part(box, phase)
        return table if box == self.box else table[box.within(self.box)]

    def every_phase(self) -> Steps:
        if self._stack is not None:
            return self._stack
        stack = BrushTables(self._body, self._strength, self.precision, self._phases).every_phase()
        if self._budget.spend(stack.nbytes):
            self._stack = stack
        return stack


class KeptInterpolatedTables(KeptTables, InterpolatedTables):
    """Keeps what it has interpolated."""


def _interpolates_well(body: Body, precision: Precision) -> bool:
    return body.map.is_smooth and precision is not EIGHT_BITS and _row_gap(body) >= LEAST_ROW_GAP


def lasting_tables(body: Body, strength: float, precision: Precision, phases: int, *, budget: Budget) -> BrushTables:
    """The quickest tables for balls that never change. Those too large to keep are computed for each frame."""
    kept = KeptTables(body, strength, precision, phases, budget=budget)
    bytes_to_keep = math.prod(kept.box.size) * phases**2 * precision.step_bytes
    if bytes_to_keep > HOPELESS_BUDGETS * budget.size and _interpolates_well(body, precision):
        return InterpolatedTables(body, strength, precision, phases)
    return kept


def passing_tables(body: Body, strength: float, precision: Precision, phases: int, *, budget: Budget) -> BrushTables:
    """The quickest tables for balls that have this body and strength for only one frame."""
    if _interpolates_well(body, precision):
        return KeptInterpolatedTables(body, strength, precision, phases, budget=budget)
    return KeptTables(body, strength, precision, phases, budget=budget)


def whole_pixel_brush(body: Body, strength: float) -> Steps:
    """The table that the 8-bit integer method adds."""
    tables = BrushTables(body, strength, EIGHT_BITS, phases=1)
    return tables.part(tables.box, Phase(0, 0))
