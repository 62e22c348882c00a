"""Lighting by a picture of a lit sphere: each pixel looks like the place on the sphere that faces the same way.

Every sphere is lit from USUAL_LIGHT. For another light, the surface's normals are turned.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Integers
from metaballs_cli.catalog.finishes import USUAL_LIGHT
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.surface import Normals, Surface
from metaballs_cli.look.frames import Frame
from metaballs_cli.scene.model import Scene

SPHERE_WIDTH = 512  # pixels
PATCH_ROWS = 48  # few, so that a patch fits a round blob closely and stays in the cache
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
        columns = (rows != drawing.outside).any(axis=0).nonzero()[0]
        if not len(columns):
            continue
        gaps = (np.diff(columns) > LEAST_GAP).nonzero()[0]
        firsts = [columns[0], *columns[gaps + 1]]
        lasts = [*columns[gaps], columns[-1]]
        for first, last in zip(firsts, lasts, strict=True):
            yield Box(int(first), top, int(last) + 1, top + len(rows)).moved(drawing.box.left, drawing.box.top)


def patches(surface: Surface, drawing: Frame, coverage: Coverage) -> Iterator[Patch]:
    """Where on the sphere the drawing's pixels lie."""
    turn = light_turn(surface.scene, coverage.field.number)
    dome = surface.dome(coverage)
    for box in _drawn_boxes(drawing):
        x, y = turned(dome.normals(box, length=(SPHERE_WIDTH - 1) / 2), -turn)
        x += SPHERE_WIDTH / 2
        y += SPHERE_WIDTH / 2
        places = y.astype(np.int32)
        places *= SPHERE_WIDTH
        places += x.astype(np.int32)
        yield Patch(box, places)
