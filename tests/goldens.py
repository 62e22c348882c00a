"""Comparing a picture with a pinned one. `UPDATE_GOLDENS=1 pytest tests/test_golden.py` pins today's pictures."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import visible
from PIL import Image

GOLDENS = Path(__file__).parent / "golden"

# Another processor rounds the last bit of a float differently. Now and then, that moves a channel by a level or two...
ROUNDING_LEVELS = 2
MOST_ROUNDED = 0.01  # of the pixels; a changed colour or curve moves whole areas, however slightly
# ...and, more rarely, it tips a pixel over a threshold, into quite another colour.
MOST_TIPPED = 0.0005  # of the pixels: 7 in a strip of three 96x54 frames, where a moved contour changes hundreds

DIFF_ZOOM = 4


def as_rgba(picture):
    return np.asarray(Image.fromarray(picture).convert("RGBA"))


def strip(frames):
    """The frames side by side."""
    return np.hstack(list(frames))


def write_diff(expected, actual, error):
    """The expected picture, the actual one, and their difference: blue for rounding, red for more."""
    marks = np.zeros_like(expected)
    marks[..., 3] = 255
    marks[error > 0] = (60, 120, 255, 255)
    marks[error > ROUNDING_LEVELS] = (255, 0, 0, 255)
    stacked = np.vstack([expected, actual, marks])
    file = Path("diff.png").resolve()  # each test has a folder of its own
    Image.fromarray(stacked.repeat(DIFF_ZOOM, axis=0).repeat(DIFF_ZOOM, axis=1)).save(file)
    return file


def assert_same_picture(actual, expected):
    actual, expected = as_rgba(actual), as_rgba(expected)
    if actual.shape != expected.shape:
        pytest.fail(f"the picture is shaped {actual.shape}, and should be {expected.shape}")
    error = np.abs(visible(actual).astype(int) - visible(expected)).max(axis=-1)
    changed = np.mean(error > 0)
    tipped = np.mean(error > ROUNDING_LEVELS)
    if changed > MOST_ROUNDED or tipped > MOST_TIPPED:
        pytest.fail(
            f"{changed:.2%} of the pixels differ, {tipped:.2%} by more than {ROUNDING_LEVELS} levels. "
            f"Expected, actual and difference, from the top: {write_diff(expected, actual, error)}"
        )


def assert_matches_golden(picture, name):
    file = GOLDENS / f"{name}.png"
    if os.environ.get("UPDATE_GOLDENS") == "1":
        Image.fromarray(picture).save(file, optimize=True)
    if not file.exists():
        pytest.fail(f"{file} is missing. Write it with UPDATE_GOLDENS=1, and look at it before you commit it.")
    with Image.open(file) as golden:
        assert_same_picture(picture, np.asarray(golden))
