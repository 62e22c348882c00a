"""The engine of a flood. A field comes from its frame's number alone, so no trail can spoil or outlast the cover."""

import math

import numpy as np

from metaballs_cli.arrays import Box, Floats, smoothstep
from metaballs_cli.engine.buffer import UNCLIPPED
from metaballs_cli.engine.depth import precision_of
from metaballs_cli.engine.fields import Buffers, Field, Needs, Stamped
from metaballs_cli.engine.flood.cells import Cells, softened
from metaballs_cli.engine.flood.course import course_from
from metaballs_cli.engine.flood.waves import Finger, Sheet, Surge
from metaballs_cli.engine.heights import Heights
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.steps import Step
from metaballs_cli.engine.tints import Tints
from metaballs_cli.scene.floods import CENTER, covered_frames

UNIT_OF_AREA = math.sqrt(9 / 16)  # times the root of a picture's area, the flood's unit of length
CELLS_A_UNIT = 120
TINT_CELLS_A_UNIT = 48
TENSION = 0.016  # a blur that rounds off the places where parts of the liquid meet
MOST_FINGERS = 64  # more would be lost among each other
USUAL_BREADTH = 1.4  # of a front, at which a finger has its ball's radius
FINGER_SCALES = (0.7, 1.05)  # the least and most that another breadth makes of that
LARGEST_FINGER = 0.5
TAILS = {"add": 0.5, "hold": 1.2}  # a drop's, in its radii, at a decay of 1
FAINTEST = 1e-3  # levels
SURELY_FULL = 256

# Currents run with the flood. They carry the balls' colours, and ripple a lit surface.
CURRENT_TRAVEL = 1.3  # lengths of the course, in the whole clip
CURRENT_SPACING = 0.48
MEANDER = 0.3  # of that spacing
MEANDER_TURN = 5.0  # radians in each unit of length, and in the whole clip
MOST_CURRENTS = 8
CURRENT_SHARPNESS = 1.5
RIPPLE = 14  # levels
RIPPLED_FROM = (200, 290)  # between these levels the ripples fade in


