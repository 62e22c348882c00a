"""Each ball has its own colour, and colours blend where balls merge."""

import math

import numpy as np

from metaballs_cli.arrays import Box, Colors, Floats
from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.tints import Tints
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.fills import Fill
from metaballs_cli.look.frames import ColorFrame, Frame, as_colors, mixed, pack, packed, unpack
from metaballs_cli.look.oklab import packed_from_oklab
from metaballs_cli.scene.bands import Bands
lazy from metaballs_cli.look.fills.source import SharpLogos

PALING = 0.4  # lightness gained for the chroma that opposed colours cancel
LEAST_CONTRAST = 1.3  # the power that favours the leading colour, among lone balls
MOST_CONTRAST = 4  # and in the thickest crowd
DEFAULT_FADING = 0.5  # the share of a trail that the default decay takes each frame
TRACE = 1e-20  # a weight far below any ball's, for cells that none reaches
LEAST_SHARE = 1e-6  # the power of 0, and of what is nearly 0, is slow
LEAST_CHROMA = 1e-6  # greys have none to divide by


class MixFill(Fill):
    true_color = True
    flat = False
    tints: Tints

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        self.tints = Tints(layout)
        self._logos = None
        if self.tints.source and layout.poses:
            self._logos = SharpLogos(layout, layout.poses, self.tints.source)
        stage = Stage.of(self.scene)
        self._stage_area = stage.width * stage.height
        # Trails longer than the default cover more ground.
        self._smear = math.sqrt(max(1, DEFAULT_FADING / (1 - self.scene.decay_factor)))

    def _contrast(self, number: int) -> float:
        """The more the balls overlap, the more evenly colours share a place, so the more the leader is favoured."""
        moment = self.scene.moment(number)
        covered = sum(len(members) * math.pi * spec.radius.at(moment) ** 2 for spec, members in self.layout.groups)
        overlap = covered * self._smear / self._stage_area
        return min(max(math.sqrt(overlap), LEAST_CONTRAST), MOST_CONTRAST)

    def _summed_tints(self, field: Field, cells: Box) -> Floats:
        """Planes of the total weight, and then of Oklab, chroma and alpha, each multiplied by it."""
        if field.tints is None:
            raise ValueError("the field has no tints, as no stage said that it needs them")
        planes: Floats = field.tints[(slice(None), *cells.slices)]
        if not self.tints.separate:
            return planes
        shares = planes[1:] / (planes[0] + TRACE)
        shares += LEAST_SHARE
        shares **= self._contrast(field.number)
        sums: Floats = np.einsum("ct,cyx->tyx", self.tints.vectors(field.number), shares)
        return sums

    def _averaged(self, sums: Floats) -> Colors:
        """An average in Oklab is greyer than its parts.

        Neighbouring hues get their chroma back. Opposed ones have no hue between them that the user chose, so they
        meet in a paler seam, as lights do.
        """
        first_tint = self.tints.vectors(0)[0, 1:, None, None]
        means = sums[1:] + first_tint * TRACE
        means /= sums[0] + TRACE
        lightness, green_red, blue_yellow, chroma, alpha = means
        kept = np.sqrt(green_red * green_red + blue_yellow * blue_yellow)
        boost = 1 + (chroma - kept) / (chroma + LEAST_CHROMA)
        lightness += PALING * (chroma - kept * boost)
        return packed_from_oklab((lightness, green_red * boost, blue_yellow * boost), alpha)

    def _cut_out(self, pixels: Colors, coverage: Coverage, background: Colors) -> None:
        """Puts the background outside the blobs, in place. `pixels` covers `coverage.shown`."""
        inside = coverage.levels_reached()
        outside = coverage.cropped(inside) == 0
        if not self.smooth:
            np.copyto(pixels, background, where=outside)
            return
        places, edge = coverage.only_shown(coverage.beside_contours(inside))
        edge_colors = mixed(background, pixels[edge], coverage.shares(places))
        np.copyto(pixels, background, where=outside)
        pixels[edge] = edge_colors

    def draw(self, coverage: Coverage, bands: Bands) -> Frame:
        if not coverage.shown:
            return ColorFrame.blank(coverage.size, bands.background)
        grid = Grid(coverage.shown, coverage.field.cell)
        colors = self._averaged(self._summed_tints(coverage.field, grid.bordered))
        pixels = as_colors(grid.enlarged(unpack(colors)))
        if self._logos:
            self._logos.paint(pixels, coverage.shown, coverage.field.number)
        self._cut_out(pixels, coverage, pack([bands.background]))
        return ColorFrame(coverage.size, coverage.shown, pixels, packed(bands.background))
