"""Each ball has its own colour, and colours blend where balls merge."""

import math
from functools import lru_cache

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.stage import Stage
from metaballs_cli.look.enlarge import enlarge
from metaballs_cli.look.frames import PACKED, mixed, pack
from metaballs_cli.look.patch import Patch
from metaballs_cli.look.ramps import packed_from_oklab
from metaballs_cli.look.style import BaseStyle
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.color import Color, to_oklab

PALING = 0.4  # lightness gained for the chroma that opposed colours cancel
MOST_SEPARATE_COLORS = 8  # each takes a plane of weights; more are averaged as they are added, and none is favoured
CONTRAST = (1.3, 4)  # the power that favours the leading colour: among lone balls, and in the thickest crowd


def _tint(color: Color) -> list[float]:
    """What is averaged: a weight of 1, Oklab, chroma and alpha."""
    lightness, a, b = to_oklab(color)
    return [1, lightness, a, b, (a * a + b * b) ** 0.5, color[3]]


class Style(BaseStyle):
    true_color, flat = True, False

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        colors = self.bands.colors
        owned = [ball.color or colors[index % len(colors)] for index, ball in enumerate(layout.balls)] + [colors[-1]]
        distinct = {sweep: index for index, sweep in enumerate(dict.fromkeys(owned))}
        self.ball_colors, self._owners = tuple(distinct), np.array([distinct[sweep] for sweep in owned])
        self._sweeping = any(not sweep.is_constant for sweep in distinct)
        self._tints_at = lru_cache(maxsize=2)(self._tints)
        self._separate = len(distinct) <= MOST_SEPARATE_COLORS
        self._groups, self._stage = layout.groups, Stage.of(self.scene)
        # A weight of 1, as the engine expects first, and another in the plane of the ball's own colour.
        planes = np.eye(MOST_SEPARATE_COLORS, dtype=np.float32)[: len(distinct), : len(distinct)]
        self._planes = np.insert(planes, 0, 1, axis=1)
        self.needs = self.needs._replace(tints=self._vectors)

    def _vectors(self, number: int) -> Array:
        """What the engine adds up for each ball, and last for the shape."""
        by_color = self._planes if self._separate else self._tints_at(number * self._sweeping)
        return np.asarray(by_color[self._owners])

    def _tints(self, number: int) -> Array:
        moment = self.scene.moment(number)
        return np.array([_tint(sweep.at(moment)) for sweep in self.ball_colors], np.float32)

    def _contrast(self, number: int) -> float:
        """The more the balls overlap, the more evenly colours share a place, so the more the leader is favoured."""
        moment = self.scene.moment(number)
        covered = sum(len(members) * math.pi * spec.radius.at(moment) ** 2 for spec, members in self._groups)
        smear = math.sqrt(
            max(1, 0.5 / (1 - self.scene.decay_factor))
        )  # trails longer than the default cover more ground
        overlap = covered * smear / (self._stage.width * self._stage.height)
        return min(max(math.sqrt(overlap), CONTRAST[0]), CONTRAST[1])

    def _summed_tints(self, weights: Array, number: int) -> Array:
        """From a plane of weights for each colour, after their total, to planes of weighted tints."""
        shares = weights[1:] / (weights[0] + 1e-20)
        shares += 1e-6  # the power of 0, and of what is nearly 0, is slow
        shares **= self._contrast(number)
        return np.asarray(np.einsum("ct,cyx->tyx", self._tints_at(number * self._sweeping), shares))

    def _colors(self, sums: Array) -> Array:
        """An average in Oklab is greyer than its parts.

        Neighbouring hues get their chroma back. Opposed ones have no hue between them that the user chose, so they
        meet in a paler seam, as lights do.
        """
        trace = self._tints_at(0)[0, 1:, None, None] * 1e-20  # a colour for cells that no ball reaches
        lightness, a, b, chroma, alpha = (sums[1:] + trace) / (sums[0] + 1e-20)
        left = np.sqrt(a * a + b * b)
        lost = chroma - left
        vivid = 1 + lost / (chroma + 1e-6)
        lightness += PALING * (chroma - left * vivid)
        return packed_from_oklab(lightness, a * vivid, b * vivid, alpha)

    def paint(self, patch: Patch, inks: Bands) -> Array:
        sums, cell, background = patch.field.tints, patch.field.cell, pack([inks.background])
        assert sums is not None
        seen = patch.box & Box(0, 0, *self.scene.size)
        covered = seen.aligned(cell)
        cells = Box(*(side // cell for side in covered)).grown(1).moved(1, 1)
        sums = sums[(slice(None), *cells.slices)]
        if self._separate:
            sums = self._summed_tints(sums, patch.field.number)
        colors = enlarge(self._colors(sums), cell)
        pixels = np.empty(patch.values.size, PACKED)
        pixels.reshape(patch.box.shape)[seen.within(patch.box)] = colors[seen.within(covered)]
        edge = patch.beside_contours() if self.smooth else np.empty(0, np.intp)
        edge_colors = mixed(background, pixels.take(edge), patch.coverage(edge))
        np.copyto(pixels, background, where=~patch.bands.view(bool))
        pixels[edge] = edge_colors
        return pixels
