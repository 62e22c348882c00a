"""How close a written file is to the frames that went into it."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice, repeat
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from PIL import Image, ImageSequence

STRIDE = 5  # frames; neighbours are so alike that a sample will do
VIDEO_SUFFIXES = (".mp4", ".webm", ".mov")


def decoded(file: Path, gif_fps: Fraction | None) -> Iterator[bytes]:
    """Each frame's RGB."""
    if file.suffix in VIDEO_SUFFIXES:
        yield from islice(imageio_ffmpeg.read_frames(str(file)), 1, None)  # the first item describes the stream
        return
    with Image.open(file) as image:
        for frame in ImageSequence.Iterator(image):
            count = round(frame.info["duration"] * gif_fps / 1000) if gif_fps else 1
            yield from repeat(frame.convert("RGB").tobytes(), count)


def psnr(file: Path, sources: Iterable[np.ndarray], gif_fps: Fraction | None = None) -> float:
    """In decibels, and infinite if the file is exact. `gif_fps` undoes an encoder's merging of like frames."""
    errors = []
    for data, source in islice(zip(decoded(file, gif_fps), sources, strict=True), 0, None, STRIDE):
        difference = np.frombuffer(data, np.uint8) - source.ravel().astype(np.float32)
        errors.append(np.square(difference).mean())
    if not any(errors):
        return math.inf
    return 10 * math.log10(255**2 / np.mean(errors))
