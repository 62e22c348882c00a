"""Turning one frame's balls into stamps."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Floats, Integers, Steps, cropped, strips
from metaballs_cli.engine import crowds
from metaballs_cli.engine.buffer import Precision, Stamp
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.tables import BrushTables, Phase


class Batch(NamedTuple):
    """Balls that share a brush, at one moment."""

    tables: BrushTables
    centers: Integers  # in phases
    gains: Floats | None  # weigh each ball's planes
    share: float  # of their height that is left, while they fade


def faded(steps: Steps, share: float) -> Steps:
    if share == 1:
        return steps
    left = np.empty_like(steps)
    for rows in strips(steps.shape):
        left[..., rows, :] = steps[..., rows, :].astype(np.float32) * share
    return left


def _tiled(batch: Batch, grid: Grid) -> Batch:
    centers, originals = grid.tiled(batch.centers, batch.tables.box)
    return batch._replace(centers=centers, gains=None if batch.gains is None else batch.gains[originals])


def _one_by_one(batch: Batch, grid: Grid) -> Iterator[Stamp]:
    tables = batch.tables
    for index, (across, down) in enumerate(batch.centers.tolist()):
        x, phase_x = divmod(across, grid.phases)
        y, phase_y = divmod(down, grid.phases)
        visible = tables.box.moved(x, y) & grid.canvas
        if not visible:
            continue
        steps = faded(tables.part(visible.moved(-x, -y), Phase(phase_x, phase_y)), batch.share)
        if batch.gains is not None:
            steps = steps * batch.gains[index, :, None, None]
        yield Stamp(visible, steps, tables.peak)


def _is_crowd(batch: Batch) -> bool:
    return len(batch.centers) >= crowds.LEAST_BALLS and math.prod(batch.tables.box.size) <= crowds.MOST_AREA


def _crowd(batch: Batch, grid: Grid) -> crowds.Crowd | None:
    pixels, phases = np.divmod(batch.centers, grid.phases)
    seen = grid.touching(pixels, batch.tables.box)
    if not seen.any():
        return None
    return crowds.Crowd(
        brush=batch.tables.box,
        tables=faded(batch.tables.every_phase(), batch.share),
        pixels=pixels[seen],
        phases=phases[seen],
        gains=None if batch.gains is None else batch.gains[seen],
    )


def ball_stamps(batches: Iterable[Batch], grid: Grid, precision: Precision) -> Iterator[Stamp]:
    crowded = []
    for batch in batches:
        placed = _tiled(batch, grid) if grid.tile else batch
        if not _is_crowd(placed):
            yield from _one_by_one(placed, grid)
        elif crowd := _crowd(placed, grid):
            crowded.append(crowd)
    if crowded:
        yield crowds.summed(crowded, grid.canvas, precision)


def placed_copies(stamp: Stamp, grid: Grid) -> Iterator[Stamp]:
    """A ready-made stamp, tiled if the picture is, and cut to the canvas."""
    for x, y in grid.wraps(stamp.box):
        placed: Box = stamp.box.moved(round(x / grid.phases), round(y / grid.phases))
        if visible := placed & grid.canvas:
            yield Stamp(visible, cropped(stamp.steps, placed, visible), stamp.peak)
