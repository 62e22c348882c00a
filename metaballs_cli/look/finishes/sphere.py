"""Lighting by a picture of a lit sphere: each pixel looks like the place on the sphere that faces the same way."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Floats, Number, strips
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.surface import Surface
from metaballs_cli.look.frames import Frame

SPHERE_WIDTH = 512  # pixels


@cache
def sphere_normals() -> tuple[Floats, Floats, Floats]:
    """Which way each pixel of a sphere's picture faces: right, down, and at the viewer."""
    x = np.linspace(-1, 1, SPHERE_WIDTH, dtype=np.float32)
    y = x[:, None]
    return x, y, np.sqrt((1 - x * x - y * y).clip(0, 1))


def lit_like(sphere: NDArray[Number], surface: Surface, drawing: Frame, coverage: Coverage) -> NDArray[Number]:
    """The sphere's value for each pixel of the drawing's box. Where nothing is drawn, it may be 0."""
    box = drawing.box
    lit = np.zeros(box.shape, sphere.dtype)
    width = len(sphere)
    for rows in strips(box.shape):
        columns = (drawing.pixels[rows] != drawing.outside).any(axis=0).nonzero()[0]
        if not len(columns):
            continue
        drawn = Box(int(columns[0]), rows.start, int(columns[-1]) + 1, rows.stop)
        x, y = surface.normals(coverage, drawn.moved(box.left, box.top), length=(width - 1) / 2)
        x += width / 2
        y += width / 2
        places = y.astype(np.int32)
        places *= width
        places += x.astype(np.int32)
        lit[drawn.slices] = sphere.take(places, mode="clip")
    return lit
