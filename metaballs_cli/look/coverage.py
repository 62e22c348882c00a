"""The first stage: which pixels the blobs cover, and how much of those that a contour passes through."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Bytes, Floats, Integers, Mask, Size, Steps, true_places
from metaballs_cli.engine.buffer import EIGHT_BITS
from metaballs_cli.engine.depth import is_plain, precision_of
from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.stages import Stage

EDGE_STEPS = 8  # shades across a smooth edge; more look no better, and make GIFs larger
MOST_BLUR = 2  # pixels each way
RADIUS_PER_BLUR = 22  # a ball keeps its shape while its radius is this many times the blur
CACHED_VALUES = 1 << 18  # that stay in the processor's cache from one level to the next
LEAST_RISE = 0.5  # steps over two pixels, so that a flat field has a slope to divide by


def in_steps(levels: tuple[float, ...], field: Field) -> list[float]:
    """Thresholds in the field's own steps. None is below half a step: the backdrop shows a level of 0."""
    return [max(level * field.unit - field.loss, 0.5) for level in levels]


def count_reached(values: Steps, levels: Sequence[float]) -> Bytes:
    """A new array of how many of the levels each value reaches."""
    flat = values.ravel()
    reached = np.empty(flat.size, np.uint8)
    lowest, *others = map(math.ceil, levels)
    for start in range(0, flat.size, CACHED_VALUES):
        some = flat[start : start + CACHED_VALUES]
        counts = reached[start : start + CACHED_VALUES]
        np.greater_equal(some, lowest, out=counts.view(bool))
        for level in others:
            counts += (some >= level).view(np.uint8)
    return reached.reshape(values.shape)


def _spread(mask: Mask, reach: int, width: int) -> None:
    """Grows a flat mask by `reach` pixels each way, in place. Each jump is as long as can be without leaving a gap."""
    grown = 0
    while grown < reach:
        jump = min(2 * grown + 1, reach - grown)
        for step in (jump, jump * width):
            before = mask.copy()
            mask[step:] |= before[:-step]
            mask[:-step] |= before[step:]
        grown += jump


class KnownShares(NamedTuple):
    """Places in fine text or a thin line whose coverage is known, and need not be judged from the slope."""

    places: Integers  # rising
    inked: Floats
    is_fine_print: bool


def _known_shares(field: Field) -> KnownShares | None:
    """Of the artwork's details, those that stand as they are: not faded, and with no ball beside them."""
    details = field.details
    if details is None:
        return None
    inner = field.box.grown(-1)
    seen = (details.x >= inner.left) & (details.x < inner.right) & (details.y >= inner.top) & (details.y < inner.bottom)
    places = (details.y[seen] - field.box.top) * field.box.size[0] + details.x[seen] - field.box.left
    undisturbed = np.abs(field.values.take(places) / field.unit - details.levels[seen]) < details.leeway
    return KnownShares(places[undisturbed], details.inked[seen][undisturbed], details.is_fine_print)


