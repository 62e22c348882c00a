"""What every style shares."""

from functools import lru_cache
from importlib import import_module
from itertools import pairwise

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.cast import Cast
from metaballs_cli.engine.depth import is_plain, precision_of
from metaballs_cli.engine.fields import Field, Needs
from metaballs_cli.engine.layer import EIGHT_BITS
from metaballs_cli.scene.bands import Inks, bands_of
from metaballs_cli.scene.colors import Color
from metaballs_cli.shading.frame import Frame, mixed, pack
from metaballs_cli.shading.patch import Patch

EDGE_STEPS = 8  # shades across a smooth edge; more look no better, and make GIFs larger


def _blur_for(cast: Cast) -> int:
    """Where an 8-bit field is nearly flat its contours fray. A mean mends that, if it is small beside every ball."""
    if precision_of(cast) is not EIGHT_BITS or not is_plain(cast):
        return 0
    narrowest = min((build.radius[0] / build.stretch for build, _ in cast.groups), default=0) * min(cast.scene.size)
    return min(2, int(narrowest / 22))


class BaseStyle:
    """A style gives `palette` and `paint`. A true-colour one paints packed colours."""

    true_color = False
    flat = True  # mostly runs of one colour, which encoders treat differently

    def __init__(self, cast: Cast, edge_steps: int) -> None:
        self.scene, self.bands = cast.scene, bands_of(cast.scene)
        self.smooth = self.scene.edges == "smooth"
        self.blur = _blur_for(cast) if self.smooth else 0
        self.needs = Needs(2 + 2 * self.blur, self.lowest_level)
        self._palettes = lru_cache(maxsize=4)(self.palette)

    @property
    def fixed_palette(self) -> bool:
        """Whether every frame has the same palette."""
        bands = self.bands
        steady = all(len(color) == 1 for color in (*bands.colors, bands.background))
        spans = sorted((min(level), max(level)) for level in bands.levels)
        apart = all(low[1] < high[0] for low, high in pairwise(spans))
        return steady and (all(low == high for low, high in spans) or (apart and spans[0][0] > 0))

    def lowest_level(self, number: int) -> float:
        return min(map(self.scene.moment(number).value, self.bands.levels))

    def background(self, number: int) -> Color:
        inks = self.bands.at(self.scene.moment(number))
        # A clear background takes the edge's colour, or players that subsample colour would draw a dark fringe.
        return inks.background if inks.background[3] else (*inks.colors[0][:3], 0)

    def inks(self, number: int) -> Inks:
        """What to draw one frame with. Under a glow the background is clear, as the glow brings the real one."""
        inks = self.bands.at(self.scene.moment(number))
        if everywhere := inks.levels.count(0) * (self.scene.style != "outline"):
            return inks._replace(background=inks.colors[everywhere - 1])
        return inks._replace(background=(0, 0, 0, 0) if self.scene.glow else self.background(number))

    def palette_key(self, inks: Inks) -> Inks:
        """The part of the inks that the palette depends on."""
        return inks._replace(levels=())

    def palette(self, inks: Inks) -> Array:
        """Packed colours, the background first."""
        return pack([inks.background, *inks.colors])

    def paint(self, patch: Patch, inks: Inks) -> Array:
        """The patch's pixels, flat."""
        raise NotImplementedError

    def shade(self, field: Field) -> Frame:
        inks, size = self.inks(field.number), self.scene.size
        palette = self._palettes(self.palette_key(inks))
        patch = Patch(field, inks.levels, self.blur)
        box, pixels = Box(), np.empty((0, 0), palette.dtype if self.true_color else np.uint8)
        if patch.reliable & Box(0, 0, *size):
            box, pixels = patch.finished(self.paint(patch, inks), Box(0, 0, *size))
        return Frame(size, box, pixels, None, int(palette[0])) if self.true_color else Frame(size, box, pixels, palette)


def edge_shades(outer: Array, inner: Array, steps: int) -> Array:
    """For each pair of packed colours, the `steps - 1` shades strictly between them."""
    return mixed(outer[:, None], inner[:, None], np.arange(1, steps, dtype=np.float32) / steps).ravel()


def style_of(cast: Cast, edge_steps: int) -> BaseStyle:
    style: BaseStyle = import_module(f"metaballs_cli.shading.{cast.scene.style}").Style(cast, edge_steps)
    return style
