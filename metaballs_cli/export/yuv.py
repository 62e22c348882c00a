"""Frames as limited-range 4:2:0 planes. From a palette this is several times faster than ffmpeg's scaler."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Bytes, Colors, Indices, Number, look_up, strips
from metaballs_cli.look.frames import PACKED, Frame, PaletteFrame

Sums = NDArray[np.integer[Any]]  # of 32 bits

# Limited range.
LUMA_STEPS = 219
CHROMA_STEPS = 224
BLACK_LUMA = 16
GREY_CHROMA = 128

FIXED_ONE = 1 << 16  # weights are in 16.16 fixed point
RED_AND_BLUE = np.uint32(0x00FF00FF)
GREEN = 0xFF00
ROUND_BOTH_HALVES = 0x0002_0002  # before two sums of four, side by side, are divided


class Weights(NamedTuple):
    red: float
    green: float
    blue: float
    offset: float


class Matrix(NamedTuple):
    luma: Weights
    blue_chroma: Weights
    red_chroma: Weights


def _matrix(grey: Weights) -> Matrix:
    """From each primary's share of the luma."""
    luma = np.array([grey.red, grey.green, grey.blue])
    blue_chroma = ((0, 0, 1) - luma) / (2 - 2 * grey.blue)
    red_chroma = ((1, 0, 0) - luma) / (2 - 2 * grey.red)
    return Matrix(
        luma=Weights._make([*(luma * LUMA_STEPS / 255), BLACK_LUMA]),
        blue_chroma=Weights._make([*(blue_chroma * CHROMA_STEPS / 255), GREY_CHROMA]),
        red_chroma=Weights._make([*(red_chroma * CHROMA_STEPS / 255), GREY_CHROMA]),
    )


GREY = Weights(red=0.2126, green=0.7152, blue=0.0722, offset=0)
BT709 = _matrix(GREY)
BT601 = _matrix(Weights(red=0.299, green=0.587, blue=0.114, offset=0))


def _weighed(channels: tuple[Sums, Sums, Sums], weights: Weights, samples: int = 1) -> Bytes:
    """One plane from red, green and blue that are each the sum of `samples` pixels."""
    total = np.full(channels[0].shape, round((weights.offset + 0.5) * FIXED_ONE), np.int32)
    for channel, weight in zip(channels, (weights.red, weights.green, weights.blue), strict=True):
        total += channel.view(np.int32) * round(weight * FIXED_ONE / samples)
    return (total >> 16).astype(np.uint8)


def plane_of(colors: Colors, weights: Weights) -> Bytes:
    colors = np.atleast_2d(colors)
    plane = np.empty(colors.shape, np.uint8)
    for rows in strips(colors.shape):
        strip = colors[rows]
        plane[rows] = _weighed((strip & 255, strip >> 8 & 255, strip >> 16 & 255), weights)
    return plane


def _block_sums(upper: Colors, lower: Colors) -> tuple[Sums, Sums, Sums]:
    """Red, green and blue, summed over each 2x2 block. Red and blue lie far enough apart to be summed at once."""
    red_and_blue = (upper & RED_AND_BLUE) + (lower & RED_AND_BLUE)
    red_and_blue = red_and_blue[:, 0::2] + red_and_blue[:, 1::2]
    green = (upper & GREEN) + (lower & GREEN)
    green = green[:, 0::2] + green[:, 1::2]
    return red_and_blue & 0xFFFF, green >> 8, red_and_blue >> 16


