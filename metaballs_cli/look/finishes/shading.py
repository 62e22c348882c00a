"""What light does to any colour, at each place on a sphere."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metaballs_cli.arrays import FRACTION_BITS, ONE, Bytes, Floats
from metaballs_cli.engine.buffer import saturating_sum
from metaballs_cli.look.finishes.sphere import SPHERE_WIDTH, Patch
from metaballs_cli.look.imaging import colors_from, enlarged, planes_of

VIVID_BITS = 7  # one fewer, as it has a sign
MOST_VIVID = (1 << VIVID_BITS) - 1
NO_VIVID = 128  # in its byte
RICHNESS = 1.1  # how much more saturated a colour becomes as it darkens
PLANES_A_PICTURE = 4
type Wide = NDArray[np.uint16]  # planes with room for a product of two bytes


class Shading(NamedTuple):
    """A channel `c`, from 0 to 1, becomes `c * (kept + vivid * (1 - c)) + added`.

    Each part is one plane, or three for red, green and blue. `kept + added` is at most 1.
    """

    kept: Floats
    vivid: Floats  # above 0 it brightens without paling, and below 0 it deepens
    added: Floats

    @staticmethod
    def diffuse(light: Floats) -> Shading:
        """A colour is itself where `light` is 1."""
        kept = light.clip(0, 1)
        vivid = np.where(light > 1, light - 1, RICHNESS * kept * (kept - 1))
        return Shading(kept, vivid.clip(-kept, kept), np.zeros_like(kept))

    def under(self, share: Floats, color: Floats | float = 1) -> Shading:
        """With a reflection laid over it, which is white unless it has a `color`."""
        left = 1 - share
        return Shading(self.kept * left, self.vivid * left, self.added * left + share * color)

    def toward(self, other: Shading, share: float) -> Shading:
        return Shading(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))


class Spheres:
    """Several values for each place on a sphere, packed four to a picture since looking up is the slow part."""

    def __init__(self, *parts: Floats, fineness: int) -> None:
        """Each part is one plane or several, of whole numbers that fit in a byte."""
        stacks = [part.astype(np.uint8).reshape(-1, SPHERE_WIDTH, SPHERE_WIDTH) for part in parts]
        self._starts = [0, *accumulate(map(len, stacks))]
        planes = [enlarged(plane, fineness) for stack in stacks for plane in stack]
        planes += planes[:1] * (-len(planes) % PLANES_A_PICTURE)  # to fill the last picture
        firsts = range(0, len(planes), PLANES_A_PICTURE)
        self._pictures = [colors_from(planes[first : first + PLANES_A_PICTURE]) for first in firsts]

    def at(self, patch: Patch) -> list[Bytes]:
        """The planes of each part, over a patch."""
        planes = planes_of(*patch.seen_on(*self._pictures))
        return [planes[start:stop] for start, stop in pairwise(self._starts)]


def scaled(planes: Bytes, factors: Wide) -> Bytes:
    """`planes * factors / ONE`."""
    products = planes.astype(np.uint16)
    products *= factors
    products += ONE // 2
    products >>= FRACTION_BITS
    return products.astype(np.uint8)


def as_factors(shares: Bytes) -> Wide:
    """From shares of 255 to shares of ONE, so that a full share changes nothing."""
    factors = shares.astype(np.uint16)
    factors += 1
    return factors


class Shader:
    """A shading in whole numbers. With it comes one plane of the caller's own, from 0 to 1."""

    def __init__(self, shading: Shading, extra: Floats | None = None, *, fineness: int = 1) -> None:
        kept = (np.rint(shading.kept * ONE) - 1).clip(min=0)
        vivid = np.trunc(shading.vivid * (1 << VIVID_BITS)).clip(-MOST_VIVID, MOST_VIVID)
        added = np.rint(shading.added * 255)
        extras = [] if extra is None else [np.floor(extra * 255)]
        self._spheres = Spheres(kept, vivid + NO_VIVID, added, *extras, fineness=fineness)

    def lit(self, rgb: Bytes, patch: Patch) -> tuple[Bytes, list[Bytes]]:
        """New planes of red, green and blue, and the extra plane if there is one."""
        kept, vivid, added, *extra = self._spheres.at(patch)
        factors = (~rgb).astype(np.int16)
        factors *= np.subtract(vivid, NO_VIVID, dtype=np.int16)
        factors >>= VIVID_BITS
        unsigned = factors.view(np.uint16)
        unsigned += as_factors(kept)
        return saturating_sum(added, scaled(rgb, unsigned), 255), extra
