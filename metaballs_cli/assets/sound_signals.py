"""From a sound's loudness to signals from 0 to 1, each scaled to the track."""

from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from metaballs_cli.arrays import Bytes, Floats
from metaballs_cli.assets.sound_loudness import READINGS_A_SECOND, Loudness, Pitches, measure


class Range(NamedTuple):
    pitches: Pitches
    faintest: float  # decibels from the whole sound's peaks. A range that is fainter is not turned up any further


RANGES = {
    "level": Range((20, 12_000), faintest=0),
    "bass": Range((20, 160), faintest=-9),
    "mid": Range((300, 3000), faintest=-20),
    "treble": Range((5000, 12_000), faintest=-32),
}
BANDS = 24
# Even steps of pitch above the bass, and no band narrower than the window can tell apart.
BAND_KNEE = 150  # hertz
BAND_EDGES = np.geomspace(35 + BAND_KNEE, 11_000 + BAND_KNEE, BANDS + 1) - BAND_KNEE
BAND_FAINTEST = np.linspace(-18, -36, BANDS)  # music has less of each higher band
SPECTRUM = [Range(pitches, faintest) for pitches, faintest in zip(pairwise(BAND_EDGES), BAND_FAINTEST, strict=True)]

QUIETEST_TRACK = -50  # decibels from full scale; a quieter one is hiss, and is not turned up any further
QUIETEST_RANGE = -62
LOUDEST_HISS = -60  # a background up to this is taken for hiss...
HISS_JITTER = 2.5  # ...whose readings reach this many times their usual low
PEAK_READINGS = 64  # half a second, which holds a beat
PEAK_PERCENTILE = 85  # of those stretches' peaks, so that one bang does not flatten the rest
SILENT_SHARE = 0.03  # of the highest peak; a stretch below it has no say in the scale
BACKGROUND_PERCENTILE = 10
BACKGROUND_SHARES = (0.08, 0.5)  # of the peak: the least and the most that is taken for background, and shown as 0
FALL_SECONDS = 0.16  # to fall by a factor of e
FULL = 255  # a signal of 1, as it is kept
TAIL_READINGS = 128  # of silence after the end, in which every signal falls to 0

ONSET_READINGS = 3  # an onset is a rise within this time...
ONSET_RISE = 0.3  # ...of this much
ONSET_GAP_READINGS = 8  # onsets closer than this are one
WEAKEST_PULSE = 0.5  # the beat of an onset that adds nothing to the level


class Sound:
    """A track's signals. Each has a row of readings, and the spectrum has a row for each band."""

    def __init__(self, rows: dict[str, Bytes], seconds: float) -> None:
        self._rows = rows
        self.seconds = seconds

    def highest(self, name: str, *, bands: slice, start: float, end: float) -> float:
        """The signal's peak between two times, which is 0 once the sound has died away."""
        first = max(round(start * READINGS_A_SECOND), 0)
        last = max(round(end * READINGS_A_SECOND), first + 1)
        peaks = self._rows[name][bands, first:last].max(axis=1, initial=0)
        # Between the mean, which a pure note barely moves, and the loudest band, which is seldom at rest.
        return float(peaks.mean() + peaks.max()) / 2 / FULL


def _amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def _usual_peak(readings: Floats) -> float:
    peaks = np.maximum.reduceat(readings, np.arange(0, len(readings), PEAK_READINGS))
    return float(np.percentile(peaks[peaks >= peaks.max() * SILENT_SHARE], PEAK_PERCENTILE))


def _scaled(readings: Floats, *, least_peak: float) -> Floats:
    """0 at the track's background, and 1 at its usual peaks."""
    peak = max(_usual_peak(readings), least_peak)
    least, most = BACKGROUND_SHARES
    low = float(np.percentile(readings, BACKGROUND_PERCENTILE))
    hiss = min(low * HISS_JITTER, _amplitude(LOUDEST_HISS))
    peak = max(peak, hiss / most)
    background = min(max(low, hiss, least * peak), most * peak)
    return np.pad(((readings - background) / (peak - background)).clip(0, 1), (0, TAIL_READINGS))


def _falling(values: Floats) -> Floats:
    """It rises with `values`, and falls no faster than FALL_SECONDS. In logarithms, that is a running maximum."""
    fallen = np.arange(len(values)) / (FALL_SECONDS * READINGS_A_SECOND)
    logarithms = np.log(np.maximum(values, 0.1 / FULL))
    falling: Floats = np.exp((np.maximum.accumulate(logarithms + fallen) - fallen).astype(np.float32))
    return falling


def _beat(signals: dict[str, Floats]) -> Floats:
    """A pulse wherever one of the signals leaps. The louder the sound is there, the higher the pulse."""
    rises = np.zeros_like(signals["level"])
    for signal in signals.values():
        earlier = np.pad(signal, (ONSET_READINGS, 0))[: len(signal)]
        rises = np.maximum(rises, signal - earlier)
    leaps = rises > ONSET_RISE
    just_before = sliding_window_view(np.pad(leaps, (ONSET_GAP_READINGS, 0))[:-1], ONSET_GAP_READINGS)
    onsets = np.flatnonzero(leaps & ~just_before.any(axis=1))
    pulses = np.zeros_like(rises)
    pulses[onsets] = WEAKEST_PULSE + (1 - WEAKEST_PULSE) * signals["level"][onsets + ONSET_READINGS]
    return _falling(pulses)


def _as_bytes(signal: Floats) -> Bytes:
    return np.rint(signal * FULL).astype(np.uint8)


def _signals_of(loudness: Loudness, ranges: list[Range]) -> dict[str, Bytes]:
    """`ranges` are those that were measured: the named ones, with the level first, and then the spectrum's."""
    track_peak = max(_usual_peak(loudness.of_range(0)), _amplitude(QUIETEST_TRACK))

    def signal(index: int) -> Floats:
        least_peak = max(track_peak * _amplitude(ranges[index].faintest), _amplitude(QUIETEST_RANGE))
        return _falling(_scaled(loudness.of_range(index), least_peak=least_peak))

    named = {name: signal(index) for index, name in enumerate(RANGES)}
    named["beat"] = _beat(named)
    rows = {name: _as_bytes(values)[None] for name, values in named.items()}
    rows["spectrum"] = np.array([_as_bytes(signal(index)) for index in range(len(RANGES), len(ranges))])
    return rows


@lru_cache(maxsize=2)
def _analysed(file: Path, version: tuple[int, ...]) -> Sound:
    ranges = [*RANGES.values(), *SPECTRUM]
    loudness = measure(file, [each.pitches for each in ranges])
    return Sound(_signals_of(loudness, ranges), loudness.seconds)


def analyse(file: Path) -> Sound:
    """Asking again costs nothing, until the file changes."""
    status = file.stat()
    return _analysed(file, version=(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
