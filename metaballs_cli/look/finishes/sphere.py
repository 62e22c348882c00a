"""Lighting by a picture of a lit sphere: each pixel looks like the place on the sphere that faces the same way.

Every sphere is lit from USUAL_LIGHT. For another light, the surface's normals are turned.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Floats
from metaballs_cli.catalog.finishes import USUAL_LIGHT
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.surface import Dome, Normals, Surface
from metaballs_cli.look.frames import Frame
from metaballs_cli.look.imaging import enlarged, sampled_at
from metaballs_cli.scene.model import Scene

SPHERE_WIDTH = 512  # pixels
SPHERE_RADIUS = (SPHERE_WIDTH - 1) / 2  # from the middle of the picture to the middle of its last pixel
MIRROR_FINENESS = 2  # a mirror's sphere is enlarged this much, or its pixels would show as teeth along the horizon
PATCH_ROWS = 192  # fewer would fit a round blob more closely, but threads would pass the GIL more often
LEAST_GAP = 96  # empty columns that are worth starting another patch for


@cache
def sphere_normals() -> tuple[Floats, Floats, Floats]:
    """Which way each pixel of a sphere's picture faces: right, down, and at the viewer."""
    x = np.linspace(-1, 1, SPHERE_WIDTH, dtype=np.float32)
    y = x[:, None]
    return x, y, np.sqrt((1 - x * x - y * y).clip(0, 1))


def facing(tilt: float, around: float = 0) -> Floats:
    """Over the sphere, the cosine of the angle to a direction.

    That is `tilt` degrees away from the viewer, on the side that is `around` degrees clockwise from the light.
    """
    x, y, forward = sphere_normals()
    side = math.radians(USUAL_LIGHT + around)
    sideways = math.sin(math.radians(tilt))
    ahead = math.cos(math.radians(tilt))
    cosine: Floats = sideways * math.sin(side) * x - sideways * math.cos(side) * y + ahead * forward
    return cosine


def light_turn(scene: Scene, number: int) -> float:
    """How far clockwise the light is from USUAL_LIGHT at one frame, in radians."""
    return math.radians((scene.light.at(scene.moment(number)) - USUAL_LIGHT) % 360)


def turned(normals: Normals, turn: float) -> Normals:
    """Clockwise, in radians."""
    if not turn:
        return normals
    x, y = normals
    return Normals(x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn))


class Patch:
    """A box of the picture, and which way the surface faces there.

    Across a ball that changes evenly, right up to its rim, so it is worked out on a coarse grid and blended.
    """

    def __init__(self, dome: Dome, box: Box, turn: float) -> None:
        self.box = box
        self.cell = dome.heights.cell
        self.cells = box if self.cell == 1 else box.in_cells(self.cell).grown(1)
        self.normals = dome.normals(self.cells, length=SPHERE_RADIUS)
        self._on_sphere = turned(self.normals, -turn)

    def enlarged(self, values: Floats) -> Floats:
        """From its cells to its pixels."""
        return enlarged(values, self.cell)[self.box.within(self.cells.scaled(self.cell))]

    def seen_on[Number: np.generic](self, *spheres: NDArray[Number]) -> list[NDArray[Number]]:
        """What each picture of a sphere has for each pixel. They are all one size, which may be enlarged."""
        width = len(spheres[0])
        columns, rows = (self.enlarged(part * (width / SPHERE_WIDTH) + (width - 1) / 2) for part in self._on_sphere)
        return [sampled_at(sphere, columns, rows) for sphere in spheres]


def _drawn_boxes(drawing: Frame) -> Iterator[Box]:
    """Small boxes that between them hold all that is drawn."""
    for top in range(0, len(drawing.pixels), PATCH_ROWS):
        rows = drawing.pixels[top : top + PATCH_ROWS]
        is_drawn = (rows != drawing.outside).view(np.uint8)  # whose `max` is faster than `any`
        columns = is_drawn.max(axis=0).nonzero()[0]
        if not len(columns):
            continue
        gaps = (columns[1:] - columns[:-1] > LEAST_GAP).nonzero()[0]
        firsts = [columns[0], *columns[gaps + 1]]
        lasts = [*columns[gaps], columns[-1]]
        for first, last in zip(firsts, lasts, strict=True):
            yield Box(int(first), top, int(last) + 1, top + len(rows)).moved(drawing.box.left, drawing.box.top)


def patches(surface: Surface, drawing: Frame, coverage: Coverage) -> Iterator[Patch]:
    """Where on the sphere the drawing's pixels lie."""
    turn = light_turn(surface.scene, coverage.field.number)
    dome = surface.dome(coverage)
    for box in _drawn_boxes(drawing):
        yield Patch(dome, box, turn)
