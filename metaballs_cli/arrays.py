"""Rectangles of pixels, and the array operations that several stages share."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Steps = NDArray[Any]  # a buffer's heights, in the whole steps of its precision
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]  # channels, planes or scanlines
Indices = NDArray[np.uint8]  # into a palette
Colors = NDArray[np.uint32]  # packed: the bytes are red, green, blue and straight alpha
Size = tuple[int, int]  # width, height
Number = TypeVar("Number", bound=np.generic)

STRIP_PIXELS = 1 << 16  # temporaries of this size stay in the processor's cache


class Box(NamedTuple):
    """Pixels from (left, top) up to, but not including, (right, bottom). An empty box is false."""

    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @staticmethod
    def around(values: Array, least: float = 1) -> "Box":
        """The smallest box that holds every value of `least` or more."""
        if values.dtype == bool:
            values = values.view(np.uint8)
        if not values.size or not len(rows := (values.max(axis=1) >= least).nonzero()[0]):
            return Box()
        top, bottom = int(rows[0]), int(rows[-1]) + 1
        columns = (values[top:bottom].max(axis=0) >= least).nonzero()[0]
        return Box(int(columns[0]), top, int(columns[-1]) + 1, bottom)

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def __bool__(self) -> bool:
        return self.right > self.left and self.bottom > self.top

    def __or__(self, other: "Box") -> "Box":
        (a, b, c, d), (e, f, g, h) = self, other  # unpacked, as these run for every ball of every frame
        if c <= a or d <= b or g <= e or h <= f:
            return self or other
        return _box((a if a < e else e, b if b < f else f, c if c > g else g, d if d > h else h))

    def __and__(self, other: "Box") -> "Box":
        (a, b, c, d), (e, f, g, h) = self, other
        a, b, c, d = a if a > e else e, b if b > f else f, c if c < g else g, d if d < h else h
        return _box((a, b, c, d) if a < c and b < d else (0, 0, 0, 0))

    def moved(self, x: int, y: int) -> "Box":
        left, top, right, bottom = self
        return _box((left + x, top + y, right + x, bottom + y))

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by) if self else self

    def aligned(self, step: int) -> "Box":
        """Grown until every side lies on a multiple of `step`."""
        left, top, right, bottom = self
        return Box(left - left % step, top - top % step, right + -right % step, bottom + -bottom % step)

    def within(self, outer: "Box") -> tuple[slice, slice]:
        """Slices that pick this box out of an array that covers `outer`."""
        (left, top, right, bottom), (x, y, _, _) = self, outer
        return slice(top - y, bottom - y), slice(left - x, right - x)


_box = partial(tuple.__new__, Box)  # half the time of Box(...)


def cropped(values: NDArray[Number], box: Box, wanted: Box, outside: int = 0) -> NDArray[Number]:
    """The part `wanted` of a picture that is `values` inside `box` and `outside` elsewhere. It may be a view."""
    shared = box & wanted
    if wanted and shared == wanted:
        return values[(..., *wanted.within(box))]
    part = np.full((*values.shape[:-2], *wanted.shape), outside, values.dtype)
    if shared:
        part[(..., *shared.within(wanted))] = values[(..., *shared.within(box))]
    return part


def strips(shape: tuple[int, ...]) -> Iterator[slice]:
    """Runs of rows that are small enough to work on in the cache."""
    rows = max(1, STRIP_PIXELS // max(shape[-1], 1))
    return (slice(top, min(top + rows, shape[-2])) for top in range(0, shape[-2], rows))


def look_up(table: Array, indices: Array) -> Array:
    """`table[indices]` for a picture, several times as fast: by runs where it is flat, and otherwise in strips."""
    flat = indices.ravel()
    changes = flat[1:] != flat[:-1]
    if flat.size > STRIP_PIXELS and np.count_nonzero(changes) < flat.size // 16:
        bounds = np.concatenate([[0], changes.nonzero()[0] + 1, [flat.size]])
        return np.repeat(table.take(flat.take(bounds[:-1])), np.diff(bounds)).reshape(indices.shape)
    found = np.empty(indices.shape, table.dtype)
    for rows in strips(indices.shape):  # numpy widens every index to 8 bytes
        table.take(indices[rows], out=found[rows], mode="wrap")
    return found


def resized(values: Array, size: Size, box: tuple[float, float, float, float] | None = None) -> Array:
    """Floats, or the `box` of them, resampled smoothly."""
    from PIL import Image

    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, Image.Resampling.BICUBIC, box))


def smoothstep(start: float, end: float, value: Any) -> Any:
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def keep_freed_memory(size: int) -> None:
    """Freeing a block of `size` bytes makes glibc reuse smaller ones, where it would map fresh pages for each frame."""
    np.empty(min(max(size, 4 << 20), 31 << 20), np.uint8)
