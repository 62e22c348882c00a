"""A finished frame, and colours packed into one number each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Array, Box, Colors, Mask, Number, Size, cropped, look_up
from metaballs_cli.scene.color import Color

PACKED = np.dtype("<u4")  # the bytes are red, green, blue and straight alpha
OPAQUE = np.uint32(0xFF000000)


def pack(colors: Sequence[Color] | Array) -> Array:
    return np.ascontiguousarray(colors, np.uint8).view(PACKED)[..., 0]


def unpack(packed: Array) -> Array:
    return np.asarray(packed)[..., None].view(np.uint8)


def mixed(start: Array, end: Array, share: Array) -> Array:
    """The colour of a pixel that two packed colours cover between them. A clear side lends no colour."""
    first, second = unpack(start).astype(np.float32), unpack(end).astype(np.float32)
    second_alpha = second[..., 3] * share
    alpha = first[..., 3] * (1 - share) + second_alpha
    colors = first + (second - first) * ((second_alpha + 1e-6) / (alpha + 1e-6))[..., None]
    colors[..., 3] = alpha
    return pack(colors + 0.5)


def laid_over(top: Array, under: Array) -> Array:
    return mixed(under, top | OPAQUE, (top >> 24).astype(np.float32) / 255)


@dataclass(frozen=True)
class _Frame(Generic[Number]):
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

    def over(self, box: Box) -> NDArray[Number]:
        """The pixels of any box. They may be shared with the frame."""
        return cropped(self.pixels, self.box, box, self.outside)

    def colors(self, box: Box) -> Colors:
        """The packed colours of any box. They may be shared with the frame."""
        raise NotImplementedError

    def differs(self, previous: "Frame", box: Box) -> Mask:
        """Which pixels of `box` have another colour than before."""
        return np.not_equal(self.colors(box), previous.colors(box))

    def in_true_color(self) -> "ColorFrame":
        return ColorFrame(self.size, self.box, self.colors(self.box), self.background)

    def channels(self, count: int, box: Box | None = None) -> Array:
        """A new array of the whole picture, or of one box: RGB for 3, RGBA for 4."""
        box = box or self.whole
        (width, height), drawn = box.size, self.box & box
        picture = np.empty((height, width, count), np.uint8)
        picture[:] = np.tile(unpack(np.array(self.background, PACKED))[:count], (width, 1))
        if not drawn:
            return picture
        patch, target = unpack(self.colors(drawn)), picture[drawn.within(box)]
        if count == 4:
            target[:] = patch
        else:
            for channel in range(count):  # numpy copies long strided runs far faster than many runs of three
                target[..., channel] = patch[..., channel]
        return picture

    def changed_since(self, previous: "Frame | None") -> Box:
        """A box that holds every pixel whose colour differs. Formats have no empty frames, so it is never empty."""
        if previous is None or previous.background != self.background:
            return self.whole
        either = self.box | previous.box
        # While everything moves, each side of the box has moved or has a change beside it, which saves a search.
        for side, (now, then) in enumerate(zip(self.box, previous.box, strict=True)):
            rim = list(either)
            rim[(side + 2) % 4] = either[side] + (4 if side < 2 else -4)
            if now == then and not self.differs(previous, Box(*rim) & either).any():
                return Box.around(self.differs(previous, either)).moved(*either[:2]) or Box(0, 0, 1, 1)
        return either


@dataclass(frozen=True)
class ColorFrame(_Frame[np.uint32]):
    """Its pixels are packed colours."""

    palette = None

    @property
    def background(self) -> int:
        return self.outside

    def colors(self, box: Box) -> Colors:
        return self.over(box)


@dataclass(frozen=True)
class PaletteFrame(_Frame[np.uint8]):
    """Its pixels are indices into `palette`. They are a quarter of the bytes, and what GIF and PNG hold."""

    palette: Colors

    @property
    def background(self) -> int:
        return int(self.palette[self.outside])

    def colors(self, box: Box) -> Colors:
        return look_up(self.palette, self.over(box))

    def differs(self, previous: "Frame", box: Box) -> Mask:
        if isinstance(previous, PaletteFrame) and self.palette.tobytes() == previous.palette.tobytes():
            return np.not_equal(self.over(box), previous.over(box))
        return super().differs(previous, box)


Frame = PaletteFrame | ColorFrame
