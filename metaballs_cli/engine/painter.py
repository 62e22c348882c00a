"""One step of the method on one layer: dim it, add every ball, and carve."""

import math
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from metaballs_cli.arrays import Array, smoothstep
from metaballs_cli.engine.brushes import Body, is_square
from metaballs_cli.engine.buffer import Layer
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.paths import gathered
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.stamps import Batch, Stamp, Stamper, faded

BRUSH_PIXELS = 20_000_000  # of brushes to keep, and more for pictures above 1080p
MOST_BRUSH_BYTES = 300_000_000
TRIM_EVERY = 8
CORE_OF_SPACING = 0.55  # a tint's core follows the distance between balls, not their size
SMALLEST_CORE = 0.02  # of its reach; any smaller, and its rim would weigh too little to keep
SHAPE_TINT = 0.6  # the weight of the shape's colour, where a ball's has 1 at its centre


class Painter:
    """One layer, and the stamps that go into it."""

    def __init__(
        self, layout: Layout, layer: Layer, scale: float, phases: int, tints: Callable[[int], Array] | None = None
    ):
        scene = layout.scene
        self.layer, self._layout, self._tints, self._shorter = layer, layout, tints, min(scene.size) * scale
        budget = min(
            max(BRUSH_PIXELS, 10 * math.prod(scene.size)) * np.dtype(layer.precision.dtype).itemsize, MOST_BRUSH_BYTES
        )
        picture = (scene.size[0] * scale, scene.size[1] * scale)
        self._stamper = Stamper(layer.canvas, picture, layer.precision, phases, scene.tile, budget)
        self._fresh = Layer(layer.canvas, layer.precision) if scene.trail == "hold" and not tints else None
        stage = Stage.of(scene)
        self._spacing = math.sqrt(stage.width * stage.height / max(len(layout.balls), 1)) * self._shorter
        self._fixed = [self._body(key, 0) if spec.is_fixed else None for key, (spec, _) in enumerate(layout.groups)]
        self._shape: Stamp | None = None
        if layout.shape:
            box, levels = layout.shape.levels(scale)
            settled = 1 if self._fresh else 1 - scene.decay_factor
            steps = self._stamper.steps((levels / 255) ** 3 * SHAPE_TINT if tints else levels * settled)
            self._shape = (box, steps, int(steps.max())) if box else None

    def _body(self, key: int, frame: int) -> tuple[Body, float]:
        body, strength = self._layout.groups[key][0].at(self._layout.scene, frame, self._shorter)
        if not self._tints:
            return body, strength
        # Colour spreads a little further than height, so that every visible pixel has some.
        reach = body.radius * (2 if is_square(body.brush) else 1.6) + 1.5 * body.stretch
        core = max(CORE_OF_SPACING * self._spacing / reach, SMALLEST_CORE)
        return body._replace(brush="cubic", radius=reach, core=core), float(strength > 0 and body.radius > 0)

    def _stamps(self, frame: int) -> tuple[Iterator[Stamp], Iterator[Stamp]]:
        """The stamps that add, and those that carve."""
        layout, stamper = self._layout, self._stamper
        centers = stamper.centers(layout.routes.at(frame))
        tints = self._tints(frame) if self._tints else None
        # Gathering balls give their height to the shape as they arrive.
        in_balls = in_shape = 1.0
        if layout.gathers:
            arrived = float(gathered(layout.scene, frame))
            in_balls, in_shape = float(smoothstep(1, 0.4, arrived)), float(smoothstep(0.35, 0.97, arrived))
        adding: list[Batch] = []
        carving: list[Batch] = []
        for key, (spec, members) in enumerate(layout.groups):
            body, strength = (fixed := self._fixed[key]) or self._body(key, frame)
            gains = None if tints is None else tints[members]
            share = in_balls if spec.melts else 1
            batch = Batch(body, abs(strength), centers[members], key if fixed else None, gains, share)
            (carving if strength < 0 else adding).append(batch)
        added = stamper.balls(adding)
        if self._shape and in_shape:
            box, steps, peak = self._shape
            steps = faded(steps, in_shape)
            added = chain(added, stamper.fixed(box, steps if tints is None else steps * tints[-1, :, None, None], peak))
        return added, stamper.balls(carving)

    def step(self, frame: int) -> None:
        layout, layer = self._layout, self.layer
        layer.dim(layout.scene.decay_factor)
        target, (adding, carving) = self._fresh or layer, self._stamps(frame)
        for stamp in adding:
            target.add(*stamp)
        target.clip()
        if self._fresh:
            layer.hold(self._fresh)
            self._fresh.clear()
        for box, steps, _ in carving:
            layer.subtract(box, steps)
        if frame % TRIM_EVERY == 0 and layout.scene.decay_factor:
            layer.trim(layout.scene.decay_factor)
