"""Playing a scene in the terminal."""

import contextlib
import math
import os
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple, TextIO

import blessed
import click

from metaballs_cli.arrays import Size
from metaballs_cli.cli.blocks import Blocks
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.cli.time_bar import time_bar
from metaballs_cli.cli.tuning import Tuning
from metaballs_cli.errors import InputError
from metaballs_cli.pipeline.renderer import Renderer, on_checks

REFRESH = 1 / 30  # seconds
KEYBOARD = "CONIN$" if sys.platform == "win32" else "/dev/tty"
STEPS = {"KEY_RIGHT": 1, "KEY_LEFT": -1, ".": 1, ",": -1}
JUMPS = {"KEY_PGDOWN": 1, "KEY_PGUP": -1, ">": 1, "<": -1}
JUMPS_A_CLIP = 10
QUIT_KEYS = ("q", "Q", "KEY_ESCAPE")
PIXELS_A_ROW = 2
STATUS_ROWS = 2  # the time bar and the status line
INDEXED_COLORS = 256
CANCEL = "\x18"  # ends an escape sequence that a signal cut short


class Nudge(NamedTuple):
    setting: str
    direction: int


NUDGES = {
    "KEY_UP": Nudge("threshold", 1),
    "KEY_DOWN": Nudge("threshold", -1),
    "t": Nudge("threshold", 1),
    "T": Nudge("threshold", -1),
    "d": Nudge("decay", 1),
    "D": Nudge("decay", -1),
    "s": Nudge("seed", 1),
    "S": Nudge("seed", -1),
}


