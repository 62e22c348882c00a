"""The colours that balls carry. Each ball adds weights to a coarse grid, which say whose a place is."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from metaballs_cli.arrays import Box, Floats
from metaballs_cli.engine.brushes import Body, HeightMap
from metaballs_cli.engine.buffer import WEIGHTS
from metaballs_cli.engine.formulas import cubed
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import BallSpec, Layout
from metaballs_cli.engine.painter import Painter
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.bands import bands_of, pose_color
from metaballs_cli.scene.color import Color, to_oklab
lazy from metaballs_cli.engine.poses.source import SourceColors
lazy from metaballs_cli.engine.poses.tinting import PoseTints

if TYPE_CHECKING:
    from metaballs_cli.engine.poses.placing import Poses
    from metaballs_cli.engine.poses.stamps import PoseStamps

MOST_SEPARATE_COLORS = 8  # each takes a plane of weights; more are averaged as they are added
CELLS_A_RADIUS = 3.5  # of the narrowest ball, at least
LEAST_CELLS = 90  # along the shorter side
PHASES = 8  # a cell is large, so a centre needs many places in it
# Colour spreads further than height, so that every visible pixel has some: this many radii, and some cells more.
ROUND_SPREAD = 1.6
SQUARE_SPREAD = 2
EXTRA_CELLS = 1.5
CORE_OF_SPACING = 0.55  # a tint's core follows the distance between balls, not their size
SMALLEST_CORE = 0.02  # of its reach; any smaller, and its rim would weigh too little to keep


def _averageable(color: Color) -> list[float]:
    """A weight of 1, Oklab, chroma and alpha."""
    lightness, green_red, blue_yellow = to_oklab(color)
    return [1, lightness, green_red, blue_yellow, math.hypot(green_red, blue_yellow), color.alpha]


def _source_of(layout: Layout) -> SourceColors | None:
    if not (layout.poses and layout.scene.source_poses):
        return None
    return SourceColors(layout, layout.poses)


class Tints:
    """The first plane is the total weight. The rest are each colour's weight if `separate`, or else `vectors`."""

    def __init__(self, layout: Layout) -> None:
        self._scene = layout.scene
        self.source = _source_of(layout)
        dealt = self.source.dealt if self.source else bands_of(layout.scene).colors
        brought = self.source.brought() if self.source else {}
        carried = [
            ball.color or brought.get(index) or dealt[index % len(dealt)] for index, ball in enumerate(layout.balls)
        ]
        carried = [color.for_ball(index, len(carried)) for index, color in enumerate(carried)]
        carried.append(self.source.pose_color if self.source else pose_color(layout.scene))
        self._colors = tuple(dict.fromkeys(carried))
        places = {color: index for index, color in enumerate(self._colors)}
        self._owners = np.array([places[color] for color in carried])
        self._fixed_vectors = self._vectors_at(0) if all(color.is_constant for color in self._colors) else None
        self.separate = not self.source and len(self._colors) <= MOST_SEPARATE_COLORS

    def _vectors_at(self, number: int) -> Floats:
        moment = self._scene.moment(number)
        return np.array([_averageable(color.at(moment)) for color in self._colors], np.float32)

    def vectors(self, number: int) -> Floats:
        """For each distinct colour: a weight of 1, Oklab, chroma and alpha."""
        return self._vectors_at(number) if self._fixed_vectors is None else self._fixed_vectors

    def gains(self, number: int) -> Floats:
        """How much each ball adds to each plane. The last row is for the text or shape."""
        if not self.separate:
            return self.vectors(number).take(self._owners, axis=0)
        gains = np.zeros((len(self._owners), 1 + len(self._colors)), np.float32)
        gains[:, 0] = 1
        gains[np.arange(len(gains)), 1 + self._owners] = 1
        return gains


def _tint(x: Floats, y: Floats, core: float) -> Floats:
    """Beyond `core` it falls as a power of the distance, so the nearest ball leads however closely they are packed."""
    squared = x * x + y * y
    fade = (1 - squared).clip(0, 1)
    return cubed(fade * fade / (1 + squared * (1 / core**2)))


def cell_size(layout: Layout) -> int:
    """Pixels to a cell of the coarse grid."""
    shorter = min(layout.scene.size)
    narrowest = min((spec.radius.highest / spec.stretch.highest for spec, _ in layout.groups), default=1)
    return max(1, min(int(narrowest * shorter / CELLS_A_RADIUS), shorter // LEAST_CELLS))


class TintPainter(Painter):
    """Paints the planes of `Tints`, on a coarse grid that starts one cell outside the picture."""

    def __init__(self, layout: Layout, tints: Tints, cell: int) -> None:
        scene = layout.scene
        width, height = scene.size
        scale = 1 / cell
        canvas = Box(0, 0, math.ceil(width / cell), math.ceil(height / cell)).grown(1)
        grid = Grid(canvas, (width * scale, height * scale), scale, PHASES, scene.tile)
        stage = Stage.of(scene)
        self._tints = tints
        self._spacing = math.sqrt(stage.width * stage.height / max(len(layout.balls), 1)) * (min(scene.size) * scale)
        super().__init__(layout, grid, WEIGHTS, planes=tints.gains(0).shape[1:])

    @property
    def _holds(self) -> bool:
        return False

    def _body(self, spec: BallSpec, frame: int) -> tuple[Body, float]:
        body, strength = super()._body(spec, frame)
        spread = SQUARE_SPREAD if body.map.is_square else ROUND_SPREAD
        reach = body.radius * spread + EXTRA_CELLS * body.stretch
        core = max(CORE_OF_SPACING * self._spacing / reach, SMALLEST_CORE)
        shows = strength > 0 and body.radius > 0
        return body._replace(map=HeightMap(partial(_tint, core=core)), radius=reach), 1.0 if shows else 0.0

    def _pose_stamps(self, poses: Poses) -> PoseStamps:
        return PoseTints(self._layout, poses, grid=self.grid, gains=self._tints.gains, source=self._tints.source)

    def _gains(self, frame: int) -> Floats:
        return self._tints.gains(frame)