class FloodEngine:
    """It takes an `Engine`'s place, and has nothing to stamp or paint."""

    def __init__(self, layout: Layout, needs: Needs) -> None:
        scene = layout.scene
        self._layout = layout
        self._needs = needs
        self._precision = precision_of(layout)
        self.depth = 8 * self._precision.step_bytes
        self._unit = UNIT_OF_AREA * math.sqrt(math.prod(scene.sides))  # in shorter sides
        pixels_a_unit = UNIT_OF_AREA * math.sqrt(math.prod(scene.size))
        self._canvas = Box(0, 0, *scene.size).grown(needs.margin)
        cell = max(1, int(pixels_a_unit / CELLS_A_UNIT))
        self._cells = Cells(self._canvas, cell)
        self._tension = TENSION * pixels_a_unit / cell
        self._tint_cell = max(1, int(pixels_a_unit / TINT_CELLS_A_UNIT))
        self._sheet = self._sheet_at(*self._cells.middles())
        width, height = scene.sides
        self._course = course_from(scene.direction, width / self._unit, height / self._unit)
        tail = scene.decay_factor * TAILS[scene.trail]
        phase, other_phase = layout.routes.at(0)[[0, -1], 1].tolist()
        self._arriving = Surge(self._course, self._sheet, phase, tail)
        self._leaving = Surge(self._course.reversed(), self._sheet, 1 - other_phase, tail)

    def _sheet_at(self, x: Floats, y: Floats) -> Sheet:
        """From pixels."""
        scene = self._layout.scene
        across = (x / scene.size[0] - 0.5) * (scene.sides[0] / self._unit)
        down = (y / scene.size[1] - 0.5) * (scene.sides[1] / self._unit)
        return Sheet(across[None], down[:, None])

    def stamp(self, step: Step, merge: bool = False) -> Stamped:
        return Stamped(step, {})

    def new_buffers(self) -> Buffers:
        return {}

    def paint(self, buffers: Buffers, stamped: Stamped) -> None:
        """A flood keeps nothing from frame to frame."""

    def _fingers(self, number: int) -> list[Finger]:
        layout = self._layout
        radii = np.empty(len(layout.balls))
        for spec, members in layout.groups:
            radii[members] = spec.at(layout.scene, number, shorter_side=1 / self._unit)[0].radius
        radii *= np.clip(self._course.breadth / USUAL_BREADTH, *FINGER_SCALES)
        balls = np.column_stack([layout.routes.at(number), np.minimum(radii, LARGEST_FINGER)])
        fingers = [Finger(*ball) for ball in balls[:: math.ceil(len(balls) / MOST_FINGERS)].tolist()]
        if layout.scene.direction != CENTER:
            return fingers
        # A round front is long enough for them twice. The second half mirrors the first's lengths.
        first_half = [finger._replace(lane=finger.lane / 2) for finger in fingers]
        return first_half + [Finger(lane + 0.5, 1 - reach, radius) for lane, reach, radius in first_half]

    def _levels(self, number: int) -> Floats:
        frames = self._layout.scene.frames
        covered = covered_frames(frames)
        if number < covered.stop:
            levels = self._arriving.levels(number / covered.start, self._fingers(number))
        else:
            levels = self._leaving.levels((frames - 1 - number) / covered.start, self._fingers(number))
        levels = softened(levels, self._tension)
        # Beyond the picture's sides the last slope may not have passed.
        return np.maximum(levels, SURELY_FULL) if number in covered else levels

    def _currents(self, sheet: Sheet, number: int) -> Floats:
        """Which current each point lies in, with fractions."""
        progress = number / self._layout.scene.frames
        along = self._course.places(sheet.x, sheet.y).along - CURRENT_TRAVEL * self._course.length * progress
        sideways = np.sin(MEANDER_TURN * (sheet.x - progress)) + np.sin(MEANDER_TURN * (sheet.y + progress))
        currents: Floats = along / CURRENT_SPACING + MEANDER * sideways
        return currents

    def _rippled(self, levels: Floats, number: int) -> Floats:
        ripples = RIPPLE * (1 + np.sin(math.tau * self._currents(self._sheet, number)))
        rippled: Floats = levels + ripples * smoothstep(*RIPPLED_FROM, levels)
        return rippled

    def _tints(self, tints: Tints, number: int) -> Floats:
        cell = self._tint_cell
        width, height = self._layout.scene.size
        x, y = ((np.arange(-1, math.ceil(side / cell) + 1, dtype=np.float32) + 0.5) * cell for side in (width, height))
        gains = tints.gains(number)[: min(len(self._layout.balls), MOST_CURRENTS)]
        count = len(gains)
        apart = self._currents(self._sheet_at(x, y), number) - np.arange(count, dtype=np.float32)[:, None, None]
        nearness = np.cos(math.tau * apart / count) - 1
        planes: Floats = np.einsum("bp,byx->pyx", gains, np.exp(CURRENT_SHARPNESS * count * nearness))
        return planes

    def field(self, buffers: Buffers, number: int) -> Field:
        needs = self._needs
        levels = self._levels(number)
        moment = self._layout.scene.moment(number)
        lowest = min((level.at(moment) for level in needs.thresholds), default=0)
        box = self._cells.reaching(levels, max(lowest - 1, FAINTEST)).grown(needs.margin) & self._canvas
        height = None
        if needs.height:
            height = Heights(box, self._cells.enlarged(self._rippled(levels, number), box, UNCLIPPED), cell=1)
        return Field(
            number=number,
            box=box,
            values=self._cells.enlarged(levels, box, self._precision),
            unit=self._precision.unit,
            loss=0,
            height=height,
            tints=self._tints(needs.tints, number) if needs.tints else None,
            cell=self._tint_cell,
        )
