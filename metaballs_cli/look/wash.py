"""Soft layers of colour, such as a shadow or a glow's halo. They are blended in linear light, on a coarse grid."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Colors, Floats, cropped
from metaballs_cli.look.dithered import FINE_WHITE, dither, in_pixels, strips_of
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import PACKED, TINY_ALPHA, unpack
from metaballs_cli.look.imaging import hypotenuse
from metaballs_cli.look.linear import to_light, to_srgb
from metaballs_cli.scene.color import BLACK, WHITE, Color


class Wash(NamedTuple):
    """Planes of 0 to 1 over a grid's bordered cells. It fades to nothing within the grid's box.

    Whatever shows a transparent picture will blend it in sRGB, and needs another alpha than linear light does to give
    the same look. So a wash has both.
    """

    grid: Grid
    colors: Floats  # red, green and blue in linear light, not multiplied by alpha
    opacity: Floats  # over something opaque: one plane, or one for each channel
    alpha: Floats  # over nothing: one plane

    def moved_to(self, grid: Grid) -> Wash:
        """On a grid whose box is no smaller, and whose cells are no larger."""
        if grid == self.grid:
            return self
        colors, opacity, alpha = (_regridded(planes, self.grid, grid) for planes in self[1:])
        return Wash(grid, colors, opacity, alpha)

    def within(self, strip: Grid) -> Wash:
        """A view of part of it."""
        part = (slice(None), *strip.bordered.within(self.grid.bordered))
        return Wash(strip, self.colors[part], self.opacity[part], self.alpha[part])


def _regridded(planes: Floats, source: Grid, target: Grid) -> Floats:
    if source.cell == target.cell:
        return cropped(planes, source.bordered, target.bordered)
    finer = Grid(source.box, target.cell).bordered
    for axis, wanted, held in zip((1, 2), finer.slices, source.bordered.slices, strict=True):
        middles = (np.arange(wanted.start, wanted.stop) - 0.5) * target.cell
        places = (middles / source.cell + 0.5 - held.start).clip(0, planes.shape[axis] - 1)
        before = places.astype(np.intp)
        shares = (places - before).astype(np.float32)
        start = planes.take(before, axis)
        rise = planes.take(before + 1, axis, mode="clip") - start
        planes = start + rise * (shares[:, None] if axis == 1 else shares)
    return cropped(planes, finer, target.bordered)


def _on_one_grid(washes: Sequence[Wash]) -> tuple[Grid, list[Wash]]:
    grid = Grid(Box.union(wash.grid.box for wash in washes), min(wash.grid.cell for wash in washes))
    return grid, [wash.moved_to(grid) for wash in washes]


def _blended(washes: Sequence[Wash], ground: Color) -> Floats:
    """Planes of sRGB and alpha, up to FINE_WHITE. The washes share a grid."""
    solidity = ground.alpha / 255
    light = to_light(np.array(ground[:3], np.float32)[:, None, None] / 255)
    planes = np.empty((4, *washes[0].grid.bordered.shape), np.float32)
    alpha = planes[3:]
    alpha[:] = solidity
    for wash in washes:
        share = wash.opacity
        if solidity < 1:
            cover = wash.alpha + (wash.opacity - wash.alpha) * solidity
            share = cover / (cover + (1 - cover) * alpha + TINY_ALPHA)
            alpha += (1 - alpha) * wash.alpha
        change = wash.colors - light
        change *= share
        change += light
        light = change
    np.multiply(to_srgb(light), FINE_WHITE, out=planes[:3])
    alpha *= FINE_WHITE
    return planes


def on_color(washes: Sequence[Wash], ground: Color) -> tuple[Box, Colors]:
    """The box that the washes cover, and a new array of its pixels. The lowest wash is the first."""
    grid, washes = _on_one_grid(washes)
    pixels = np.empty(grid.box.shape, PACKED)
    for strip in strips_of(grid):
        planes = _blended([wash.within(strip) for wash in washes], ground)
        dither(in_pixels(strip, planes.astype(np.uint16)), strip.box, out=pixels[strip.box.within(grid.box)])
    return grid.box, pixels


def lay_on_picture(washes: Sequence[Wash], picture: Colors) -> None:
    """Lays the washes over a whole opaque picture, in place.

    What they make of black and of white is worked out on the grid. Between those, a level's square stands in for its
    light, which is right to a few levels and several times as fast.
    """
    grid, washes = _on_one_grid(washes)
    for strip in strips_of(grid):
        parts = [wash.within(strip) for wash in washes]
        on_black = _blended(parts, BLACK)
        on_white = _blended(parts, WHITE)
        on_black[3] = 0  # all of the picture's alpha passes
        passed = np.sqrt(np.maximum(np.square(on_white) - np.square(on_black), 0)) / 255
        pixels = picture[strip.box.slices]
        levels: Floats = unpack(pixels).astype(np.float32)
        levels *= in_pixels(strip, passed)
        if on_black.any():  # a shadow adds no light
            levels = hypotenuse(levels, in_pixels(strip, on_black))
        dither(levels.astype(np.uint16), strip.box, out=pixels)
