"""What light does to any colour, at each place on a sphere."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import Colors, Floats, Integers
from metaballs_cli.look.finishes.sphere import SPHERE_WIDTH
from metaballs_cli.look.frames import PACKED

FRACTION_BITS = 8  # the sums are in 16-bit fixed point
ONE = 1 << FRACTION_BITS
VIVID_BITS = 7  # one fewer, as it has a sign
RICHNESS = 1.1  # how much more saturated a colour becomes as it darkens
Wide = NDArray[np.uint16]  # the four channels of each pixel, side by side


class Shading(NamedTuple):
    """A channel `c`, from 0 to 1, becomes `c * (kept + vivid * (1 - c)) + added`.

    Each part is one plane, or three for red, green and blue. `kept + added` is at most 1.
    """

    kept: Floats
    vivid: Floats  # above 0 it brightens without paling, and below 0 it deepens
    added: Floats

    @staticmethod
    def diffuse(light: Floats) -> "Shading":
        """A colour is itself where `light` is 1."""
        kept = light.clip(0, 1)
        vivid = np.where(light > 1, light - 1, RICHNESS * kept * (kept - 1))
        return Shading(kept, vivid.clip(-kept, kept), np.zeros_like(kept))

    def under(self, share: Floats, color: Floats | float = 1) -> "Shading":
        """With a reflection laid over it, which is white unless it has a `color`."""
        left = 1 - share
        return Shading(self.kept * left, self.vivid * left, self.added * left + share * color)

    def toward(self, other: "Shading", share: float) -> "Shading":
        return Shading(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))


def table_of(planes: Floats, alpha: Floats | int) -> NDArray[np.uint64]:
    """For each place on the sphere, four 16-bit channels as one number, which is quick to look up."""
    channels = np.empty((4, SPHERE_WIDTH, SPHERE_WIDTH), np.int32)
    channels[:3] = np.rint(planes)
    channels[3] = np.rint(alpha)
    return np.stack(list(channels.astype(np.uint16)), axis=-1).view(np.uint64).ravel()


def looked_up(table: NDArray[np.uint64], places: Integers) -> Wide:
    return table.take(places, mode="clip").view(np.uint16)


def widened(colors: Colors) -> Wide:
    return colors.view(np.uint8).astype(np.uint16)


def narrowed(sums: Wide) -> Colors:
    """From channels that are ONE times too large. It changes `sums`."""
    sums >>= FRACTION_BITS
    return sums.astype(np.uint8).view(PACKED)


class Shader:
    """A shading as tables. `opacity` multiplies each colour's alpha."""

    def __init__(self, shading: Shading, opacity: Floats | int = 1) -> None:
        self._kept = table_of(shading.kept * ONE, alpha=opacity * ONE)
        self._vivid = table_of(np.trunc(shading.vivid * (1 << VIVID_BITS)), alpha=0)
        self._added = table_of(shading.added * (255 * ONE) + ONE // 4, alpha=0)  # a half more could overflow

    def lit(self, colors: Colors, places: Integers) -> Colors:
        places = places.astype(np.intp)  # or each look-up would do so
        channels = widened(colors)
        factor = looked_up(self._vivid, places)
        factor *= channels ^ 255
        signed = factor.view(np.int16)
        signed >>= VIVID_BITS
        factor += looked_up(self._kept, places)
        channels *= factor
        channels += looked_up(self._added, places)
        return narrowed(channels)
