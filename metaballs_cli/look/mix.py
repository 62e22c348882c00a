"""Each ball has its own colour, and colours blend where balls merge."""

import math

import numpy as np

from metaballs_cli.arrays import Array, Box
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.tints import Tints
from metaballs_cli.look.coverage import Patch
from metaballs_cli.look.enlarge import enlarge
from metaballs_cli.look.frames import PACKED, mixed, pack
from metaballs_cli.look.ramps import packed_from_oklab
from metaballs_cli.look.style import BaseStyle
from metaballs_cli.scene.bands import Bands

PALING = 0.4  # lightness gained for the chroma that opposed colours cancel
CONTRAST = (1.3, 4)  # the power that favours the leading colour: among lone balls, and in the thickest crowd


class Style(BaseStyle):
    true_color, flat = True, False

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        self._tints = Tints(layout)
        self._groups, self._stage = layout.groups, Stage.of(self.scene)
        self.needs = self.needs._replace(tints=self._tints)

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
        return np.asarray(np.einsum("ct,cyx->tyx", self._tints.vectors(number), shares))

    def _colors(self, sums: Array) -> Array:
        """An average in Oklab is greyer than its parts.

        Neighbouring hues get their chroma back. Opposed ones have no hue between them that the user chose, so they
        meet in a paler seam, as lights do.
        """
        trace = self._tints.vectors(0)[0, 1:, None, None] * 1e-20  # a colour for cells that no ball reaches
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
        if self._tints.separate:
            sums = self._summed_tints(sums, patch.field.number)
        colors = enlarge(self._colors(sums), cell)
        pixels = np.empty(patch.values.size, PACKED)
        pixels.reshape(patch.box.shape)[seen.within(patch.box)] = colors[seen.within(covered)]
        edge = patch.beside_contours() if self.smooth else np.empty(0, np.intp)
        edge_colors = mixed(background, pixels.take(edge), patch.coverage(edge))
        np.copyto(pixels, background, where=~patch.bands.view(bool))
        pixels[edge] = edge_colors
        return pixels