def _true_color_planes(pixels: Colors, matrix: Matrix, alpha: bool) -> list[Bytes]:
    height, width = pixels.shape
    blue_chroma = np.empty((height // 2, width // 2), np.uint8)
    red_chroma = np.empty_like(blue_chroma)
    for rows in strips(blue_chroma.shape):
        sums = _block_sums(upper=pixels[0::2][rows], lower=pixels[1::2][rows])
        blue_chroma[rows] = _weighed(sums, matrix.blue_chroma, samples=4)
        red_chroma[rows] = _weighed(sums, matrix.red_chroma, samples=4)
    planes = [plane_of(pixels, matrix.luma), blue_chroma, red_chroma]
    if alpha:
        planes.append((pixels >> 24).astype(np.uint8))
    return planes


class PairTables(NamedTuple):
    """Tables for two neighbouring indices read as one number, which halves the lookups."""

    luma: NDArray[np.uint16]  # both pixels', side by side
    chroma: Sums  # blue and red side by side, each the sum of both pixels'
    alpha: NDArray[np.uint16]


@lru_cache(maxsize=4)
def _pair_tables(palette: bytes, matrix: Matrix) -> PairTables:
    colors = np.frombuffer(palette, PACKED)
    count = len(colors)
    padded = np.pad(colors, (0, 256 - count))
    luma, blue_chroma, red_chroma = (plane_of(padded, weights)[0].astype("<u4") for weights in matrix)
    chroma = blue_chroma | red_chroma << 16
    alpha = padded >> 24
    return PairTables(
        luma=(luma[:count, None] << 8 | luma).astype("<u2").ravel(),
        chroma=(chroma[:count, None] + chroma).ravel(),
        alpha=(alpha[:count, None] << 8 | alpha).astype("<u2").ravel(),
    )


def _palette_planes(pixels: Indices, tables: PairTables, alpha: bool) -> list[Bytes]:
    pairs = np.ascontiguousarray(pixels).view("<u2")
    sums = look_up(tables.chroma, pairs)
    means = (sums[0::2] + sums[1::2] + ROUND_BOTH_HALVES) >> 2
    planes = [look_up(tables.luma, pairs).view(np.uint8), means.astype(np.uint8), (means >> 16).astype(np.uint8)]
    if alpha:
        planes.append(look_up(tables.alpha, pairs).view(np.uint8))
    return planes


def _with_even_sides(pixels: NDArray[Number]) -> NDArray[Number]:
    """An odd side's last pixels are repeated, so that its last chroma sample has only its own colours."""
    height, width = pixels.shape
    if height % 2 or width % 2:
        return np.pad(pixels, [(0, height % 2), (0, width % 2)], mode="edge")
    return pixels


def _planes(frame: Frame, box: Box, matrix: Matrix, alpha: bool) -> list[Bytes]:
    if isinstance(frame, PaletteFrame):
        tables = _pair_tables(frame.palette.tobytes(), matrix)
        return _palette_planes(_with_even_sides(frame.over(box)), tables, alpha)
    return _true_color_planes(_with_even_sides(frame.over(box)), matrix, alpha)


def yuv420(frame: Frame, matrix: Matrix, alpha: bool = False) -> Bytes:
    """The planes Y, U, V and perhaps A, one after another. Only the frame's box is converted."""
    width, height = frame.size
    sample_sides = [1, 2, 2, 1] if alpha else [1, 2, 2]
    shapes = [(math.ceil(height / side), math.ceil(width / side)) for side in sample_sides]
    data = np.empty(sum(map(math.prod, shapes)), np.uint8)

    box = frame.box.aligned(2) & frame.whole
    beside_the_box = Box(0, 0, 2, 2).moved(frame.box.right, 0)
    backgrounds = _planes(frame, beside_the_box, matrix, alpha=alpha)
    patches = _planes(frame, box, matrix, alpha=alpha) if box else []
    start = 0
    for index, side in enumerate(sample_sides):
        plane = data[start : start + math.prod(shapes[index])].reshape(shapes[index])
        start += plane.size
        plane.fill(backgrounds[index][0, 0])
        if patches:
            rows = slice(box.top // side, math.ceil(box.bottom / side))
            columns = slice(box.left // side, math.ceil(box.right / side))
            target = plane[rows, columns]
            target[:] = patches[index][: target.shape[0], : target.shape[1]]
    return data
