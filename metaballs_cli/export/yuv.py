"""Frames as limited-range 4:2:0 planes. From a palette this is several times faster than ffmpeg's scaler."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array, look_up, strips
from metaballs_cli.look.frames import PACKED, Frame

Weights = tuple[float, ...]  # of red, green and blue, and then an offset


class Matrix(NamedTuple):
    y: Weights
    u: Weights
    v: Weights


def _matrix(red: float, green: float, blue: float) -> Matrix:
    """From each primary's share of the luma. Limited range has 219 steps of luma and 224 of chroma."""
    luma = np.array([red, green, blue])
    return Matrix(
        y=(*(luma * 219 / 255), 16),
        u=(*(((0, 0, 1) - luma) / (2 - 2 * blue) * 224 / 255), 128),
        v=(*(((1, 0, 0) - luma) / (2 - 2 * red) * 224 / 255), 128),
    )


SRGB_LUMA = (0.2126, 0.7152, 0.0722)
BT709 = _matrix(*SRGB_LUMA)
BT601 = _matrix(0.299, 0.587, 0.114)
GREY = (*SRGB_LUMA, 0)
EVEN_BYTES = np.uint32(0x00FF00FF)


def _weighed(red: Array, green: Array, blue: Array, plane: Weights, samples: int = 1) -> Array:
    """One plane from channels that are sums of `samples` pixels, in 16.16 fixed point."""
    total = np.full(red.shape, round((plane[3] + 0.5) * 65536), np.int32)
    for channel, weight in zip((red, green, blue), plane, strict=False):
        total += channel.view(np.int32) * round(weight * 65536 / samples)
    return (total >> 16).astype(np.uint8)


def plane_of(packed: Array, plane: Weights) -> Array:
    packed = np.atleast_2d(packed)
    found = np.empty(packed.shape, np.uint8)
    for rows in strips(packed.shape):
        found[rows] = _weighed(packed[rows] & 255, packed[rows] >> 8 & 255, packed[rows] >> 16 & 255, plane)
    return found


def _true_color_planes(pixels: Array, matrix: Matrix, alpha: bool) -> list[Array]:
    chroma = np.empty((2, len(pixels) // 2, pixels.shape[1] // 2), np.uint8)
    for rows in strips(chroma.shape):
        upper, lower = pixels[0::2][rows], pixels[1::2][rows]
        red_blue, green = (upper & EVEN_BYTES) + (lower & EVEN_BYTES), (upper & 0xFF00) + (lower & 0xFF00)
        red_blue, green = red_blue[:, 0::2] + red_blue[:, 1::2], (green[:, 0::2] + green[:, 1::2]) >> 8
        red, blue = red_blue & 0xFFFF, red_blue >> 16
        chroma[:, rows] = [_weighed(red, green, blue, plane, samples=4) for plane in (matrix.u, matrix.v)]
    return [plane_of(pixels, matrix.y), *chroma, *([(pixels >> 24).astype(np.uint8)] if alpha else [])]


@lru_cache(maxsize=4)
def _pair_tables(palette: bytes, matrix: Matrix) -> tuple[Array, ...]:
    """Luma, summed chroma and alpha for two neighbouring indices read as one number, which halves the lookups."""
    colors = np.frombuffer(palette, PACKED)
    padded = np.pad(colors, (0, 256 - len(colors)))
    y, u, v = (plane_of(padded, plane)[0].astype("<u4") for plane in matrix)
    chroma = u | v << 16
    luma, alpha = ((plane[: len(colors), None] << 8 | plane).astype("<u2").ravel() for plane in (y, padded >> 24))
    return luma, (chroma[: len(colors), None] + chroma).ravel(), alpha


def _palette_planes(pixels: Array, palette: Array, matrix: Matrix, alpha: bool) -> list[Array]:
    luma, chroma, alphas = _pair_tables(palette.tobytes(), matrix)
    pairs = np.ascontiguousarray(pixels).view("<u2")
    sums = look_up(chroma, pairs)
    means = (sums[0::2] + sums[1::2] + 0x00020002) >> 2
    planes = [look_up(luma, pairs).view(np.uint8), means.astype(np.uint8), (means >> 16).astype(np.uint8)]
    return planes + ([look_up(alphas, pairs).view(np.uint8)] if alpha else [])


def yuv420(frame: Frame, matrix: Matrix, alpha: bool = False) -> Array:
    """The planes Y, U, V and perhaps A, one after another."""
    box, (width, height) = frame.box.aligned(2), frame.size
    pixels: Array = frame.over(box)
    if box.right > width or box.bottom > height:  # an odd side's last chroma sample has only its own pixels
        shape = (box & frame.whole).shape
        pixels = np.pad(pixels[: shape[0], : shape[1]], [(0, side % 2) for side in shape], mode="edge")

    def planes(pixels: Array) -> list[Array]:
        if frame.palette is None:
            return _true_color_planes(pixels, matrix, alpha)
        return _palette_planes(pixels, frame.palette, matrix, alpha)

    halves = -(-height // 2), -(-width // 2)
    shapes = [(height, width), halves, halves, (height, width)][: 3 + alpha]
    data, start = np.empty(sum(rows * columns for rows, columns in shapes), np.uint8), 0
    grounds = planes(np.full((2, 2), frame.outside, pixels.dtype))
    for index, (shape, ground, patch) in enumerate(
        zip(shapes, grounds, planes(pixels) if box else grounds, strict=True)
    ):
        plane, step = data[start : start + shape[0] * shape[1]].reshape(shape), 2 if index in (1, 2) else 1
        plane.fill(ground[0, 0])
        target = plane[box.top // step : box.bottom // step, box.left // step : box.right // step]
        target[:] = patch[: target.shape[0], : target.shape[1]]
        start += plane.size
    return data
