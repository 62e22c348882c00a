"""What every style shares."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.buffer import EIGHT_BITS
from metaballs_cli.engine.depth import is_plain, precision_of
from metaballs_cli.engine.fields import Field, Needs
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Patch
from metaballs_cli.look.frames import ColorFrame, Frame, PaletteFrame, mixed, pack
from metaballs_cli.scene.bands import Bands, bands_of
from metaballs_cli.scene.color import CLEAR, Color


def _blur_for(layout: Layout) -> int:
    """Where an 8-bit field is nearly flat its contours fray. A mean mends that, if it is small beside every ball."""
    if precision_of(layout) is not EIGHT_BITS or not is_plain(layout):
        return 0
    narrowest = min((spec.radius.first / spec.stretch for spec, _ in layout.groups), default=0) * min(layout.scene.size)
    return min(2, int(narrowest / 22))


class BaseStyle:
    """A style gives `palette` and `paint`. A true-colour one paints packed colours."""

    true_color = False
    flat = True  # mostly runs of one colour, which encoders treat differently

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        self.scene, self.bands = layout.scene, bands_of(layout.scene)
        self.smooth = self.scene.edges == "smooth"
        self.blur = _blur_for(layout) if self.smooth else 0
        self.needs = Needs(2 + 2 * self.blur, self.bands.levels)
        self._palettes = lru_cache(maxsize=4)(self.palette)

    @property
    def fixed_palette(self) -> bool:
        """Whether every frame has the same palette."""
        bands = self.bands
        steady = all(color.is_constant for color in (*bands.colors, bands.background))
        spans = sorted((level.lowest, level.highest) for level in bands.levels)
        apart = all(low[1] < high[0] for low, high in pairwise(spans))
        return steady and (all(low == high for low, high in spans) or (apart and spans[0][0] > 0))

    def background(self, number: int) -> Color:
        inks = self.bands.at(self.scene.moment(number))
        # A clear background takes the edge's colour, or players that subsample colour would draw a dark fringe.
        return inks.background if inks.background[3] else inks.colors[0].with_alpha(0)

    def inks(self, number: int) -> Bands:
        """What to draw one frame with. Under a glow the background is clear, as the glow brings the real one."""
        inks = self.bands.at(self.scene.moment(number))
        if everywhere := inks.levels.count(0) * (self.scene.style != "outline"):
            return inks._replace(background=inks.colors[everywhere - 1])
        return inks._replace(background=CLEAR if self.scene.glow else self.background(number))

    def palette_key(self, inks: Bands) -> Bands:
        """The part of the inks that the palette depends on."""
        return inks._replace(levels=())

    def palette(self, inks: Bands) -> Array:
        """Packed colours, the background first."""
        return pack([inks.background, *inks.colors])

    def paint(self, patch: Patch, inks: Bands) -> Array:
        """The patch's pixels, flat."""
        raise NotImplementedError

    def shade(self, field: Field) -> Frame:
        inks, size = self.inks(field.number), self.scene.size
        palette = self._palettes(self.palette_key(inks))
        patch = Patch(field, inks.levels, self.blur)
        box, pixels = Box(), np.empty((0, 0), palette.dtype if self.true_color else np.uint8)
        if patch.reliable & Box(0, 0, *size):
            box, pixels = patch.finished(self.paint(patch, inks), Box(0, 0, *size))
        return (
            ColorFrame(size, box, pixels, int(palette[0]))
            if self.true_color
            else PaletteFrame(size, box, pixels, 0, palette)
        )


def edge_shades(outer: Array, inner: Array, steps: int) -> Array:
    """For each pair of packed colours, the `steps - 1` shades strictly between them."""
    return mixed(outer[:, None], inner[:, None], np.arange(1, steps, dtype=np.float32) / steps).ravel()


def style_of(layout: Layout, edge_steps: int) -> BaseStyle:
    return layout.scene.style_traits.load()(layout, edge_steps)
