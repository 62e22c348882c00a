"""Lighting by a picture of a lit sphere: each pixel looks like the place on the sphere that faces the same way.

Every sphere is lit from USUAL_LIGHT. For another light, the surface's normals are turned.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Floats, Integers
from metaballs_cli.catalog.finishes import USUAL_LIGHT
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.finishes.surface import Dome, Normals, Surface
from metaballs_cli.look.frames import Frame
from metaballs_cli.scene.model import Scene

SPHERE_BITS = 9
SPHERE_WIDTH = 1 << SPHERE_BITS  # pixels
PATCH_ROWS = 64  # few, so that a patch fits a round blob closely and stays in the cache
HALF_BITS = 16  # a place's column and row are blended together, as the halves of one number
SPARE_BITS = HALF_BITS - SPHERE_BITS
DOUBLING_GAIN = 16  # `_doubled` both ways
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


class Patch(NamedTuple):
    box: Box  # in the picture
    places: Integers  # each pixel's, in the flattened picture of a sphere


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


def _on_sphere(dome: Dome, cells: Box, turn: float, width: int) -> tuple[Integers, Integers]:
    """The column and the row that each cell has in a picture of a sphere that is `width` wide."""
    x, y = turned(dome.normals(cells, length=width / SPHERE_WIDTH * (SPHERE_WIDTH - 1) / 2), -turn)
    x += width / 2
    y += width / 2
    return x.astype(np.int32), y.astype(np.int32)


def _doubled(values: NDArray[np.uint32], axis: int) -> NDArray[np.uint32]:
    """Each row or column but the first and the last becomes two: three parts itself, and one part a neighbour."""
    shape = list(values.shape)
    shape[axis] = 2 * (shape[axis] - 2)
    doubled = np.empty(shape, np.uint32)
    lines = values.swapaxes(0, axis)
    new_lines = doubled.swapaxes(0, axis)
    own = lines[1:-1] * 3
    np.add(own, lines[:-2], out=new_lines[::2])
    np.add(own, lines[2:], out=new_lines[1::2])
    return doubled


def _places(dome: Dome, box: Box, turn: float) -> Integers:
    columns, places = _on_sphere(dome, box, turn, SPHERE_WIDTH)
    places *= SPHERE_WIDTH
    places += columns
    return places


def _blended_places(dome: Dome, box: Box, turn: float) -> Integers:
    """From cells of two pixels. Across a ball the places change evenly, right up to its rim, so they blend well."""
    grid = Grid(box, dome.heights.cell)
    columns, rows = _on_sphere(dome, grid.cells.grown(1), turn, (1 << HALF_BITS) // DOUBLING_GAIN)
    rows <<= HALF_BITS
    rows |= columns
    pairs = _doubled(_doubled(rows.view(np.uint32), axis=1), axis=0)
    pairs >>= SPARE_BITS
    places = pairs >> HALF_BITS
    places <<= SPHERE_BITS
    pairs &= SPHERE_WIDTH - 1
    places |= pairs
    return places.view(np.int32)[box.within(grid.covered)]


def patches(surface: Surface, drawing: Frame, coverage: Coverage) -> Iterator[Patch]:
    """Where on the sphere the drawing's pixels lie."""
    turn = light_turn(surface.scene, coverage.field.number)
    dome = surface.dome(coverage)
    places_in = _places if dome.heights.cell == 1 else _blended_places
    for box in _drawn_boxes(drawing):
        yield Patch(box, places_in(dome, box, turn))
