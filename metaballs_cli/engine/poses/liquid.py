"""The beads of a morph as heights. Where they pile up they swell, so that the amount of ink stays about the same."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, smoothstep
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses import beads
from metaballs_cli.engine.poses.beads import LEAST_SPREAD, OUTLINE_DENSITY, Beads, Places
from metaballs_cli.engine.poses.flow import Flow
from metaballs_cli.engine.poses.shape import PEAK, Small, edge_level, small_grid
from metaballs_cli.engine.recent import recent
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene.seeds import Chance
from metaballs_cli.scene.storyboard import Figure

CELL = 1.5  # pixels of the small grid to a cell of the heights
COLOR_CELL = 4  # and of the colours that beads carry
COLOR_SPREAD = 1.3  # times a bead's own, so that all that shows has a colour
REACH = 3.5  # spreads, beyond which a bead adds nothing that shows
SHOWN_SPREADS = 2  # within which a bead shows
FAINTEST_EXPONENT = -30  # any fainter, and multiplying would be slow
MOST_DENSITY = 1.05  # beads in a denser pile swell
LEAST_DENSITY = 0.72  # and thinly spread ones draw in, so that none vanishes
SWELLING_ROUNDS = 3
SETTLED = 0.08  # of its way, within which it does neither
BALL_KEPT = 0.2  # of its way, for which a bead keeps some of its ball's own size
STEEPNESS = 3.2  # the power of the density in the heights, which gives the liquid the same bands as a stroke
MOST_LEVEL = 255
OUTSIDE_CELLS = 12  # worked out beyond the picture, for a look's margin
FLOWS_KEPT = 3
FRAMES_KEPT = 16


class Sheet(NamedTuple):
    """Values over a box of some grid, whose whole picture has `size` cells."""

    box: Box
    values: Floats
    size: Floats


class Liquid(NamedTuple):
    """One frame of a morph."""

    flow: Flow
    done: Floats  # how much of its way each bead has come
    places: Places
    ink: Floats
    spreads: Floats


def _gaussians(squared_distances: Floats, spreads: Floats) -> Floats:
    exponents = squared_distances * (-0.5 / np.square(spreads)).astype(np.float32)
    np.maximum(exponents, FAINTEST_EXPONENT, out=exponents)
    return np.exp(exponents, out=exponents)


def _swollen(places: Places, ink: Floats, spreads: Floats) -> Floats:
    """Spreads with which every bead lies about as densely as in a stroke."""
    x = places.real.astype(np.float32)
    y = places.imag.astype(np.float32)
    squared_distances = np.square(x[:, None] - x) + np.square(y[:, None] - y)
    for _ in range(SWELLING_ROUNDS):
        peaks = (ink / (math.tau * spreads**2)).astype(np.float32)
        density = _gaussians(squared_distances, spreads) @ peaks
        spreads = spreads * np.sqrt(density / density.clip(LEAST_DENSITY, MOST_DENSITY))
        spreads = np.maximum(spreads, LEAST_SPREAD)
    return spreads


def _lone_spreads(figure: Beads) -> Floats:
    """Those that its beads have on their own. A ball's are smaller than the ball."""
    if figure.balls is None:
        return figure.spreads
    return beads.spreads_for(figure.ink)


def _unrest(flow: Flow, done: Floats) -> Floats:
    """0 for a bead that lies in a pose, whose spread is right as it is."""
    unrest = np.ones_like(done)
    for figure, away in ((flow.before, done), (flow.after, 1 - done)):
        if figure.balls is None:
            unrest *= smoothstep(0, SETTLED, away)
    return unrest