class Window(NamedTuple):
    """The terminal's size. The picture has all of it but the status rows."""

    columns: int
    rows: int

    @property
    def room(self) -> Size:
        """In pixels."""
        return max(self.columns, 1), PIXELS_A_ROW * max(self.rows - STATUS_ROWS, 1)

    @property
    def text_columns(self) -> int:
        """Filling the last column could scroll."""
        return max(0, self.columns - 1)

    def centred(self, size: Size, *, true_color: bool) -> Blocks:
        width, height = size
        spare_rows = max(0, self.rows - STATUS_ROWS - math.ceil(height / PIXELS_A_ROW))
        spare_columns = max(0, self.columns - width)
        return Blocks(top=spare_rows // 2, left=spare_columns // 2, true_color=true_color)


class Player:
    """Draws the picture, the time bar and the status line, and obeys the keys."""

    def __init__(self, terminal: blessed.Terminal, screen: TextIO, tuning: Tuning) -> None:
        self._terminal = terminal
        self._screen = screen
        self._tuning = tuning
        self._position = 0.0  # in frames
        self._paused = False
        # What is on the screen, so that only changes are sent.
        self._window = Window(0, 0)
        self._size: Size | None = None
        self._blocks = Blocks(top=0, left=0, true_color=True)
        self._drawn: tuple[Renderer, int] | None = None
        self._lines: dict[int, str] = {}  # by row

    def _frame_number(self) -> int:
        return int(self._position) % self._tuning.scene.output_frames

    def _clear_if_resized(self) -> bytes:
        """Start afresh when the window or the picture has another size."""
        terminal = self._terminal
        window = Window(terminal.width, terminal.height)
        if window != self._window:
            self._tuning.fit(window.room)
        size = self._tuning.renderer.scene.output_size
        if window == self._window and size == self._size:
            return b""
        self._window = window
        self._size = size
        self._blocks = window.centred(size, true_color=terminal.number_of_colors > INDEXED_COLORS)
        self._lines = {}
        return (terminal.normal + terminal.clear).encode()

    def _picture(self) -> bytes:
        renderer = self._tuning.renderer
        number = self._frame_number()
        if (renderer, number) == self._drawn:
            return b""
        self._drawn = (renderer, number)
        return self._blocks.update(on_checks(renderer.glimpse(number)))

    def _status_text(self) -> str:
        tuning = self._tuning
        if tuning.problem:
            return f"Error: {tuning.problem}"
        state = "paused" if self._paused else "frame"
        return f"{tuning.status()}  {state} {self._frame_number()}/{tuning.scene.output_frames} [space]  quit [q]"

    def _line(self, row: int, text: str, *, is_error: bool = False) -> bytes:
        terminal = self._terminal
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        if row < 0 or text == self._lines.get(row):
            return b""
        self._lines[row] = text
        shown = terminal.truncate(text, self._window.text_columns)
        if is_error:
            shown = terminal.red(shown)
        return (terminal.move_yx(row, 0) + shown + terminal.clear_eol).encode()

    def _status_rows(self) -> bytes:
        row = self._window.rows - STATUS_ROWS
        bar = time_bar(self._tuning.scene, self._frame_number(), self._window.text_columns)
        return self._line(row, bar) + self._line(row + 1, self._status_text(), is_error=bool(self._tuning.problem))

    def _draw(self) -> None:
        output = self._clear_if_resized() + self._picture() + self._status_rows()
        self._screen.flush()  # any text that blessed wrote goes first
        self._screen.buffer.write(output)
        self._screen.flush()

    def _keys_until(self, due: float) -> Iterator[str]:
        while pressed := self._terminal.inkey(timeout=max(0, due - time.monotonic())):
            yield str(pressed.name if pressed.is_sequence else pressed)

    def _scrub_to(self, number: int) -> None:
        """Past either end a loop comes round, and any other clip stops."""
        scene = self._tuning.scene
        self._paused = True
        self._position = number % scene.output_frames if scene.loop else min(max(number, 0), scene.output_frames - 1)

    def _obey(self, key: str) -> None:
        frames = self._tuning.scene.output_frames
        if key in NUDGES:
            nudge = NUDGES[key]
            self._tuning.nudge(nudge.setting, nudge.direction)
        elif key in STEPS:
            self._scrub_to(self._frame_number() + STEPS[key])
        elif key in JUMPS:
            self._scrub_to(self._frame_number() + JUMPS[key] * math.ceil(frames / JUMPS_A_CLIP))
        elif key == "KEY_HOME":
            self._scrub_to(0)
        elif key == "KEY_END":
            self._scrub_to(frames - 1)
        elif key == " ":
            self._paused = not self._paused

    def run(self) -> None:
        """The clock picks each frame, so a slow terminal drops frames and keeps the pace."""
        last = time.monotonic()
        due = last
        while True:
            self._tuning.reload_if_saved()
            self._draw()
            due = max(due + REFRESH, time.monotonic())
            for key in self._keys_until(due):
                if key in QUIT_KEYS:
                    return
                self._obey(key)
            now = time.monotonic()
            if not self._paused:
                self._position += (now - last) * float(self._tuning.scene.fps)
            last = now


def _is_screen(stream: TextIO) -> bool:
    """On Windows `isatty` is true of NUL too, but only a real terminal has a size."""
    try:
        os.get_terminal_size(stream.fileno())
    except OSError:
        return False
    return True


def _find_screen() -> TextIO:
    """With stdout redirected the picture goes to stderr, so that $(metaballs preview) captures the command."""
    for stream in (sys.stdout, sys.stderr):
        if _is_screen(stream):
            return stream
    raise InputError("preview needs a terminal; `metaballs sheet` draws a picture to a file")


def play(recipe: Recipe) -> None:
    tuning = Tuning(recipe)
    screen = _find_screen()
    if not sys.stdin.isatty():  # the scene was piped in, and the keys are still on the terminal
        with contextlib.suppress(OSError):
            os.dup2(os.open(KEYBOARD, os.O_RDWR), 0)
    terminal = blessed.Terminal(stream=screen)
    if not terminal.does_styling:
        raise InputError("preview needs a terminal with colours; check TERM and NO_COLOR")
    try:
        with terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor():
            try:
                Player(terminal, screen, tuning).run()
            finally:
                screen.write(CANCEL + terminal.normal)
    finally:
        click.echo(tuning.command())
