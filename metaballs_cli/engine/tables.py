"""Brushes as tables of steps. A centre is rounded to 1 / `phases` of a pixel, and each phase has its own table."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Steps, strips
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.buffer import EIGHT_BITS, Precision

ARRAY_OVERHEAD = 300  # bytes that a kept table takes beside its steps
HAIR = 1e-6  # a reach this little over a whole pixel is rounding error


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


class Budget:
    """The memory for kept tables. Once it is spent no more are kept: a loop asks in a cycle, so evicting is worse."""

    def __init__(self, size: int) -> None:
        self._left = size

    def spend(self, size: int) -> bool:
        if size + ARRAY_OVERHEAD > self._left:
            return False
        self._left -= size + ARRAY_OVERHEAD
        return True


class KeptTables(BrushTables):
    """For a ball that never changes. Two threads may make the same table at once, which only costs time."""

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


def whole_pixel_brush(body: Body, strength: float) -> Steps:
    """The table that the 8-bit integer method adds."""
    tables = BrushTables(body, strength, EIGHT_BITS, phases=1)
    return tables.part(tables.box, Phase(0, 0))
