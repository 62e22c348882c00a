"""Frames as limited-range 4:2:0 planes. Only a frame's box is converted, which ffmpeg's scaler could not do."""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Bytes, Colors, Floats
from metaballs_cli.look.frames import Frame, PaletteFrame
from metaballs_cli.look.imaging import channel_of, looked_up, reduced, transformed

# Limited range.
LUMA_STEPS = 219
CHROMA_STEPS = 224
BLACK_LUMA = 16
GREY_CHROMA = 128

LUMA, BLUE_CHROMA, RED_CHROMA, ALPHA = range(4)
CHROMA_SIDE = 2  # pixels that share one chroma sample, each way


class Shares(NamedTuple):
    """Of each primary in the luma."""

    red: float
    green: float
    blue: float


BT709 = Shares(red=0.2126, green=0.7152, blue=0.0722)
BT601 = Shares(red=0.299, green=0.587, blue=0.114)


def _to_yuv(shares: Shares) -> Floats:
    """A row for each plane: the weights of red, green and blue, and then an offset."""
    luma = np.array(shares)
    blue_chroma = ((0, 0, 1) - luma) / (2 - 2 * shares.blue)
    red_chroma = ((1, 0, 0) - luma) / (2 - 2 * shares.red)
    return np.array(
        [
            [*(luma * LUMA_STEPS / 255), BLACK_LUMA],
            [*(blue_chroma * CHROMA_STEPS / 255), GREY_CHROMA],
            [*(red_chroma * CHROMA_STEPS / 255), GREY_CHROMA],
        ]
    )


def _converted(frame: Frame, box: Box, matrix: Floats) -> Colors:
    """The pixels of a box, each with the channels that the matrix makes."""
    if isinstance(frame, PaletteFrame):
        return looked_up(transformed(frame.palette[None], matrix)[0], frame.over(box))
    return transformed(frame.over(box), matrix)


def _background(frame: Frame, matrix: Floats) -> Colors:
    beside_the_box = Box(0, 0, 1, 1).moved(frame.box.right, 0)
    return _converted(frame, beside_the_box, matrix)


def _with_even_sides(pixels: Colors) -> Colors:
    """An odd side's last pixels are repeated, so that its last chroma sample has only its own colours."""
    height, width = pixels.shape
    if height % 2 or width % 2:
        return np.pad(pixels, [(0, height % 2), (0, width % 2)], mode="edge")
    return pixels


def grey(frame: Frame) -> Bytes:
    """The luma alone, in the full range."""
    matrix = np.zeros((3, 4))
    matrix[LUMA, :3] = BT709
    plane = np.full(frame.whole.shape, channel_of(_background(frame, matrix), LUMA).item(), np.uint8)
    if frame.box:
        plane[frame.box.slices] = channel_of(_converted(frame, frame.box, matrix), LUMA)
    return plane


def yuv420(frame: Frame, shares: Shares, alpha: bool = False) -> Bytes:
    """The planes Y, U, V and perhaps A, one after another."""
    matrix = _to_yuv(shares)
    sides = {LUMA: 1, BLUE_CHROMA: CHROMA_SIDE, RED_CHROMA: CHROMA_SIDE}
    if alpha:
        sides[ALPHA] = 1
    box = frame.box.aligned(CHROMA_SIDE) & frame.whole
    samples = {}
    if box:
        samples[1] = _converted(frame, box, matrix)
        samples[CHROMA_SIDE] = reduced(_with_even_sides(samples[1]), CHROMA_SIDE)

    background = _background(frame, matrix)
    shapes = {channel: frame.whole.in_cells(side).shape for channel, side in sides.items()}
    data = np.empty(sum(map(math.prod, shapes.values())), np.uint8)
    start = 0
    for channel, side in sides.items():
        plane = data[start : start + math.prod(shapes[channel])].reshape(shapes[channel])
        start += plane.size
        plane.fill(channel_of(background, channel).item())
        if box:
            plane[box.in_cells(side).slices] = channel_of(samples[side], channel)
    return data
