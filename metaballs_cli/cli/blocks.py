"""Pictures as half-block characters, two pixels to a cell. Only the cells that changed are sent."""

from typing import Any

import numpy as np

from metaballs_cli.arrays import Array

UPPER_HALF = "▀".encode()
CUBE_LEVELS = np.array([0, 95, 135, 175, 215, 255])
NEAREST_LEVEL = np.abs(np.arange(256)[:, None] - CUBE_LEVELS).argmin(axis=1)
# Numbers as text, padded with NUL, which is dropped on the way out. That lets numpy build every cell at once.
DIGITS = np.array([str(number) for number in range(10_000)], "S4").view(np.uint8).reshape(-1, 4)


def _nearest_of_256(colors: Array) -> Array:
    """The closer of xterm's colour cube and its grey ramp."""
    steps = NEAREST_LEVEL[colors]
    grey = ((colors.sum(axis=-1, dtype=int) - 9) // 30).clip(0, 23)
    cube_error, grey_error = (
        np.square(colors - c).sum(axis=-1) for c in (CUBE_LEVELS[steps], 8 + 10 * grey[..., None])
    )
    return np.asarray(np.where(grey_error < cube_error, 232 + grey, 16 + steps @ (36, 6, 1))[..., None])


def _sequences(start: bytes, numbers: Array, end: bytes, wanted: Any) -> Array:
    """One escape sequence for each row of `numbers`, blank where it is not wanted."""
    template = start + b";".join([b"\0" * 4] * numbers.shape[1]) + end
    text = np.tile(np.frombuffer(template, np.uint8), (len(numbers), 1))
    for index in range(numbers.shape[1]):
        text[:, len(start) + 5 * index :][:, :4] = DIGITS[numbers[:, index]]
    text[~wanted] = 0
    return text


class Blocks:
    def __init__(self, corner: tuple[int, int], true_color: bool) -> None:
        """`corner` is the picture's first row and column, from 0."""
        self._corner, self._true_color = np.array(corner) + 1, true_color
        self._shown: Array | None = None

    def update(self, rgb: Array) -> bytes:
        colors = rgb if self._true_color else _nearest_of_256(rgb)
        colors = np.concatenate([colors, colors[-1:]]) if len(colors) % 2 else colors
        cells = np.concatenate([colors[0::2], colors[1::2]], axis=-1)
        changed = np.ones(cells.shape[:2], bool) if self._shown is None else (cells != self._shown).any(axis=-1)
        self._shown, places = cells, np.argwhere(changed)
        if not len(places):
            return b""
        mode, parts = b"2;" if self._true_color else b"5;", []
        jumps = (np.diff(places, axis=0, prepend=-9) - (0, 1)).any(axis=1)
        parts.append(_sequences(b"\x1b[", places + self._corner, b"H", jumps))
        for layer, half in zip((b"38;", b"48;"), np.split(cells[changed].astype(np.intp), 2, axis=1), strict=True):
            parts.append(_sequences(b"\x1b[" + layer + mode, half, b"m", np.diff(half, axis=0, prepend=-1).any(axis=1)))
        parts.append(np.tile(np.frombuffer(UPPER_HALF, np.uint8), (len(places), 1)))
        return np.hstack(parts).tobytes().translate(None, b"\0") + b"\x1b[0m"
