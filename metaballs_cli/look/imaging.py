"""OpenCV's passes over whole pictures, on our arrays. Only video and the looks that need them import it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Bytes, Colors, Floats, Mask
from metaballs_cli.look.frames import OPAQUE, PACKED, Frame, PaletteFrame, as_colors, unpack

type Array = NDArray[Any]

TABLE_ENTRIES = 256


@contextmanager
def _calls_opencv() -> Iterator[None]:
    """Running out of memory is then the same error as anywhere else."""
    try:
        yield
    except cv2.error as error:
        if "Insufficient memory" in str(error):
            raise MemoryError from error
        raise


@_calls_opencv()
def looked_up(table: Array, indices: Bytes) -> Array:
    """`table[indices]`, for a table of up to 256 numbers of four bytes each."""
    whole_table = np.zeros(TABLE_ENTRIES, np.int32)
    whole_table[: len(table)] = table.view(np.int32)
    return cv2.LUT(indices, whole_table).view(table.dtype)


def colors_in(frame: Frame, box: Box) -> Colors:
    """`frame.colors(box)`, in half the time for a palette frame."""
    if isinstance(frame, PaletteFrame):
        return looked_up(frame.palette, frame.over(box))
    return frame.over(box)


@_calls_opencv()
def planes_of(*pictures: Colors) -> Bytes:
    """A new array of four planes for each picture: red, green, blue and alpha."""
    shape = pictures[0].shape
    planes = np.empty((len(pictures), 4, *shape), np.uint8)
    for picture, own_planes in zip(pictures, planes, strict=True):
        cv2.split(unpack(picture), list(own_planes))
    return planes.reshape(-1, *shape)


@_calls_opencv()
def channel_of(colors: Colors, channel: int) -> Bytes:
    return np.asarray(cv2.extractChannel(unpack(colors), channel))


@_calls_opencv()
def interleaved(planes: Sequence[Array]) -> Array:
    """Planes as the last axis of one array."""
    return np.asarray(cv2.merge(list(planes)))


def colors_from(planes: Sequence[Bytes]) -> Colors:
    return as_colors(interleaved(planes))


@_calls_opencv()
def copy_where(mask: Mask, source: Colors, target: Colors) -> None:
    cv2.copyTo(unpack(source), mask.view(np.uint8), unpack(target))


@_calls_opencv()
def premultiplied(colors: Colors) -> Colors:
    return as_colors(np.asarray(cv2.cvtColor(unpack(colors), cv2.COLOR_RGBA2mRGBA)))


@_calls_opencv()
def straight(colors: Colors) -> Colors:
    """The reverse of `premultiplied`."""
    return as_colors(np.asarray(cv2.cvtColor(unpack(colors), cv2.COLOR_mRGBA2RGBA)))


@_calls_opencv()
def transformed(colors: Colors, matrix: Floats) -> Colors:
    """Each row of the matrix makes a channel, from a weight for red, green and blue and an offset. Alpha stays."""
    three_channels = cv2.transform(cv2.cvtColor(unpack(colors), cv2.COLOR_RGBA2RGB), matrix)  # four are far slower
    opaque = as_colors(np.asarray(cv2.cvtColor(three_channels, cv2.COLOR_RGB2RGBA)))
    opaque &= colors | ~OPAQUE
    return opaque


@_calls_opencv()
def brightened(colors: Colors, *, gains: Colors, losses: Colors, out: Colors) -> None:
    """Each channel stops at 0 and at 255."""
    cv2.subtract(unpack(colors), unpack(losses), unpack(out))
    cv2.add(unpack(out), unpack(gains), unpack(out))


@_calls_opencv()
def power(values: Floats, exponent: float) -> Floats:
    """Of values above 0. By logarithms it takes a quarter of the time."""
    logarithms: Array = cv2.log(values.reshape(len(values), -1))
    logarithms *= exponent
    cv2.exp(logarithms, logarithms)
    return logarithms.reshape(values.shape)


@_calls_opencv()
def hypotenuse(first: Floats, second: Floats) -> Floats:
    """Far quicker than numpy's, which guards against overflow."""
    return np.asarray(cv2.magnitude(first, second))


@_calls_opencv()
def filtered(plane: Floats, weights: Floats, *, out: Floats) -> None:
    """The weighted sum of each pixel's neighbours, across and then down. The plane's sides are taken to go on."""
    cv2.sepFilter2D(plane, cv2.CV_32F, weights, weights, out, borderType=cv2.BORDER_REPLICATE)


@_calls_opencv()
def enlarged(values: Array, factor: int) -> Array:
    """Blended linearly between the middles of the cells. A last axis of channels is allowed."""
    if factor == 1:
        return values
    return np.asarray(cv2.resize(values, None, fx=factor, fy=factor, interpolation=cv2.INTER_LINEAR))


@_calls_opencv()
def reduced(colors: Colors, factor: int) -> Colors:
    """The mean of each square of pixels. The picture holds a whole number of them."""
    channels: Any = unpack(colors)
    while factor > 1:
        step = 2 if factor % 2 == 0 else factor  # halving is ten times as fast as any other step
        height, width, _ = channels.shape
        channels = cv2.resize(channels, (width // step, height // step), interpolation=cv2.INTER_AREA)
        factor //= step
    return as_colors(channels)


@_calls_opencv()
def sampled_at(picture: Array, x: Floats, y: Floats, *, wrap: bool = False) -> Array:
    """The picture's nearest pixel to each place. Beyond its sides it is mirrored, unless it wraps."""
    border = cv2.BORDER_WRAP if wrap else cv2.BORDER_REFLECT
    source = picture.view(np.float32) if picture.dtype == PACKED else picture  # one number moves faster than four
    return cv2.remap(source, x, y, cv2.INTER_NEAREST, borderMode=border).view(picture.dtype)
