"""Running the buffer from frame to frame, and reaching any frame without running all those before it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.buffer import EIGHT_BITS, UNCLIPPED, WEIGHTS, Layer, Precision, rounding_loss
from metaballs_cli.engine.depth import precision_of
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.painter import Painter
from metaballs_cli.engine.tints import Tints
from metaballs_cli.engine.work import check_work
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.model import Scene


class Needs(NamedTuple):
    """What a style asks of the engine beside the buffer."""

    margin: int = 2  # pixels of field beyond the picture's sides
    thresholds: tuple[Curve[float], ...] = ()  # if there are any, nothing shows below the lowest
    height: bool = False  # the sum without its upper limit
    tints: Tints | None = None


@dataclass(frozen=True)
class Field:
    """A copy of the part of the buffer that a style can show, at one frame."""

    number: int
    box: Box
    values: Array
    unit: int  # steps to a level
    loss: float  # steps by which rounding has lowered the values
    height: Array | None = None  # over the same box, in steps of UNCLIPPED
    tints: Array | None = None  # a weight and the weighted vectors, on a coarse grid that starts one cell outside
    cell: int = 1  # pixels to a cell of that grid


def is_integer_method(scene: Scene, precision: Precision) -> bool:
    return precision is EIGHT_BITS and scene.edges == "hard"


def schedule(scene: Scene) -> tuple[int, int]:
    """How many frames rebuild the buffer from empty, and how often that is done.

    Integer decay can keep a difference of one step for ever, so no warm-up alone gives a range the pixels of the whole
    render. Every render therefore rebuilds at the same frames, and a range starts from the last of them.
    """
    if not scene.decay_factor:
        return 0, 1
    warm_up = math.ceil((math.log(65536 * (1 - scene.decay_factor)) + 2) / -math.log(scene.decay_factor))
    return warm_up, max(300, 6 * warm_up)


class Engine:
    """The field at any frame. Asking in order costs one step a frame."""

    def __init__(self, layout: Layout, needs: Needs) -> None:
        check_work(layout)
        scene = self._scene = layout.scene
        precision, self._margin = precision_of(layout), needs.margin
        self._thresholds = needs.thresholds
        self.depth = 8 * np.dtype(precision.dtype).itemsize
        self.on_step: Callable[[int], None] | None = None  # told how many more steps the frame asked for needs
        exact = is_integer_method(scene, precision)
        self._loss = 0 if exact or scene.trail == "hold" else rounding_loss(scene.decay_factor, precision)
        phases = 1 if exact else 6 if min(scene.size) <= 360 else 3
        canvas = Box(0, 0, *scene.size).grown(needs.margin)
        self._painters = {"buffer": Painter(layout, Layer(canvas, precision), 1, phases)}
        if needs.height:
            self._painters["height"] = Painter(layout, Layer(canvas, UNCLIPPED), 1, phases)
        narrowest = min((spec.radius.highest / spec.stretch for spec, _ in layout.groups), default=1)
        self._cell = max(1, min(int(narrowest * min(scene.size) / 3.5), min(scene.size) // 90))
        if needs.tints:
            coarse = Box(0, 0, *(-(-side // self._cell) for side in scene.size)).grown(1)
            layer = Layer(coarse, WEIGHTS, needs.tints.gains(0).shape[1])
            self._painters["tints"] = Painter(layout, layer, 1 / self._cell, 8, needs.tints.gains)
        self._warm_up, self._rebuild_every = schedule(scene)
        self._frame: int | None = None
        self._exact = False  # whether the buffer has kept to the schedule

    def _rebuild(self, frame: int) -> None:
        for painter in self._painters.values():
            painter.layer.clear()
        first = frame - self._warm_up
        self._frame = (first if self._scene.loop else max(first, 0)) - 1

    def _run_to(self, number: int) -> Field:
        assert self._frame is not None
        for frame in range(self._frame + 1, number + 1):
            for painter in self._painters.values():
                painter.step(frame)
            if self.on_step:
                self.on_step(number - frame)
        self._frame = number
        layers = {name: painter.layer for name, painter in self._painters.items()}
        buffer, height, tints = layers["buffer"], layers.get("height"), layers.get("tints")
        lowest = min((level.at(self._scene.moment(number)) for level in self._thresholds), default=0)
        least = max(1, math.floor(lowest * buffer.precision.unit - self._loss) - 1)
        box = buffer.reaching(least).grown(self._margin) & buffer.canvas
        return Field(
            number,
            box,
            buffer.view(box).copy(),
            buffer.precision.unit,
            self._loss,
            height.view(box).copy() if height else None,
            tints.view(tints.canvas).copy() if tints else None,
            self._cell,
        )

    def at(self, number: int) -> Field:
        rebuilt = number - number % self._rebuild_every
        if self._frame is None or not (self._exact and rebuilt <= self._frame <= number):
            self._rebuild(rebuilt)
        self._exact = True
        return self._run_to(number)

    def glimpse(self, number: int) -> Field:
        """`at(number)` to within rounding, for at most the cost of one warm-up."""
        if self._frame is None or not 0 <= number - self._frame <= self._warm_up:
            self._rebuild(number + self._warm_up // 3)  # the oldest third of a warm-up only settles the rounding
        self._exact = False
        return self._run_to(number)
