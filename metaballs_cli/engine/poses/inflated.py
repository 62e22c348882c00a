"""The stamps that poses add to the heights that a finish lights."""

import math
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, smoothstep, strips
from metaballs_cli.engine.buffer import Precision, Stamp
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.beads import OUTLINE_DENSITY
from metaballs_cli.engine.poses.liquid import Sheet
from metaballs_cli.engine.poses.placing import SHAPES_KEPT, Poses
from metaballs_cli.engine.poses.shape import PULL, SKIRT, edge_level, small_grid, stroke_depth
from metaballs_cli.engine.poses.stamps import WOBBLE_OF_DEPTH, PoseStamps, Variant
from metaballs_cli.engine.recent import recent
from metaballs_cli.engine.roundness import pose_roundness, roundness
from metaballs_cli.engine.stamps import faded

PLUMPNESS = 3.0  # with 2 a lone bead would be a hemisphere; a pool of them is flatter
SOFT_MAXIMUM = 6  # the power with which two heights are summed, so that the higher wins without a crease
LEAST_DENSITY = 1e-4  # of the outline's, to take the logarithm of
FADING_FROM = 0.4  # of the outline's density
FADED_OUT = 0.002


class _Swollen(NamedTuple):
    """A pose on the small grid."""

    sheet: Sheet  # of levels
    wobble: Floats  # what a full ripple adds to their logarithm


class InflatedStamps(PoseStamps):
    """Its levels are `edge * exp((height / roundness) ** 2)`, from which a lit surface gets the height back."""

    def __init__(self, layout: Layout, poses: Poses, *, grid: Grid, precision: Precision, settling: float) -> None:
        super().__init__(layout, poses, grid=grid, precision=precision, settling=settling)
        self._layout = layout
        self._small_grid = small_grid(layout.scene)
        self._edge = edge_level(layout.scene)
        self._swollen = recent(self._new_swollen, SHAPES_KEPT)
        self._resting = recent(self._new_resting, SHAPES_KEPT)

    def _new_swollen(self, variant: Variant) -> _Swollen:
        shape = self._poses.shape(variant.pose)
        small = shape.small(variant.rounding)
        squared_height, slope, skirt = shape.inflation(variant.rounding)
        scale = float(pose_roundness(self._layout, variant.pose) * min(self._small_grid)) ** -2
        levels = self._edge * np.exp(squared_height * scale) * skirt
        # A ball that reaches out over the buffer's own long skirt must find heights there too.
        nearness = (1 + small.distance / (PULL * float(min(self._small_grid)))).clip(0, 1)
        least = self._edge * SKIRT * nearness * nearness
        levels = (levels**SOFT_MAXIMUM + least**SOFT_MAXIMUM) ** (1 / SOFT_MAXIMUM)
        wobble = slope * (scale * WOBBLE_OF_DEPTH * stroke_depth(small.distance))
        return _Swollen(Sheet(small.box, levels, self._small_grid), wobble)

    def _stamp(self, sheet: Sheet, share: float) -> Stamp:
        box, amounts = self._on_grid(sheet, sheet.values * (share * self._settling * self._precision.unit))
        steps = np.empty(box.shape, self._precision.dtype)
        for rows in strips(box.shape):
            steps[rows] = amounts[rows].clip(0, self._precision.top)
        return Stamp(box, steps, int(steps.max(initial=0)))

    def _new_resting(self, variant: Variant) -> Stamp:
        return self._stamp(self._swollen(variant).sheet, share=1)

    def _variant_stamp(self, variant: Variant, frame: int, share: float) -> Stamp:
        amount = self._scene.wobble.at(self._scene.moment(frame))
        if not amount:
            stamp = self._resting(variant)
            return stamp._replace(steps=faded(stamp.steps, share))
        sheet, wobble = self._swollen(variant)
        by_row, by_column = self._ripples(sheet.box, frame, shorter=min(self._small_grid))
        return self._stamp(sheet._replace(values=sheet.values * np.exp(by_row @ by_column * amount * wobble)), share)

    def _liquid_stamp(self, frame: int, share: float) -> Stamp:
        """A power of the density. A bead's logarithm is a parabola, and the power makes it as tall as it is wide."""
        liquid = self._morphs.at(frame)
        sheet = self._morphs.density(frame)
        squared_spread = np.average(np.square(liquid.spreads), weights=liquid.ink)
        power = PLUMPNESS * squared_spread / (roundness(self._layout, frame) * min(self._small_grid)) ** 2
        power = min(float(power), 1)
        power += (1 - power) * self._morphs.ball_likeness(liquid)
        logarithm = np.log(np.maximum(sheet.values / OUTLINE_DENSITY, LEAST_DENSITY))
        skirt = smoothstep(math.log(FADED_OUT), math.log(FADING_FROM), logarithm)
        return self._stamp(sheet._replace(values=self._edge * np.exp(power * logarithm) * skirt), share)
