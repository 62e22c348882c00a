"""What a logo and a piece of text have in common."""

from typing import NamedTuple, Protocol

from metaballs_cli.arrays import Bytes, Floats, Size


class Extent(NamedTuple):
    """The box around the ink, with y down."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


class Artwork(Protocol):
    """Something to draw at any size.

    A logo's extent is in its own units. Text's is in ems, about the middle of its lines and of its capitals' height, so
    that two words can share a size and a baseline.
    """

    extent: Extent
    notes: tuple[str, ...]

    def coverage(self, size: Size) -> Floats:
        """How much of each pixel the ink covers, from 0 to 1, with the extent stretched to exactly `size`."""

    def colors(self, size: Size) -> Bytes | None:
        """RGB on the same pixels, carried on past the ink's edge. Text has none."""
