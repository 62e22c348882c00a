"""Joining the sound of a video's parts without a click.

A lossy codec takes what lies beyond a part's ends for silence, and is furthest out just there. So a part's record holds
its first and last samples exactly, and joining fades from those into the decoded sound.
"""

import base64
from pathlib import Path

import numpy as np

from metaballs_cli import ffmpeg
from metaballs_cli.export.video.sound import CHANNELS, SAMPLE_BYTES, append_samples

SEAM_SAMPLES = 4096  # AAC takes two packets of 1024 to settle, and the fade takes as long again
SAMPLE = np.dtype("<i2")


def _seam_length(samples: int) -> int:
    return min(SEAM_SAMPLES, samples // 2)


def seams_of(file: Path) -> str:
    """Both ends of a file of bare samples, as text."""
    size = file.stat().st_size
    seam_bytes = _seam_length(size // SAMPLE_BYTES) * SAMPLE_BYTES
    with file.open("rb") as samples:
        head = samples.read(seam_bytes)
        samples.seek(size - seam_bytes)
        return base64.b64encode(head + samples.read()).decode()


def append_part(part: Path, container: str, file: Path, *, samples: int, seams: str) -> None:
    """Adds a part's sound to the file. Seams that are not that sound's raise `ValueError`."""
    length = _seam_length(samples)
    head, tail = np.frombuffer(base64.b64decode(seams), SAMPLE).reshape(2, length, CHANNELS)
    append_samples(["-f", container, "-i", ffmpeg.address(part)], range(samples), file, filters="anull")
    exactness = np.linspace(2, 0, length).clip(0, 1)[:, None]  # the outer half is wholly exact
    end = file.stat().st_size
    with file.open("r+b") as joined:
        for before_end, exact, share in ((samples, head, exactness), (length, tail, exactness[::-1])):
            place = joined.seek(end - before_end * SAMPLE_BYTES)
            decoded = np.frombuffer(joined.read(exact.nbytes), SAMPLE).reshape(exact.shape)
            joined.seek(place)
            joined.write(np.rint(exact * share + decoded * (1 - share)).astype(SAMPLE).tobytes())
