"""Rectangles of pixels, and the array operations that several stages share."""

import math
import mmap
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from PIL import Image

type Steps = NDArray[Any]  # a buffer's heights, in the whole steps of its precision
type Floats = NDArray[np.floating[Any]]
type Integers = NDArray[np.signedinteger[Any]]
type Mask = NDArray[np.bool_]
type Bytes = NDArray[np.uint8]  # channels, planes or scanlines
type Indices = NDArray[np.uint8]  # into a palette
type Colors = NDArray[np.uint32]  # packed: the bytes are red, green, blue and straight alpha
type Size = tuple[int, int]  # width, height

STRIP_PIXELS = 1 << 16  # temporaries of this size stay in the processor's cache
FRACTION_BITS = 8  # of 16-bit fixed point
ONE = 1 << FRACTION_BITS
WORD_BITS = 3  # a 64-bit word holds 2 ** 3 truth values
MOST_USED_WORDS = 0.2  # with more, ruling out the rest does not pay
WORTHWHILE_RUN = 16  # pixels of one value, on average, for which repeating beats looking up


class Box(NamedTuple):
    """Pixels from (left, top) up to, but not including, (right, bottom). An empty box is false."""

    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @staticmethod
    def around(values: NDArray[Any], least: float = 1) -> Box:
        """The smallest box that holds every value of `least` or more."""
        if not values.size:
            return Box()
        if values.dtype == bool:
            values = values.view(np.uint8)  # whose `max` is faster
        rows = (values.max(axis=1) >= least).nonzero()[0]
        if not len(rows):
            return Box()
        top = int(rows[0])
        bottom = int(rows[-1]) + 1
        columns = (values[top:bottom].max(axis=0) >= least).nonzero()[0]
        return Box(int(columns[0]), top, int(columns[-1]) + 1, bottom)

    @staticmethod
    def union(boxes: Iterable[Box]) -> Box:
        """The smallest box that holds them all."""
        filled = [box for box in boxes if box]
        if not filled:
            return Box()
        lefts, tops, rights, bottoms = zip(*filled, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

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

    def __or__(self, other: Box) -> Box:
        return Box.union((self, other))

    def __and__(self, other: Box) -> Box:
        left = max(self.left, other.left)
        top = max(self.top, other.top)
        right = min(self.right, other.right)
        bottom = min(self.bottom, other.bottom)
        return Box(left, top, right, bottom) if left < right and top < bottom else Box()

    def moved(self, x: int, y: int) -> Box:
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scaled(self, factor: int) -> Box:
        return Box(*(side * factor for side in self))

    def grown(self, by: int) -> Box:
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by) if self else self

    def aligned(self, step: int) -> Box:
        """Grown until every side lies on a multiple of `step`."""
        return Box(
            left=self.left // step * step,
            top=self.top // step * step,
            right=math.ceil(self.right / step) * step,
            bottom=math.ceil(self.bottom / step) * step,
        )

    def in_cells(self, cell: int) -> Box:
        """The square cells, `cell` pixels wide, that it touches."""
        return Box(*(side // cell for side in self.aligned(cell)))

    def within(self, outer: Box) -> tuple[slice, slice]:
        """Slices that pick this box out of an array that covers `outer`."""
        rows = slice(self.top - outer.top, self.bottom - outer.top)
        columns = slice(self.left - outer.left, self.right - outer.left)
        return rows, columns


def shared_memory(size: int) -> mmap.mmap:
    """Zeros that copies of this process share. Only the pages that are used take memory."""
    try:
        return mmap.mmap(-1, size)
    except OSError as error:
        raise MemoryError from error


def cropped[Number: np.generic](values: NDArray[Number], box: Box, wanted: Box, outside: int = 0) -> NDArray[Number]:
    """The part `wanted` of a picture that is `values` inside `box` and `outside` elsewhere. It may be a view."""
    shared = box & wanted
    if wanted and shared == wanted:
        return values[(..., *wanted.within(box))]
    part = np.full((*values.shape[:-2], *wanted.shape), outside, values.dtype)
    if shared:
        part[(..., *shared.within(wanted))] = values[(..., *shared.within(box))]
    return part


def strips(shape: tuple[int, ...], pixels: int = STRIP_PIXELS) -> Iterator[slice]:
    """Runs of rows that are small enough to work on in the cache."""
    rows = max(1, pixels // max(shape[-1], 1))
    return (slice(top, min(top + rows, shape[-2])) for top in range(0, shape[-2], rows))


def true_places(mask: Mask) -> Integers:
    """`flatnonzero`, in half the time for a large mask that is mostly false: whole words are ruled out first."""
    flat = mask.ravel()
    if flat.size <= STRIP_PIXELS:
        return flat.nonzero()[0]
    in_words = flat.size >> WORD_BITS << WORD_BITS
    words = flat[:in_words].view(np.uint64)
    used = (words != 0).nonzero()[0]
    if len(used) > len(words) * MOST_USED_WORDS:
        return flat.nonzero()[0]
    among_used = words.take(used).view(bool).nonzero()[0]
    skipped_words = used - np.arange(len(used))
    places = among_used + (skipped_words << WORD_BITS).take(among_used >> WORD_BITS)
    return np.concatenate([places, in_words + flat[in_words:].nonzero()[0]])


def changes_in(flat: NDArray[Any]) -> Mask:
    """Where a run of equal values starts."""
    starts = np.empty(flat.size, bool)
    starts[:1] = True
    np.not_equal(flat[1:], flat[:-1], out=starts[1:])
    return starts


def look_up[Number: np.generic](table: NDArray[Number], indices: NDArray[Any]) -> NDArray[Number]:
    """`table[indices]` for a picture, several times as fast: by runs where it is flat, and otherwise in strips."""
    flat = indices.ravel()
    if flat.size > STRIP_PIXELS:
        changes = changes_in(flat)
        if np.count_nonzero(changes) < flat.size // WORTHWHILE_RUN:
            starts = true_places(changes)
            run_values = table.take(flat.take(starts))
            return np.repeat(run_values, np.diff(starts, append=flat.size)).reshape(indices.shape)
    found = np.empty(indices.shape, table.dtype)
    for rows in strips(indices.shape):  # numpy widens every index to 8 bytes
        table.take(indices[rows], out=found[rows], mode="wrap")
    return found


def resized(
    values: NDArray[Any], size: Size, box: tuple[float, float, float, float] | None = None, *, overshoots: bool = True
) -> Floats:
    """Numbers, or the `box` of them, resampled. The smoothest way overshoots a little beside a step."""
    method = Image.Resampling.BICUBIC if overshoots else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, method, box))


def smoothstep(start: float, end: float, value: Any) -> Any:
    """0 up to `start` and 1 from `end`, with an S between."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)