class Morphs:
    """The liquid at any frame that lies between two figures."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._scene = layout.scene
        self._grid = small_grid(layout.scene)
        self._edge = edge_level(layout.scene)
        self._seed = int(Chance(layout.scene.seed)() * 2**32)
        self.flow = recent(self._new_flow, FLOWS_KEPT)
        self.at = lru_cache(FRAMES_KEPT)(self._liquid)
        self.density = lru_cache(FRAMES_KEPT)(self._density)
        self.heights = lru_cache(FRAMES_KEPT)(self._heights)

    def _small(self, figure: Figure) -> Small | None:
        if figure is None or self._layout.poses is None:
            return None
        return self._layout.poses.shape(figure).small(self._scene.round.mean)

    def _beads_wanted(self, small: Small | None) -> float:
        return beads.beads_wanted_by_pose(small) if small else beads.beads_wanted_by_balls(self._layout)

    def _beads(self, small: Small | None, frame: float, count: int) -> Beads:
        return beads.pose_beads(small, count) if small else beads.ball_beads(self._layout, round(frame), count)

    def _new_flow(self, index: int) -> Flow:
        passage = self._scene.storyboard.passages[index]
        start, end = self._scene.storyboard.span(index)
        before = self._small(passage.before)
        after = self._small(passage.after)
        count = beads.bead_count(max(self._beads_wanted(before), self._beads_wanted(after)))
        own_seed = self._seed + (index << 16)
        return Flow(self._beads(before, start, count), self._beads(after, end, count), own_seed)

    def _in_region(self, places: Places, spreads: Floats) -> Places:
        """A region holds the drops as it holds the balls, unless the poses were placed elsewhere."""
        if not self._scene.region or any(pose.place for pose in self._scene.poses):
            return places
        stage = Stage.of(self._scene)
        margin = SHOWN_SPREADS * spreads[:, None]
        low = stage.corner * self._grid + margin
        high = (stage.corner + stage.shares) * self._grid - margin
        return beads.as_places(np.stack([places.real, places.imag], axis=-1).clip(low, np.maximum(low, high)))

    def _liquid(self, frame: int) -> Liquid:
        position = self._scene.storyboard.at(frame)
        flow = self.flow(position.passage)
        done = flow.done(position.share)
        ends = ((flow.before, 1 - done), (flow.after, done))
        places = flow.places(done)
        for figure, nearness in ends:
            if figure.balls is not None:  # they go on wandering
                places += (beads.ball_places(self._layout, frame)[figure.balls] - figure.places) * nearness
        ink = flow.before.ink * (1 - done) + flow.after.ink * done
        spreads = np.sqrt(_lone_spreads(flow.before) ** 2 * (1 - done) + _lone_spreads(flow.after) ** 2 * done)
        spreads += (_swollen(places, ink, spreads) - spreads) * _unrest(flow, done)
        for figure, nearness in ends:
            if figure.balls is not None:
                spreads += (figure.spreads - spreads) * smoothstep(1 - BALL_KEPT, 1, nearness)
        return Liquid(flow, done, self._in_region(places, spreads), ink, spreads)

    def _summed(self, liquid: Liquid, weights: Floats, cell: float) -> Sheet:
        """The beads' density, weighed by each row of `weights`. A Gaussian is the product of a column and a row."""
        size = self._grid / cell
        x = (liquid.places.real / cell).astype(np.float32)
        y = (liquid.places.imag / cell).astype(np.float32)
        spreads = (liquid.spreads / cell)[:, None]
        reach = REACH * spreads.ravel()
        reached = Box(int(min(x - reach)), int(min(y - reach)), int(max(x + reach)) + 1, int(max(y + reach)) + 1)
        picture = Box(0, 0, math.ceil(size[0]), math.ceil(size[1]))
        box = reached & picture.grown(max(picture.size) // 2 if self._scene.tile else OUTSIDE_CELLS)
        across = _gaussians(np.square(np.arange(box.left, box.right, dtype=np.float32) + 0.5 - x[:, None]), spreads)
        down = _gaussians(np.square(np.arange(box.top, box.bottom, dtype=np.float32) + 0.5 - y[:, None]), spreads)
        peaks = (weights * liquid.ink / (math.tau * liquid.spreads**2)).astype(np.float32)
        return Sheet(box, (down.T * peaks[:, None]) @ across, size)

    def ball_likeness(self, liquid: Liquid) -> float:
        """1 while the beads are still scattered balls, and 0 by the time that they are strokes."""
        done = float(liquid.done.mean())
        if liquid.flow.before.balls is not None:
            return 1 - done
        return 0 if liquid.flow.after.balls is None else done

    def _density(self, frame: int) -> Sheet:
        liquid = self.at(frame)
        sheet = self._summed(liquid, np.ones((1, len(liquid.ink))), CELL)
        return sheet._replace(values=sheet.values[0])

    def _heights(self, frame: int) -> Sheet:
        liquid = self.at(frame)
        sheet = self.density(frame)
        ratio = sheet.values / OUTLINE_DENSITY
        steep = np.maximum(ratio, 1e-3) ** STEEPNESS  # the power of nearly 0 is slow
        levels = PEAK * steep / (steep + (PEAK / self._edge - 1))
        if likeness := self.ball_likeness(liquid):
            levels += (np.minimum(ratio * self._edge, MOST_LEVEL) - levels) * likeness
        return sheet._replace(values=levels)

    def carried(self, frame: int, values: Floats) -> Sheet:
        """Planes of what the beads carry, shaped (planes, beads), weighed by their density."""
        liquid = self.at(frame)
        spreads = np.maximum(liquid.spreads * COLOR_SPREAD, COLOR_CELL)
        return self._summed(liquid._replace(spreads=spreads), values, COLOR_CELL)
