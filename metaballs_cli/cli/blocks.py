"""Pictures as half-block characters, two pixels to a cell. Only the cells that changed are sent."""

import numpy as np

from metaballs_cli.arrays import Bytes, Integers, Mask

UPPER_HALF = "▀".encode()
ESCAPE = b"\x1b["
FOREGROUND = ESCAPE + b"38;"  # colours a cell's upper pixel
BACKGROUND = ESCAPE + b"48;"  # and this its lower one
RESET = ESCAPE + b"0m"
AS_RGB = b"2;"
AS_INDEX = b"5;"

# xterm's 256 colours: 16 that users may change, a cube of 6 levels a channel, and a ramp of greys.
CUBE_START = 16
CUBE_LEVELS = np.array([0, 95, 135, 175, 215, 255])
CUBE_STRIDES = (36, 6, 1)
NEAREST_CUBE_STEP = np.abs(np.arange(256)[:, None] - CUBE_LEVELS).argmin(axis=1)
GREY_START = 232
GREY_LEVELS = np.arange(8, 248, 10)
# By the sum of a colour's channels. The half settles a tie for the lighter grey.
NEAREST_GREY_STEP = np.abs(np.arange(3 * 255 + 1)[:, None] + 0.5 - 3 * GREY_LEVELS).argmin(axis=1)

# Numbers as text of one width, padded with NUL, which is dropped on the way out. So numpy builds every cell at once.
PADDING = b"\0"
WIDTH = 4
DIGITS = np.array([str(number) for number in range(10**WIDTH)], f"S{WIDTH}").view(np.uint8).reshape(-1, WIDTH)


def _nearest_of_256(rgb: Bytes) -> Bytes:
    """The index of the closer of the cube's colour and the ramp's, as a picture with one channel."""
    cube_steps = NEAREST_CUBE_STEP[rgb]
    grey_step = NEAREST_GREY_STEP[rgb.sum(axis=-1, dtype=int)]
    cube_error = np.square(rgb - CUBE_LEVELS[cube_steps]).sum(axis=-1)
    grey_error = np.square(rgb - GREY_LEVELS[grey_step][..., None]).sum(axis=-1)
    index: Integers = np.where(grey_error < cube_error, GREY_START + grey_step, CUBE_START + cube_steps @ CUBE_STRIDES)
    return index.astype(np.uint8)[..., None]


def _as_cells(picture: Bytes) -> Bytes:
    """Each cell has its upper pixel's channels, then its lower pixel's."""
    if len(picture) % 2:
        picture = np.concatenate([picture, picture[-1:]])
    return np.concatenate([picture[0::2], picture[1::2]], axis=-1)


def _repeated(text: bytes, rows: int) -> Bytes:
    return np.tile(np.frombuffer(text, np.uint8), (rows, 1))


def _sequences(start: bytes, numbers: Integers, end: bytes, *, wanted: Mask) -> Bytes:
    """One escape sequence for each row of `numbers`, blank where it is not wanted."""
    rows, count = numbers.shape
    text = _repeated(start + b";".join([PADDING * WIDTH] * count) + end, rows)
    for index in range(count):
        first = len(start) + index * (WIDTH + len(b";"))
        text[:, first : first + WIDTH] = DIGITS[numbers[:, index]]
    text[~wanted] = 0
    return text


def _cursor_moves(places: Integers) -> Bytes:
    """Writing a cell moves the cursor on by one, so the next cell in a row needs no move."""
    jumps = np.ones(len(places), bool)
    jumps[1:] = (np.diff(places, axis=0) != (0, 1)).any(axis=1)
    return _sequences(ESCAPE, places, b"H", wanted=jumps)


def _color_changes(start: bytes, colors: Integers) -> Bytes:
    differs = np.ones(len(colors), bool)
    differs[1:] = np.diff(colors, axis=0).any(axis=1)
    return _sequences(start, colors, b"m", wanted=differs)


class Blocks:
    """A picture on the screen, whose first cell is in row `top` and column `left`, from 0."""

    def __init__(self, *, top: int, left: int, true_color: bool) -> None:
        self._corner = np.array([top, left]) + 1  # terminals count from 1
        self._true_color = true_color
        self._shown: Bytes | None = None

    def _changed(self, cells: Bytes) -> Mask:
        changed: Mask = np.ones(cells.shape[:2], bool)
        if self._shown is not None:
            np.any(cells != self._shown, axis=-1, out=changed)
        return changed

    def update(self, rgb: Bytes) -> bytes:
        """What to send to the terminal, to turn the last picture into this one."""
        cells = _as_cells(rgb if self._true_color else _nearest_of_256(rgb))
        changed = self._changed(cells)
        self._shown = cells
        if not changed.any():
            return b""
        places = np.argwhere(changed) + self._corner
        upper, lower = np.split(cells[changed].astype(np.intp), 2, axis=1)
        mode = AS_RGB if self._true_color else AS_INDEX
        columns = [
            _cursor_moves(places),
            _color_changes(FOREGROUND + mode, upper),
            _color_changes(BACKGROUND + mode, lower),
            _repeated(UPPER_HALF, len(places)),
        ]
        return np.hstack(columns).tobytes().translate(None, PADDING) + RESET
