"""The engine: its buffers from step to step, and the field that it hands to a look."""

import math
from typing import TYPE_CHECKING, NamedTuple

from metaballs_cli.arrays import Box, Floats, Steps
from metaballs_cli.engine.buffer import EIGHT_BITS, Buffer, rounding_loss
from metaballs_cli.engine.depth import precision_of
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.heights import HeightPainter, Heights
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.painter import Painter, Stamps
from metaballs_cli.engine.steps import Step
from metaballs_cli.engine.tints import TintPainter, Tints, cell_size
from metaballs_cli.engine.work import check_work
from metaballs_cli.scene.curves import Curve

if TYPE_CHECKING:
    from metaballs_cli.engine.poses.shape import Details

# Places within a pixel that a centre can take, each way. A small picture needs more for its balls to glide.
FINE_PHASES = 6
COARSE_PHASES = 3
MOST_FINE_SIDE = 360


class Needs(NamedTuple):
    """What a look asks of the engine beside the buffer."""

    margin: int = 2  # pixels of field beyond the picture's sides
    thresholds: tuple[Curve[float], ...] = ()  # if there are any, nothing shows below the lowest
    height: bool = False  # the surface that a finish lights
    tints: Tints | None = None


class Field(NamedTuple):
    """A copy of the part of the buffer that a look can show, at one frame."""

    number: int
    box: Box
    values: Steps
    unit: int  # steps to a level
    loss: float  # steps by which rounding has lowered the values
    height: Heights | None = None
    tints: Floats | None = None  # planes of weights, on a coarse grid that starts one cell outside the picture
    cell: int = 1  # pixels to a cell of that grid
    details: Details | None = None  # of the text or logo


class Stamped(NamedTuple):
    """A step, with its stamps for each buffer."""

    step: Step
    stamps: dict[Painter, Stamps]


type Buffers = dict[Painter, Buffer]


class Engine:
    """From steps to fields: `stamp` may run on any thread, and then `paint` and `field` run in order."""

    def __init__(self, layout: Layout, needs: Needs) -> None:
        check_work(layout)
        scene = layout.scene
        precision = precision_of(layout)
        is_integer_method = precision is EIGHT_BITS and scene.edges == "hard"
        if is_integer_method:
            phases = 1
        else:
            phases = FINE_PHASES if min(scene.size) <= MOST_FINE_SIDE else COARSE_PHASES
        grid = Grid(Box(0, 0, *scene.size).grown(needs.margin), scene.size, scale=1, phases=phases, tile=scene.tile)

        self.depth = 8 * precision.step_bytes
        self._scene = scene
        self._needs = needs
        self._loss = 0 if is_integer_method or scene.trail == "hold" else rounding_loss(scene.decay_factor, precision)
        self._cell = cell_size(layout)
        self._main = Painter(layout, grid, precision)
        self._height = HeightPainter(layout, grid) if needs.height else None
        self._tints = TintPainter(layout, needs.tints, self._cell) if needs.tints else None
        self._painters = [painter for painter in (self._main, self._height, self._tints) if painter]

    def stamp(self, step: Step, merge: bool = False) -> Stamped:
        return Stamped(step, {painter: painter.stamps(step.frame, merge=merge) for painter in self._painters})

    def new_buffers(self) -> Buffers:
        return {painter: painter.new_buffer() for painter in self._painters}

    def paint(self, buffers: Buffers, stamped: Stamped) -> None:
        for painter, buffer in buffers.items():
            if stamped.step.from_empty:
                buffer.dim(0)
            painter.paint(buffer, stamped.stamps[painter], stamped.step.frame)

    def _visible(self, buffer: Buffer, number: int) -> Box:
        """The box around all that can show, and the look's margin."""
        moment = self._scene.moment(number)
        lowest = min((level.at(moment) for level in self._needs.thresholds), default=0)
        just_below = math.floor(lowest * buffer.precision.unit - self._loss) - 1
        return buffer.reaching(max(just_below, 1)).grown(self._needs.margin) & self._main.grid.canvas

    def field(self, buffers: Buffers, number: int) -> Field:
        main = buffers[self._main]
        box = self._visible(main, number)
        return Field(
            number=number,
            box=box,
            values=main.view(box).copy(),
            unit=main.precision.unit,
            loss=self._loss,
            height=self._height.heights(buffers[self._height], box) if self._height else None,
            tints=buffers[self._tints].view(self._tints.grid.canvas).copy() if self._tints else None,
            cell=self._cell,
            details=self._main.poses.details(number) if self._main.poses else None,
        )
