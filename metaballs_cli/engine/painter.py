"""One step of the method on one buffer: dim it, add every ball, and carve.

A step has two halves. Making a frame's stamps depends on no other frame, so any thread can do it. Only laying them on
the buffer must be done in order.
"""

import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from metaballs_cli.arrays import Floats
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.buffer import WEIGHTS, Buffer, Precision, Stamp
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import BallSpec, Layout
from metaballs_cli.engine.stamps import Batch, ball_stamps
from metaballs_cli.engine.tables import BrushTables, Budget, lasting_tables, passing_tables
from metaballs_cli.engine.work import needs_merging
lazy from metaballs_cli.engine.poses.stamps import PoseStamps

if TYPE_CHECKING:
    from metaballs_cli.engine.poses.placing import Poses

# The brush tables that are kept: this many pixels, or pictures, whichever is more, up to a number of bytes.
KEPT_PIXELS = 20_000_000
KEPT_PICTURES = 10
MOST_KEPT_BYTES = 300_000_000
PASSING_PICTURES = 4  # of tables that changing balls share within one frame
FEWEST_SHARING = 3  # fewer balls would seldom ask for the same table, so each computes only the part that shows
TRIM_EVERY = 8  # frames


class Stamps(NamedTuple):
    """All that one frame does to one buffer."""

    adding: list[Stamp]
    carving: list[Stamp]


class Brushwork(NamedTuple):
    """What one group of balls paints with."""

    tables: BrushTables
    carves: bool


class Painter:
    """Paints heights. A subclass may paint something else, by giving the balls other bodies and several planes."""

    def __init__(self, layout: Layout, grid: Grid, precision: Precision, planes: tuple[int, ...] = ()) -> None:
        scene = layout.scene
        self.grid = grid
        self.precision = precision
        self._layout = layout
        self._planes = planes
        self._merges = needs_merging(layout)
        kept_pixels = max(KEPT_PIXELS, KEPT_PICTURES * math.prod(scene.size))
        self._budget = Budget(min(kept_pixels * precision.step_bytes, MOST_KEPT_BYTES))
        self._fixed = [self._brushwork(spec, 0, self._budget) if spec.is_fixed else None for spec, _ in layout.groups]
        self.poses = self._pose_stamps(layout.poses) if layout.poses else None

    @property
    def _holds(self) -> bool:
        return self._layout.scene.trail == "hold"

    @property
    def _settling(self) -> float:
        return 1 if self._holds else 1 - self._layout.scene.decay_factor

    def _body(self, spec: BallSpec, frame: int) -> tuple[Body, float]:
        scene = self._layout.scene
        return spec.at(scene, frame, min(scene.size) * self.grid.scale)

    def _pose_stamps(self, poses: Poses) -> PoseStamps:
        return PoseStamps(self._layout, poses, grid=self.grid, precision=self.precision, settling=self._settling)

    def _gains(self, frame: int) -> Floats | None:
        """How much each ball, and last the pose, adds to each plane."""
        return None

    def _brushwork(self, spec: BallSpec, frame: int, budget: Budget) -> Brushwork | None:
        body, strength = self._body(spec, frame)
        if not (body.radius and strength):
            return None
        new_tables = lasting_tables if spec.is_fixed else passing_tables
        tables = new_tables(body, abs(strength), self.precision, self.grid.phases, budget=budget)
        return Brushwork(tables, carves=strength < 0) if tables.box else None

    def _merged(self, stamps: Iterator[Stamp]) -> list[Stamp]:
        """Their sum as one stamp, so that they need not all be held, and little is left to do in order."""
        first_two = list(islice(stamps, 2))
        if len(first_two) < 2:
            return first_two
        total = self.new_buffer()
        total.add(chain(first_two, stamps))
        return [total.as_stamp()]

    def stamps(self, frame: int, *, merge: bool) -> Stamps:
        """`merge` asks for their sum, even if they are few. Weights ignore it, as their rounding would show it."""
        centers = self.grid.centers(self._layout.routes.at(frame))
        gains = self._gains(frame)
        in_balls = self.poses.ball_share(frame) if self.poses else 1
        adding: list[Batch] = []
        carving: list[Batch] = []
        shared = Budget(PASSING_PICTURES * math.prod(self.grid.canvas.size) * self.precision.step_bytes)
        for (spec, members), fixed in zip(self._layout.groups, self._fixed, strict=True):
            share = in_balls if spec.melts else 1
            budget = shared if len(members) >= FEWEST_SHARING else Budget(0)
            brushwork = fixed or self._brushwork(spec, frame, budget)
            if brushwork and share:
                batch = Batch(brushwork.tables, centers[members], None if gains is None else gains[members], share)
                (carving if brushwork.carves else adding).append(batch)
        added = chain(ball_stamps(adding, self.grid, self.precision), self.poses.stamps(frame) if self.poses else ())
        carved = ball_stamps(carving, self.grid, self.precision)
        if self._merges or (merge and self.precision is not WEIGHTS):
            return Stamps(self._merged(added), self._merged(carved))
        return Stamps(list(added), list(carved))

    def new_buffer(self) -> Buffer:
        return Buffer(self.grid.canvas, self.precision, self._planes)

    def paint(self, buffer: Buffer, stamps: Stamps, frame: int) -> None:
        factor = self._layout.scene.decay_factor
        buffer.dim(factor)
        if self._holds:
            buffer.raise_to(stamps.adding)
        else:
            buffer.add(stamps.adding)
        buffer.subtract(stamps.carving)
        if factor and frame % TRIM_EVERY == 0:
            buffer.trim(factor)
