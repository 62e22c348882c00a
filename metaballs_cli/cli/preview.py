"""Playing a scene in the terminal."""

import contextlib
import os
import sys
import time
from typing import TextIO

import blessed
import click

from metaballs_cli.cli.blocks import Blocks
from metaballs_cli.cli.options import Recipe
from metaballs_cli.cli.tuning import Tuning
from metaballs_cli.errors import InputError
from metaballs_cli.pipeline.renderer import on_checks

REFRESH = 1 / 30
KEYBOARD = "CONIN$" if sys.platform == "win32" else "/dev/tty"
NUDGES = {
    "KEY_UP": ("threshold", 1),
    "KEY_DOWN": ("threshold", -1),
    "t": ("threshold", 1),
    "T": ("threshold", -1),
    "d": ("decay", 1),
    "D": ("decay", -1),
    "s": ("seed", 1),
    "S": ("seed", -1),
}
STEPS = {"KEY_RIGHT": 1, "KEY_LEFT": -1, ".": 1, ",": -1}


class Player:
    def __init__(self, terminal: blessed.Terminal, tuning: Tuning) -> None:
        self._terminal, self._tuning = terminal, tuning
        self._position, self._paused = 0.0, False  # in frames
        self._window, self._layout, self._status = (0, 0), tuple[int, ...](), ""
        self._blocks = Blocks((0, 0), True)
        self._drawn: object = None

    def _frame_number(self) -> int:
        return int(self._position) % self._tuning.scene.frames

    def _picture(self) -> bytes:
        terminal, tuning, output = self._terminal, self._tuning, b""
        columns, rows = window = terminal.width, terminal.height
        if window != self._window:
            self._window = window
            tuning.fit((max(columns, 1), 2 * max(rows - 1, 1)))
        width, height = tuning.renderer.scene.size
        if (layout := (*window, width, height)) != self._layout:
            corner = (max(0, rows - 1 - (height + 1) // 2) // 2, max(0, columns - width) // 2)
            self._layout, self._blocks = layout, Blocks(corner, terminal.number_of_colors > 256)
            self._status, output = "", (terminal.normal + terminal.clear).encode()
        if (wanted := (tuning.renderer, self._frame_number())) != self._drawn:
            self._drawn = wanted
            output += self._blocks.update(on_checks(tuning.renderer.glimpse(wanted[1])))
        return output

    def _status_line(self) -> bytes:
        terminal, tuning = self._terminal, self._tuning
        place = f"{'paused' if self._paused else 'frame'} {self._frame_number()}/{tuning.scene.frames} [space]"
        text = f"Error: {tuning.problem}" if tuning.problem else f"{tuning.status()}  {place}  quit [q]"
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        if text == self._status:
            return b""
        self._status, shown = text, terminal.truncate(text, max(0, self._window[0] - 1))
        line = terminal.move_yx(self._window[1] - 1, 0) + (terminal.red(shown) if tuning.problem else shown)
        return (line + terminal.clear_eol).encode()

    def _obey(self, key: str) -> None:
        if key in NUDGES:
            self._tuning.nudge(*NUDGES[key])
        elif key in STEPS:
            self._paused, self._position = True, (self._frame_number() + STEPS[key]) % self._tuning.scene.frames
        elif key == " ":
            self._paused = not self._paused

    def run(self) -> None:
        """The clock picks each frame, so a slow terminal drops frames and keeps the pace."""
        stream, due = self._terminal.stream, time.monotonic()
        last = due
        while True:
            self._tuning.reload_if_saved()
            stream.flush()
            stream.buffer.write(self._picture() + self._status_line())  # type: ignore[attr-defined]
            stream.flush()
            due = max(due + REFRESH, time.monotonic())
            while pressed := self._terminal.inkey(timeout=max(0, due - time.monotonic())):
                if (key := pressed.name if pressed.is_sequence else str(pressed)) in ("q", "Q", "KEY_ESCAPE"):
                    return
                self._obey(key or "")
            now = time.monotonic()
            self._position += 0 if self._paused else (now - last) * float(self._tuning.scene.fps)
            last = now


def _is_screen(stream: TextIO) -> bool:
    """On Windows `isatty` is true of NUL too, but only a real terminal has a size."""
    try:
        os.get_terminal_size(stream.fileno())
    except OSError:
        return False
    return True


def play(recipe: Recipe) -> None:
    tuning = Tuning(recipe)
    # With stdout redirected the picture goes to stderr, so that $(metaballs preview) captures the command.
    screen = next((stream for stream in (sys.stdout, sys.stderr) if _is_screen(stream)), None)
    if not screen:
        raise InputError("preview needs a terminal; `metaballs sheet` draws a picture to a file")
    if not sys.stdin.isatty():  # the scene was piped in, and the keys are still on the terminal
        with contextlib.suppress(OSError):
            os.dup2(os.open(KEYBOARD, os.O_RDWR), 0)
    terminal = blessed.Terminal(stream=screen)
    if not terminal.does_styling:
        raise InputError("preview needs a terminal with colours; check TERM and NO_COLOR")
    try:
        with terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor():
            try:
                Player(terminal, tuning).run()
            finally:
                screen.write("\x18" + terminal.normal)  # CAN ends any sequence that a signal cut short
    finally:
        click.echo(tuning.command())
