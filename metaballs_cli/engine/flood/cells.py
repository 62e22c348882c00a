"""A coarse grid of smooth values, and its enlargement to pixels by a cubic B-spline.

The spline never overshoots, so what is empty or full in the cells is exactly that in the pixels.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from metaballs_cli.arrays import Box, Floats, Steps, strips
from metaballs_cli.engine.buffer import Precision

TAPS = 4  # cells that decide a pixel, each way
BLUR_REACH = 2.5  # deviations


def _weights(cell: int) -> Floats:
    """Of the four cells, for each pixel between the middle two."""
    done = np.arange(cell, dtype=np.float32) / cell
    left = 1 - done
    taps = [left**3, 4 - 6 * done**2 + 3 * done**3, 4 - 6 * left**2 + 3 * left**3, done**3]
    return np.stack(taps, axis=1) / 6


def softened(samples: Floats, deviation: float) -> Floats:
    """A Gaussian blur. `deviation` is in samples."""
    reach = math.ceil(BLUR_REACH * deviation)
    taps = np.exp(-0.5 * (np.arange(-reach, reach + 1, dtype=np.float32) / deviation) ** 2)
    taps /= taps.sum()
    for _ in range(samples.ndim):
        padded = np.pad(samples, ((reach, reach), (0, 0)), mode="edge")
        samples = np.ascontiguousarray((sliding_window_view(padded, len(taps), axis=0) @ taps).T)
    return samples


class Cells:
    """Samples `cell` pixels apart, over a canvas and as far beyond it as the spline looks."""

    def __init__(self, canvas: Box, cell: int) -> None:
        self._canvas = canvas
        self._cell = cell
        self._weights = _weights(cell)
        self._border = 1 if cell > 1 else 0

    def _middles(self, start: int, pixels: int) -> Floats:
        count = math.ceil(pixels / self._cell) + (TAPS - 1) * self._border
        return start + 0.5 + (np.arange(count, dtype=np.float32) - self._border) * self._cell

    def middles(self) -> tuple[Floats, Floats]:
        """Of the pixels that are sampled: each x, and each y."""
        width, height = self._canvas.size
        return self._middles(self._canvas.left, width), self._middles(self._canvas.top, height)

    def _felt(self, samples: Box) -> Box:
        """The pixels that these samples have a part in, in whole cells from the canvas's corner."""
        reach = (TAPS - 1) * self._border
        cells = Box(samples.left - reach, samples.top - reach, samples.right, samples.bottom)
        pixels = cells.scaled(self._cell)
        return pixels.moved(self._canvas.left, self._canvas.top) & self._canvas if samples else Box()

    def reaching(self, levels: Floats, least: float) -> Box:
        """The box around all pixels of `least` or more."""
        return self._felt(Box.around(levels, least))

    def enlarged(self, levels: Floats, box: Box, precision: Precision) -> Steps:
        """A new array of the steps in `box`. Only the part that is not full is worked out."""
        if self._cell == 1:
            return precision.steps(levels[box.within(self._canvas)])
        steps = np.full(box.shape, precision.top, precision.dtype)
        uneven = self._felt(Box.around(levels * precision.unit < precision.top)) & box
        if uneven:
            self._spread(levels * precision.unit + 0.5, uneven, steps[uneven.within(box)], precision.top)
        return steps

    def _spread(self, samples: Floats, box: Box, steps: Steps, top: int) -> None:
        """Fills `steps`, which covers `box`."""
        cell = self._cell
        wanted = box.moved(-self._canvas.left, -self._canvas.top)
        covered = wanted.aligned(cell)
        left, first, right, last = (side // cell for side in covered)
        near = samples[first : last + TAPS - 1, left : right + TAPS - 1]
        wide = (sliding_window_view(near, TAPS, axis=1) @ self._weights.T).reshape(len(near), -1)
        rows, columns = wanted.within(covered)
        windows = sliding_window_view(wide[:, columns], TAPS, axis=0).swapaxes(1, 2)
        width = box.size[0]
        for some in strips((len(windows), width * cell)):
            tall = (self._weights @ windows[some]).reshape(-1, width)
            start = some.start * cell - rows.start
            kept = tall[max(-start, 0) : len(steps) - start]
            steps[max(start, 0) : start + len(tall)] = kept.clip(0, top, out=kept)
