"""Each ball has its own colour, and colours blend where balls merge."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.cast import Cast
from metaballs_cli.scene.bands import Inks
from metaballs_cli.scene.colors import Color, blend, to_oklab
from metaballs_cli.shading.enlarge import enlarge
from metaballs_cli.shading.frame import PACKED, mixed, pack
from metaballs_cli.shading.patch import Patch
from metaballs_cli.shading.ramps import packed_from_oklab
from metaballs_cli.shading.style import BaseStyle


def _tint(color: Color) -> list[float]:
    """What the engine averages: a weight of 1, Oklab, chroma and alpha."""
    lightness, a, b = to_oklab(color)
    return [1, lightness, a, b, (a * a + b * b) ** 0.5, color[3]]


def _detour(tints: Array) -> tuple[float, float]:
    """The hue to pass through where colours cancel: at right angles to the most opposed pair, on their nearer side."""
    hues = [complex(a, b) for a, b in tints[:32, 2:4].tolist()]
    first, second = min(combinations(hues, 2), key=lambda pair: (pair[0] * pair[1].conjugate()).real, default=(0, 0))
    across = 1j * (second - first) / max(abs(second - first), 1e-6)
    across *= 1 if ((first + second) * across.conjugate()).real >= 0 else -1
    return across.real, across.imag


class Style(BaseStyle):
    true_color, flat = True, False

    def __init__(self, cast: Cast, edge_steps: int) -> None:
        super().__init__(cast, edge_steps)
        colors = self.bands.colors
        owned = [ball.color or colors[index % len(colors)] for index, ball in enumerate(cast.balls)] + [colors[-1]]
        distinct = {sweep: index for index, sweep in enumerate(dict.fromkeys(owned))}
        self.ball_colors, self._owners = tuple(distinct), np.array([distinct[sweep] for sweep in owned])
        self._sweeping = any(len(sweep) > 1 for sweep in distinct)
        self._tints_at = lru_cache(maxsize=2)(self._tints)
        self._detour = _detour(self._tints_at(0))
        self.needs = self.needs._replace(tints=lambda number: self._tints_at(number * self._sweeping)[self._owners])

    def _tints(self, number: int) -> Array:
        moment = self.scene.moment(number)
        return np.array([_tint(blend(*moment.leg(sweep))) for sweep in self.ball_colors], np.float32)

    def _colors(self, sums: Array) -> Array:
        """An average in Oklab is greyer than its parts, so the hue is kept and their average chroma put back."""
        trace = self._tints_at(0)[0, 1:, None, None] * 1e-20  # a colour for cells that no ball reaches
        lightness, a, b, chroma, alpha = (sums[1:] + trace) / (sums[0] + 1e-20)
        lost = chroma - np.sqrt(a * a + b * b)
        lost *= lost / (chroma + 1e-6)
        a, b = a + lost * self._detour[0], b + lost * self._detour[1]
        vivid = (chroma + 1e-6) / (np.sqrt(a * a + b * b) + 1e-6)
        return packed_from_oklab(lightness, a * vivid, b * vivid, alpha)

    def paint(self, patch: Patch, inks: Inks) -> Array:
        sums, cell, background = patch.field.tints, patch.field.cell, pack([inks.background])
        assert sums is not None
        seen = patch.box & Box(0, 0, *self.scene.size)
        covered = seen.aligned(cell)
        cells = Box(*(side // cell for side in covered)).grown(1).moved(1, 1)
        colors = enlarge(self._colors(sums[(slice(None), *cells.slices)]), cell)
        pixels = np.empty(patch.values.size, PACKED)
        pixels.reshape(patch.box.shape)[seen.within(patch.box)] = colors[seen.within(covered)]
        edge = patch.beside_contours() if self.smooth else np.empty(0, np.intp)
        edge_colors = mixed(background, pixels.take(edge), patch.coverage(edge))
        np.copyto(pixels, background, where=~patch.bands.view(bool))
        pixels[edge] = edge_colors
        return pixels
