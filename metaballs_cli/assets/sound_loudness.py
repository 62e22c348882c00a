"""How loud a sound is in each range of frequencies, many times a second."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from metaballs_cli.arrays import Floats
from metaballs_cli.assets.sound import SAMPLE_RATE, decoded

WINDOW = 768  # samples, 32 ms: any longer smears a drum hit, and any shorter cannot tell bass from the rest
HOP = 192  # samples between readings
READINGS_A_SECOND = SAMPLE_RATE / HOP
READINGS_AT_ONCE = 256  # their windows stay in the processor's cache
LOUDEST_SAMPLE = 100  # times full scale; a float file can hold anything

type Pitches = tuple[float, float]  # in hertz, from and to


class Loudness(NamedTuple):
    """Root mean squares, where full scale is 1. Reading n is centred on n / READINGS_A_SECOND."""

    pieces: list[NDArray[np.float16]]  # a row for each range. They are never joined, which would double the memory
    seconds: float

    def of_range(self, index: int) -> Floats:
        return np.concatenate([piece[index] for piece in self.pieces]).astype(np.float32)


def _bin_weights(ranges: Sequence[Pitches], taper: Floats) -> Floats:
    """What turns a window's squared spectrum into each range's power. A bin on an edge is shared."""
    width = SAMPLE_RATE / WINDOW
    centers = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)[:, None]
    lows, highs = np.array(ranges).T
    overlap = np.minimum(centers + width / 2, highs) - np.maximum(centers - width / 2, lows)
    to_power = 2 * WINDOW / np.square(taper).sum()
    weights: Floats = (overlap.clip(0) / width * to_power).astype(np.float32)
    return weights


def _readings(samples: Floats, taper: Floats, weights: Floats) -> NDArray[np.float16]:
    windows = sliding_window_view(samples, WINDOW)[::HOP]
    # Without the offset, which some recorders add and nobody hears.
    centered = windows - windows.mean(axis=1, keepdims=True)
    spectra = np.fft.rfft(centered * taper, norm="forward")  # with this norm numpy stays in 32 bits, and is far faster
    power = np.square(spectra.real) + np.square(spectra.imag)
    in_ranges = (power[:, None] @ weights)[:, 0]  # row by row, or BLAS starts threads that spin while ffmpeg works
    readings: NDArray[np.float16] = np.sqrt(in_ranges).T.astype(np.float16)
    return readings


def measure(file: Path, ranges: Sequence[Pitches]) -> Loudness:
    taper = np.hanning(WINDOW).astype(np.float32)
    weights = _bin_weights(ranges, taper)
    pieces = []
    count = 0
    waiting: Floats = np.zeros(WINDOW // 2, np.float32)
    with closing(decoded(file, piece_samples=READINGS_AT_ONCE * HOP)) as stream:
        for data in stream:
            samples = np.nan_to_num(np.frombuffer(data, "<f4")).clip(-LOUDEST_SAMPLE, LOUDEST_SAMPLE)
            count += len(samples)
            waiting = np.concatenate([waiting, samples])
            if len(waiting) >= WINDOW:
                pieces.append(_readings(waiting, taper, weights))
                waiting = waiting[pieces[-1].shape[1] * HOP :]
    if not pieces:  # it is shorter than a window
        pieces.append(_readings(np.pad(waiting, (0, WINDOW)), taper, weights))
    return Loudness(pieces, seconds=count / SAMPLE_RATE)
