"""How far each pixel is from an outline, to a fraction of a pixel."""

import numpy as np

from metaballs_cli.arrays import Floats, smoothstep

EXACT_WITHIN = 0.5  # pixels from the outline
SMOOTH_BEYOND = 3
THINNEST_LINE = 1.15  # pixels: it then covers more than half of a pixel, wherever it lies
FAINTEST_LINE = 0.08  # anything thinner is as likely to be a speck
REACH_A_SOFTENING = 6  # pixels of reach for each pass of the blur


def _along_rows(coverage: Floats, reach: int) -> Floats:
    """The distance to the nearest point in the same row where the outline crosses it."""
    before = coverage[:, :-1] - 0.5
    after = coverage[:, 1:] - 0.5
    crosses = (before < 0) != (after < 0)
    columns = np.arange(coverage.shape[1], dtype=np.float32)
    crossing = columns[:-1] + before / np.where(crosses, before - after, 1)
    last_crossing = np.maximum.accumulate(np.where(crosses, crossing, -reach), axis=1)
    next_crossing = np.minimum.accumulate(np.where(crosses, crossing, len(columns) + reach)[:, ::-1], axis=1)[:, ::-1]
    along = np.full(coverage.shape, reach, np.float32)
    along[:, 1:] = columns[1:] - last_crossing
    np.minimum(along[:, :-1], next_crossing - columns[:-1], out=along[:, :-1])
    return along.clip(0, reach)


def _to_row_crossings(coverage: Floats, reach: int) -> Floats:
    """The distance to the nearest point where the outline crosses any row."""
    squared = np.square(_along_rows(coverage, reach))
    nearest = squared.copy()
    for rows in range(1, reach):
        np.minimum(nearest[rows:], squared[:-rows] + rows * rows, out=nearest[rows:])
        np.minimum(nearest[:-rows], squared[rows:] + rows * rows, out=nearest[:-rows])
    return np.sqrt(nearest)


def softened(values: Floats) -> Floats:
    padded = np.pad(values, 1, mode="edge")
    across = (padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]) / 4
    return (across[:-2] + 2 * across[1:-1] + across[2:]) / 4


def signed_distance(coverage: Floats, reach: int) -> Floats:
    """Pixels to the outline, up to `reach`, and positive inside."""
    distance = np.minimum(_to_row_crossings(coverage, reach), _to_row_crossings(coverage.T.copy(), reach).T)
    return np.where(coverage >= 0.5, distance, -distance)


def smooth_distance(coverage: Floats, reach: int) -> Floats:
    """The same, without the pixel grid's streaks away from the outline, which lighting would show."""
    exact = signed_distance(coverage, reach)
    smooth = exact
    for _ in range(reach // REACH_A_SOFTENING):
        smooth = softened(smooth)
    share: Floats = smoothstep(EXACT_WITHIN, SMOOTH_BEYOND, np.abs(exact))
    return exact + (smooth - exact) * share


def _around(values: Floats, combine: np.ufunc) -> Floats:
    """The sum or the largest of each pixel and its eight neighbours."""
    padded = np.pad(values, 1)
    across = combine(combine(padded[:, :-2], padded[:, 1:-1]), padded[:, 2:])
    combined: Floats = combine(combine(across[:-2], across[1:-1]), across[2:])
    return combined


def with_hairlines_kept(coverage: Floats) -> Floats:
    """A line thinner than a pixel gets enough ink to have an outline."""
    line_width = _around(_around(coverage, np.add), np.maximum) / 3
    gain = THINNEST_LINE / line_width.clip(FAINTEST_LINE, THINNEST_LINE)
    kept: Floats = (coverage * gain).clip(0, 1)
    return kept
