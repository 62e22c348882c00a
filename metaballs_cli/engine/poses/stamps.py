"""The stamps that poses add to one buffer: a pose while it holds, and the liquid while it flows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Integers, Steps, smoothstep, strips
from metaballs_cli.engine.buffer import Precision, Stamp
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.liquid import Sheet
from metaballs_cli.engine.poses.placing import SHAPES_KEPT, Poses
from metaballs_cli.engine.poses.shape import Details, Relief, regridded
from metaballs_cli.engine.recent import recent
from metaballs_cli.engine.stamps import faded, placed_copies
from metaballs_cli.scene.storyboard import Figure, Position

# The share of a morph, at each end, in which a figure hands over to liquid that still has its shape.
HANDOVER = 0.18
DISTANCE_STEPS = 32  # to a pixel, in the table of a wobbling pose's heights
WOBBLE_OF_DEPTH = 0.55  # how far the outline moves at most
# Ripples that cross the pose: each one's waves in a shorter side, across and down, and its cycles a second.
RIPPLES = ((3.1, 1.7, 0.45), (-2.3, 3.7, 0.35), (1.3, -4.3, 0.6), (-4.9, -0.9, 0.5))


def figure_shares(position: Position) -> dict[Figure, float]:
    """How much of its own height each figure has. The liquid has the rest."""
    if not position.is_morph:
        return {position.before: 1}
    leaving = 1 - float(smoothstep(0, HANDOVER, position.share))
    arriving = float(smoothstep(1 - HANDOVER, 1, position.share))
    return {position.before: leaving, position.after: arriving}


class Variant(NamedTuple):
    pose: int
    rounding: float


class _Wobbler(NamedTuple):
    """A pose's heights as a table over its distances, so that the outline can be moved cheaply."""

    entries: Integers
    table: Steps
    depth: float


class _Held(NamedTuple):
    stamp: Stamp
    details: Details
    wobbler: _Wobbler | None


