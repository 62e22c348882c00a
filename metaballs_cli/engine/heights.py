"""The heights that a finish lights. They pass the edge's level where the buffer does, but have no top and no crease."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Steps
from metaballs_cli.engine.brushes import Body, HeightMap, height_map
from metaballs_cli.engine.buffer import UNCLIPPED, Buffer
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import BallSpec, Layout
from metaballs_cli.engine.painter import Painter
lazy from metaballs_cli.engine.poses.inflated import InflatedStamps
lazy from metaballs_cli.engine.poses.shape import small_grid

if TYPE_CHECKING:
    from metaballs_cli.engine.poses.placing import Poses
    from metaballs_cli.engine.poses.stamps import PoseStamps

SOFTENING = 0.11  # the spread of the blur along a brush's profile, in radii
REACH = 1.27  # radii, where the blurred profile has all but died away
SAMPLES = 1024  # to a radius
# For each size of cell, in pixels a side, the smallest radius whose rim does not look soft on it.
LEAST_RADII = {4: 160, 2: 32}
BORDER = 2  # cells around a box: one to blend with, and one more to take its slope from


class Heights(NamedTuple):
    """One frame's, in steps of UNCLIPPED. The picture's first cell starts at its corner."""

    cells: Box
    steps: Steps
    cell: int  # pixels a side


def _suits(layout: Layout, cell: int) -> bool:
    """Large, round balls are smooth enough for a coarse grid, and so are poses that are inflated on a coarser one."""
    scene = layout.scene
    if layout.poses:
        tiles_between_cells = scene.tile and any(side % cell for side in scene.size)
        if tiles_between_cells or min(small_grid(scene)) * cell > min(scene.size):
            return False
    for spec, _ in layout.groups:
        body, _ = spec.at(scene, 0, min(scene.size))
        narrowest = spec.radius.lowest / spec.stretch.highest * min(scene.size)
        if body.map.is_square or narrowest < LEAST_RADII[cell]:
            return False
    return True


@lru_cache(maxsize=64)
def _softened(round_map: HeightMap) -> HeightMap:
    """Where a brush's curve stops short at its rim, light would draw that rim across every ball that it overlaps."""
    last = round(REACH * SAMPLES)
    along = np.arange(-last, last + 1, dtype=np.float32) / SAMPLES
    profile = round_map.formula(along, np.zeros_like(along))
    bell = np.exp(-0.5 * np.square(along / SOFTENING), dtype=np.float64)
    blurred = np.convolve(profile, bell / bell.sum(), mode="same")[last:]
    return height_map(tuple((blurred - blurred[-1]).clip(min=0).tolist()))._replace(is_smooth=True)


class HeightPainter(Painter):
    def __init__(self, layout: Layout, pixels: Grid) -> None:
        cell = next((cell for cell in LEAST_RADII if _suits(layout, cell)), 1)
        width, height = pixels.picture
        self._cell = cell
        grid = Grid(
            canvas=self._cells_for(pixels.canvas),
            picture=(width / cell, height / cell),
            scale=1 / cell,
            phases=pixels.phases * cell,  # so that a centre lands where it does among the pixels
            tile=pixels.tile,
        )
        super().__init__(layout, grid, UNCLIPPED)

    def _cells_for(self, box: Box) -> Box:
        return box if self._cell == 1 else box.in_cells(self._cell).grown(BORDER)

    def heights(self, buffer: Buffer, box: Box) -> Heights:
        """A copy of what it takes to light a box of pixels."""
        cells = self._cells_for(box)
        return Heights(cells, buffer.view(cells).copy(), self._cell)

    def _body(self, spec: BallSpec, frame: int) -> tuple[Body, float]:
        body, strength = super()._body(spec, frame)
        if body.map.is_square:
            return body, strength
        body = body._replace(map=_softened(body.map))
        if not body.capsule:
            return body._replace(radius=body.radius * REACH), strength
        length = body.stretch - 1 + REACH  # in half widths; its straight part stays as it is
        return body._replace(radius=body.radius * length / body.stretch, stretch=length / REACH), strength

    def _pose_stamps(self, poses: Poses) -> PoseStamps:
        return InflatedStamps(self._layout, poses, grid=self.grid, precision=self.precision, settling=self._settling)
