"""A small synthesised piece of music, for the presets, examples and pages that need a sound."""

import atexit
import shutil
import tempfile
import wave
from functools import cache
from pathlib import Path

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.catalog.presets import PRESET_FOLDER

RATE = 44_100
BEAT_SECONDS = 0.5
BEATS = 8
TUNE = (440, 523, 659, 880, 784, 1319, 587, 1047)  # hertz, a note to a beat


def _times(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def _noise(seconds: float, *, low: float, high: float) -> Floats:
    """Between two pitches, with a peak of 1."""
    count = len(_times(seconds))
    spectrum = np.fft.rfft(np.random.RandomState(0).standard_normal(count))
    pitches = np.fft.rfftfreq(count, 1 / RATE)
    noise = np.fft.irfft(spectrum * ((pitches > low) & (pitches < high)), count)
    return noise / np.abs(noise).max()


def kick() -> Floats:
    time = _times(0.4)
    pitch = 50 + 70 * np.exp(-time / 0.03)
    return 0.55 * np.sin(2 * np.pi * np.cumsum(pitch) / RATE) * np.exp(-time / 0.07)


def snare() -> Floats:
    return 0.45 * _noise(0.3, low=250, high=7000) * np.exp(-_times(0.3) / 0.06)


def hi_hat() -> Floats:
    return 0.2 * _noise(0.12, low=6000, high=16_000) * np.exp(-_times(0.12) / 0.02)


def note(pitch: float) -> Floats:
    time = _times(0.8)
    tone = sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic**1.5 for harmonic in (1, 2, 3, 4))
    return 0.09 * tone * np.exp(-time / 0.15) * np.minimum(time / 0.004, 1)


def mixed(hits: list[tuple[float, Floats]], seconds: float) -> Floats:
    """Each hit is a time and a sound."""
    samples = np.zeros(round(seconds * RATE))
    for time, sound in hits:
        stretch = samples[round(time * RATE) :][: len(sound)]
        stretch += sound[: len(stretch)]
    return samples


def write_wav(file: Path | str, samples: Floats) -> Path:
    with wave.open(str(file), "wb") as output:
        output.setparams((1, 2, RATE, 0, "NONE", ""))
        output.writeframes(np.rint(samples.clip(-1, 1) * 32_767).astype("<i2").tobytes())
    return Path(file)


@cache
def demo_track() -> Path:
    """Four seconds of drums and a tune, in a file that lasts as long as the process."""
    hits = []
    for beat in range(BEATS):
        time = beat * BEAT_SECONDS
        offbeat = time + BEAT_SECONDS / 2
        hits += [(time, kick()), (offbeat, hi_hat()), (offbeat, note(TUNE[beat]))]
        if beat % 2:
            hits.append((time, snare()))
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return write_wav(Path(folder) / "track.wav", mixed(hits, BEATS * BEAT_SECONDS))


def sound_for(scene_file: Path) -> dict[str, Path]:
    """The settings that a scene file needs beside it: the track, if it asks for one."""
    return {"audio": demo_track()} if "--audio" in scene_file.read_text(encoding="utf-8") else {}


def sound_for_preset(name: str) -> dict[str, Path]:
    return sound_for(PRESET_FOLDER / f"{name}.toml")