class PoseStamps:
    """Adds heights. `settling` is the share of its levels that a stamp adds for the buffer to settle at them."""

    def __init__(self, layout: Layout, poses: Poses, *, grid: Grid, precision: Precision, settling: float) -> None:
        self._scene = layout.scene
        self._poses = poses
        self._morphs = layout.morphs
        self._grid = grid
        self._precision = precision
        self._settling = settling
        self._held = recent(self._new_held, SHAPES_KEPT)

    def _amounts(self, levels: Floats) -> Floats:
        return levels * self._settling

    def _wobbler(self, relief: Relief) -> _Wobbler:
        margin = relief.depth  # more than the outline ever moves
        lowest = math.floor(relief.distance.min() - margin) - 1
        distances = np.arange(lowest * DISTANCE_STEPS, (relief.distance.max() + margin + 1) * DISTANCE_STEPS)
        table = self._precision.steps(self._amounts(relief.profile(distances.astype(np.float32) / DISTANCE_STEPS)))
        return _Wobbler(np.rint((relief.distance - lowest) * DISTANCE_STEPS).astype(np.int32), table, relief.depth)

    def _new_held(self, variant: Variant) -> _Held:
        relief = self._poses.shape(variant.pose).relief(self._grid.scale, variant.rounding)
        steps = self._precision.steps(self._amounts(relief.levels))
        wobbler = self._wobbler(relief) if self._scene.wobble.highest else None
        peak = (wobbler.table if wobbler else steps).max()
        return _Held(Stamp(relief.box, steps, int(peak)), relief.details, wobbler)

    def _ripples(self, box: Box, frame: int, *, shorter: float) -> tuple[Floats, Floats]:
        """Two matrices whose product is the sum of the ripples over `box`, from -1 to 1. `shorter` is in pixels."""
        x = (np.arange(box.left, box.right) + 0.5) / shorter
        y = (np.arange(box.top, box.bottom) + 0.5) / shorter
        columns = []
        rows = []
        for across, down, rate in RIPPLES:
            cycles = max(1, round(rate * self._scene.seconds))  # whole, so that a loop closes
            along_x = math.tau * (across * x + cycles * frame / self._scene.frames)
            along_y = math.tau * down * y
            columns += [np.sin(along_x), np.cos(along_x)]
            rows += [np.cos(along_y), np.sin(along_y)]
        return np.array(rows, np.float32).T / len(RIPPLES), np.array(columns, np.float32)

    def _wobbled(self, held: _Held, frame: int) -> Steps:
        amount = self._scene.wobble.at(self._scene.moment(frame))
        if not (held.wobbler and amount):
            return held.stamp.steps
        entries, table, depth = held.wobbler
        by_row, by_column = self._ripples(held.stamp.box, frame, shorter=min(self._grid.picture))
        by_row *= amount * WOBBLE_OF_DEPTH * depth * DISTANCE_STEPS
        steps = np.empty_like(held.stamp.steps)
        for rows in strips(steps.shape):
            moves = (by_row[rows] @ by_column).astype(np.int32)
            table.take(entries[rows] + moves, out=steps[rows], mode="clip")
        return steps

    def _roundings(self, frame: int) -> dict[float, float]:
        """A rounding that changes is a blend of its two extremes. This gives each one's share."""
        curve = self._scene.round
        if curve.lowest == curve.highest:
            return {curve.lowest: 1}
        share = (curve.at(self._scene.moment(frame)) - curve.lowest) / (curve.highest - curve.lowest)
        return {curve.lowest: 1 - share, curve.highest: share}

    def _variant_stamp(self, variant: Variant, frame: int, share: float) -> Stamp:
        held = self._held(variant)
        return held.stamp._replace(steps=faded(self._wobbled(held, frame), share))

    def _pose_stamps(self, pose: int, frame: int, share: float) -> Iterator[Stamp]:
        for rounding, part in self._roundings(frame).items():
            if part:
                yield self._variant_stamp(Variant(pose, rounding), frame, share * part)

    def _on_grid(self, sheet: Sheet, values: Floats, *, overshoots: bool = True) -> tuple[Box, Floats]:
        return regridded(values, sheet.box, self._grid.picture / sheet.size, overshoots=overshoots)

    def _liquid_stamp(self, frame: int, share: float) -> Stamp:
        sheet = self._morphs.heights(frame)
        scale = share * self._settling * self._precision.unit
        box, amounts = self._on_grid(sheet, sheet.values * scale + 0.5)  # so that cutting to whole steps rounds
        peak = min(math.ceil(255 * scale), self._precision.top)
        steps = np.empty(box.shape, self._precision.dtype)
        for rows in strips(box.shape):
            steps[rows] = amounts[rows].clip(0, peak)
        return Stamp(box, steps, peak)

    def stamps(self, frame: int) -> Iterator[Stamp]:
        shares = figure_shares(self._scene.storyboard.at(frame))
        unplaced: list[Stamp] = []
        for figure, share in shares.items():
            if figure is not None and share:
                unplaced += self._pose_stamps(figure, frame, share)
        if liquid := 1 - sum(shares.values()):
            unplaced.append(self._liquid_stamp(frame, liquid))
        for stamp in unplaced:
            yield from placed_copies(stamp, self._grid)

    def ball_share(self, frame: int) -> float:
        """How much of their height the gathering balls have."""
        return figure_shares(self._scene.storyboard.at(frame)).get(None, 0)

    def details(self, frame: int) -> Details | None:
        """Those of the pose that holds at this frame, or nearly does."""
        for figure, share in figure_shares(self._scene.storyboard.at(frame)).items():
            if figure is not None and share > 0.5 and not self._scene.wobble.at(self._scene.moment(frame)):
                roundings = self._roundings(frame)
                return self._held(Variant(figure, max(roundings, key=roundings.__getitem__))).details
        return None
