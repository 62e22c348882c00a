"""What is ink, as a rule that can be applied to the picture at any size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from metaballs_cli.arrays import Bytes, Mask
from metaballs_cli.assets.artwork import Extent

LEVELS = np.arange(256)
WHOLE = Extent(0, 0, 1, 1)


class Tones(NamedTuple):
    """A colour, or the colours of a gradient: a range in each of red, green and blue."""

    low: Bytes
    high: Bytes

    @staticmethod
    def of(colors: Bytes, strays: float) -> Tones:
        """The range of a list of colours, less that share at each end."""
        ordered = np.sort(colors[:, :3], axis=0, kind="stable")
        skipped = min(int(len(ordered) * strays), (len(ordered) - 1) // 2)
        return Tones(ordered[skipped], ordered[-1 - skipped])

    @property
    def spread(self) -> int:
        return int((self.high - self.low).max())

    def distance(self, pixels: Bytes) -> Bytes:
        """How far each pixel lies outside the range, in the channel where it is farthest."""
        farthest = np.zeros(pixels.shape[:-1], np.uint8)
        for channel, (low, high) in enumerate(zip(self.low, self.high, strict=True)):
            values = np.ascontiguousarray(pixels[..., channel])
            np.maximum(farthest, np.maximum(values, high) - np.minimum(values, low) - (high - low), out=farthest)
        return farthest


class Ramp(NamedTuple):
    """From the level that gives no coverage to the one that gives it all. It may run downwards."""

    none: float = 0
    full: float = 255

    def apply(self, levels: Image.Image) -> Image.Image:
        if self == Ramp():
            return levels
        shares = ((LEVELS - self.none) / (self.full - self.none)).clip(0, 1)
        return levels.point(np.rint(shares * 255).astype(int).tolist())


class Key(NamedTuple):
    """Coverage by distance from some tones or, without any, by lightness."""

    tones: Tones | None
    ramp: Ramp

    def apply(self, image: Image.Image) -> Image.Image:
        if self.tones is None:
            return self.ramp.apply(image.convert("L"))
        return self.ramp.apply(Image.fromarray(self.tones.distance(np.asarray(image))))


class Cutout(NamedTuple):
    """A mark in a badge. The key holds only in the region, since the same colour may be ink elsewhere."""

    key: Key
    region: Mask


def _stretched(region: Mask, part: Extent, size: tuple[int, int]) -> Image.Image:
    rows, columns = region.shape
    box = (part.left * columns, part.top * rows, part.right * columns, part.bottom * rows)
    return Image.fromarray(region * np.uint8(255)).resize(size, Image.Resampling.NEAREST, box)


@dataclass(frozen=True)
class Stencil:
    """Its masks are coarse, and cover the page. Their edges lie in flat colour, so they never show."""

    alpha: Ramp
    key: Key | None = None
    within: Mask | None = None
    cutouts: tuple[Cutout, ...] = ()
    doubt: str = ""

    def apply(self, image: Image.Image, part: Extent = WHOLE) -> Image.Image:
        """The coverage of an RGBA image, which shows `part`, in fractions of the page."""
        coverage = self.alpha.apply(image.getchannel("A"))
        if self.key:
            coverage = ImageChops.darker(coverage, self.key.apply(image))
        if self.within is not None:
            coverage = ImageChops.darker(coverage, _stretched(self.within, part, image.size))
        for cutout in self.cutouts:
            region = _stretched(cutout.region, part, image.size)
            if box := region.getbbox():
                kept = ImageChops.multiply(coverage.crop(box), cutout.key.apply(image.crop(box)))
                coverage.paste(kept, box, region.crop(box))
        return coverage