class Coverage(NamedTuple):
    """One frame's field around everything that reaches the lowest level, with the levels.

    Its arrays are flat, so that a pixel's neighbours are at ±1 and ±width and every pass is one run of memory. That
    makes the outermost pixels unreliable, so `shown` leaves them out. A place is an index into such an array.
    """

    field: Field
    values: Steps  # over the field's box
    levels: list[float]  # rising, in the same steps as the values
    unit: int  # steps to a level
    edge_level: float  # the lowest threshold as it was given, from 0 to 255
    size: Size  # the picture's
    shown: Box  # the part that is reliable and in the picture
    known: KnownShares | None

    @property
    def width(self) -> int:
        return self.field.box.size[0]

    def outermost(self) -> Coverage:
        """With only the lowest level, where blobs meet the background."""
        return self._replace(levels=self.levels[:1])

    def cropped(self, flat: Bytes) -> Bytes:
        """The rows and columns of `shown`, from a flat array."""
        return flat.reshape(self.field.box.shape)[self.shown.within(self.field.box)]

    def only_shown(self, places: Integers) -> tuple[Integers, tuple[Integers, Integers]]:
        """The places that lie in `shown`, and their rows and columns there."""
        rows, columns = np.divmod(places, self.width)
        rows -= self.shown.top - self.field.box.top
        columns -= self.shown.left - self.field.box.left
        width, height = self.shown.size
        kept = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        return places[kept], (rows[kept], columns[kept])

    def levels_reached(self) -> Bytes:
        """A new array of how many levels each pixel reaches."""
        return count_reached(self.values, self.levels)

    def beside_contours(self, reached: Bytes, within: int = 1) -> Integers:
        """The places up to `within` pixels from a change in `reached`."""
        width = self.width
        near = np.zeros(reached.size, bool)
        for step in (1, width):
            differs = reached[step:] != reached[:-step]
            near[step:] |= differs
            near[:-step] |= differs
        _spread(near, within - 1, width)
        if self.known:
            near[self.known.places] = True
        # These lack a neighbour to take a slope from.
        near[: width + 1] = False
        near[-width - 1 :] = False
        return true_places(near)

    def sample(self, places: Integers) -> tuple[Floats, Floats]:
        """The field at some places, and how many pixels it takes to rise by a step there."""
        around = np.array([[0], [-1], [1], [-self.width], [self.width]])
        here, left, right, above, below = self.values.take(places + around).astype(np.float32)
        across = right - left
        down = below - above
        return here, 2 / np.sqrt(across * across + down * down + LEAST_RISE**2)

    def shares(self, places: Integers) -> Floats:
        """`levels_reached` with fractions: each level adds the share of the pixel that lies above it.

        `places` rise, as `beside_contours` gives them.
        """
        values, pixels_a_step = self.sample(places)
        levels = np.array(self.levels, np.float32)[:, None]
        pixels_inside = (values - levels) * pixels_a_step
        shares: Floats = (pixels_inside + 0.5).clip(0, 1).sum(axis=0)
        if self.known and len(places):
            found = np.searchsorted(places, self.known.places).clip(max=len(places) - 1)
            asked = places[found] == self.known.places
            shares[found[asked]] = self.known.inked[asked] * (len(self.levels) if self.known.is_fine_print else 1)
        return shares


def _blur_for(layout: Layout) -> int:
    """Where an 8-bit field is nearly flat its contours fray. A mean mends that, if it is small beside every ball."""
    scene = layout.scene
    if scene.edges != "smooth" or precision_of(layout) is not EIGHT_BITS or not is_plain(layout):
        return 0
    narrowest = min((spec.radius.first / spec.stretch.first for spec, _ in layout.groups), default=0)
    return min(MOST_BLUR, int(narrowest * min(scene.size) / RADIUS_PER_BLUR))


def _summed(values: Steps, step: int, reach: int) -> Steps:
    """Each value plus its `reach` neighbours on either side, which are `step` places apart."""
    total = values.copy()
    for apart in range(step, step * reach + 1, step):
        total[apart:] += values[:-apart]
        total[:-apart] += values[apart:]
    return total


class Contours(Stage):
    """Measures each frame's `Coverage`."""

    def __init__(self, layout: Layout) -> None:
        self._size = layout.scene.size
        blur = _blur_for(layout)
        self._blur = blur if layout.scene.style_traits.takes_colors else 0  # without thresholds there are no contours
        self._unreliable = 1 + blur  # pixels at the sides of a field, which lack neighbours
        self.margin = 2 * self._unreliable  # as many again, since an edge shades that far outside its contour

    def measure(self, field: Field, levels: tuple[float, ...]) -> Coverage:
        values = field.values.ravel()
        steps = in_steps(levels, field)
        unit = field.unit
        if self._blur and field.box:
            # The sums are not divided. Their steps are finer instead.
            across = _summed(values.astype(np.uint16), 1, self._blur)
            values = _summed(across, field.box.size[0], self._blur)
            unit *= (2 * self._blur + 1) ** 2
            steps = [level * unit / field.unit for level in steps]
        shown = field.box.grown(-self._unreliable) & Box(0, 0, *self._size)
        return Coverage(
            field=field,
            values=values,
            levels=steps,
            unit=unit,
            edge_level=levels[0],
            size=self._size,
            shown=shown,
            known=_known_shares(field),
        )
