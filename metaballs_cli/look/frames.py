"""A finished frame, and colours packed into one number each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Box, Bytes, Colors, Floats, Mask, Size, cropped, look_up
from metaballs_cli.scene.color import Color

PACKED = np.dtype("<u4")  # the bytes are red, green, blue and straight alpha
ALPHA_SHIFT = 24
FAINTEST = 1 << ALPHA_SHIFT  # every packed colour below this is clear
OPAQUE = np.uint32(255 << ALPHA_SHIFT)  # and every one from this up is opaque
TWO_CHANNELS = 0x00FF00FF  # every other byte
TWO_HALVES = 0x00800080  # for rounding them
TINY_ALPHA = 1e-6  # to divide by, where everything is clear
RIM = 4  # pixels along a side of a box, in which to look for a change first


def as_colors(channels: Bytes) -> Colors:
    """A view of an array whose last axis is four channels."""
    return channels.view(PACKED)[..., 0]


def pack(colors: Sequence[Color] | NDArray[np.number]) -> Colors:
    """From colours, or from an array whose last axis is their four channels."""
    return as_colors(np.ascontiguousarray(colors, np.uint8))


def packed(color: Color) -> int:
    return int.from_bytes(bytes(color), "little")


def unpack(colors: Colors) -> Bytes:
    """A view with a last axis of four channels."""
    return np.asarray(colors)[..., None].view(np.uint8)


def mixed(start: Colors, end: Colors, share: Floats) -> Colors:
    """The colour of a pixel of which `end` covers `share`, and `start` the rest. A clear side lends no colour."""
    first = unpack(start).astype(np.float32)
    second = unpack(end).astype(np.float32)
    second_alpha = second[..., 3] * share
    alpha = first[..., 3] * (1 - share) + second_alpha
    second_weight = (second_alpha + TINY_ALPHA) / (alpha + TINY_ALPHA)
    channels = first + (second - first) * second_weight[..., None]
    channels[..., 3] = alpha
    return pack(channels + 0.5)


def _laid_over_opaque(top: Colors, under: Colors) -> Colors:
    """In whole numbers, two channels at a time: each has 16 bits of room for its product."""
    opacity = top >> ALPHA_SHIFT
    clearness = 255 - opacity
    blended: Colors | np.uint32 = OPAQUE
    for shift in (0, 8):
        sums = (top >> shift & TWO_CHANNELS) * opacity + (under >> shift & TWO_CHANNELS) * clearness + TWO_HALVES
        sums += sums >> 8 & TWO_CHANNELS  # so that the shift below divides by 255, and not by 256
        blended = blended | (sums >> 8 & TWO_CHANNELS) << shift
    return np.asarray(blended, PACKED)


def laid_over(top: Colors, under: Colors) -> Colors:
    if under.size and under.min() >= OPAQUE:
        return _laid_over_opaque(top, under)
    opacity = (top >> ALPHA_SHIFT).astype(np.float32) / 255
    return mixed(under, top | OPAQUE, opacity)


def _rims(box: Box) -> list[Box]:
    """A thin strip inside each side, in the order of a box's own fields."""
    left, top, right, bottom = box
    return [
        Box(left, top, left + RIM, bottom),
        Box(left, top, right, top + RIM),
        Box(right - RIM, top, right, bottom),
        Box(left, bottom - RIM, right, bottom),
    ]


@dataclass(frozen=True, eq=False, repr=False)
class _Frame[Number: np.generic]:
    """`pixels` inside `box`, and the one value `outside` everywhere else."""

    size: Size
    box: Box
    pixels: NDArray[Number]
    outside: int

    @property
    def whole(self) -> Box:
        return Box(0, 0, *self.size)

    @property
    def background(self) -> int:
        """The packed colour outside the box."""
        raise NotImplementedError

    @property
    def has_clear_ground(self) -> bool:
        return self.background < FAINTEST

    def over(self, box: Box) -> NDArray[Number]:
        """The pixels of any box. They may be shared with the frame."""
        return cropped(self.pixels, self.box, box, self.outside)

    def colors(self, box: Box) -> Colors:
        """The packed colours of any box. They may be shared with the frame."""
        raise NotImplementedError

    def differs(self, previous: Frame, box: Box) -> Mask:
        """Which pixels of `box` have another colour than before."""
        return np.not_equal(self.colors(box), previous.colors(box))

    def enlarged(self, scale: int) -> Self:
        """Each pixel becomes a square of `scale` pixels a side."""
        if scale == 1:
            return self
        width, height = self.size
        return replace(
            self,
            size=(width * scale, height * scale),
            box=self.box.scaled(scale),
            pixels=self.pixels.repeat(scale, axis=1).repeat(scale, axis=0),
        )

    def in_true_color(self) -> ColorFrame:
        return ColorFrame(self.size, self.box, self.colors(self.box), self.background)

    def channels(self, count: int, box: Box | None = None) -> Bytes:
        """A new array of the whole picture, or of one box: RGB for 3, RGBA for 4."""
        box = box or self.whole
        width, height = box.size
        background = unpack(np.array(self.background, PACKED))[:count]
        picture = np.empty((height, width, count), np.uint8)
        picture[:] = np.tile(background, (width, 1))  # a row at a time is faster than a pixel at a time
        drawn = self.box & box
        if not drawn:
            return picture
        source = unpack(self.colors(drawn))
        target = picture[drawn.within(box)]
        if count == 4:
            target[:] = source
        else:
            for channel in range(count):  # numpy copies long strided runs far faster than many runs of three
                target[..., channel] = source[..., channel]
        return picture

    def changed_since(self, previous: Frame | None) -> Box:
        """A box that holds every pixel whose colour differs. Formats have no empty frames, so it is never empty."""
        if previous is None or previous.background != self.background:
            return self.whole
        either = self.box | previous.box
        # While everything moves, each side of the box has moved or has a change beside it, which saves a search.
        sides = zip(self.box, previous.box, _rims(either), strict=True)
        if all(now != then or self.differs(previous, rim & either).any() for now, then, rim in sides):
            return either
        changed = Box.around(self.differs(previous, either))
        return changed.moved(either.left, either.top) or Box(0, 0, 1, 1)


class ColorFrame(_Frame[np.uint32]):
    """Its pixels are packed colours."""

    @staticmethod
    def blank(size: Size, color: Color) -> ColorFrame:
        return ColorFrame(size, Box(), np.empty((0, 0), PACKED), packed(color))

    @property
    def background(self) -> int:
        return self.outside

    def colors(self, box: Box) -> Colors:
        return self.over(box)


@dataclass(frozen=True, eq=False, repr=False)
class PaletteFrame(_Frame[np.uint8]):
    """Its pixels are indices into `palette`. They are a quarter of the bytes, and what GIF and PNG hold.

    Only a GIF's own quantizer makes longer palettes than a byte can index, and its indices are then 16 bits.
    """

    palette: Colors

    @property
    def background(self) -> int:
        return int(self.palette[self.outside])

    def colors(self, box: Box) -> Colors:
        return look_up(self.palette, self.over(box))

    def differs(self, previous: Frame, box: Box) -> Mask:
        if isinstance(previous, PaletteFrame) and self.palette.tobytes() == previous.palette.tobytes():
            return np.not_equal(self.over(box), previous.over(box))
        return super().differs(previous, box)


type Frame = PaletteFrame | ColorFrame
