"""The preview, in a real pseudo-terminal read by a terminal emulator."""

import fcntl
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
import pyte
import pytest
from helpers import run, still

from metaballs_cli import load_scene


class Session:
    def __init__(self, flags, colors="truecolor"):
        self.reader, self.terminal = pty.openpty()
        self.screen, self.raw = pyte.Screen(128, 37), b""
        self.stream = pyte.ByteStream(self.screen)
        termios.tcsetwinsize(self.terminal, (37, 128))
        self.modes = termios.tcgetattr(self.terminal)
        kept = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "LINES", "COLUMNS")}
        self.process = subprocess.Popen(
            ["metaballs", "preview", *flags.split()],
            stdin=self.terminal,
            stderr=self.terminal,
            stdout=subprocess.PIPE,
            env=kept | {"TERM": "xterm-256color", "COLORTERM": colors},
            start_new_session=True,
            preexec_fn=self._take_terminal,
        )

    def _take_terminal(self):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def read(self):
        if select.select([self.reader], [], [], 0.05)[0]:
            self.raw += (data := os.read(self.reader, 1 << 16))
            self.stream.feed(data)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline, self.screen.display[-1]
            self.read()
        return found

    def status(self, pattern):
        return self.until(lambda: re.search(pattern, self.screen.display[-1]))

    def press(self, keys):
        os.write(self.reader, keys)

    def picture(self):
        cells = [[self.screen.buffer[row][column] for column in range(128)] for row in range(36)]
        return np.array(
            [[[*bytes.fromhex(getattr(cell, half))] for cell in row] for row in cells for half in ("fg", "bg")]
        )

    def close(self):
        self.process.kill()
        self.process.communicate()
        os.close(self.reader)
        os.close(self.terminal)

    def finish(self):
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: b"\x1b[?1049l" in self.raw)
        assert termios.tcgetattr(self.terminal) == self.modes and not self.screen.cursor.hidden
        return self.process.stdout.read().decode()


@pytest.fixture
def preview():
    sessions = []
    yield lambda *arguments: sessions.append(Session(*arguments)) or sessions[-1]
    for session in sessions:
        session.close()


def test_keys_tune_the_picture_and_the_command_renders_it(preview):
    session = preview("--size 128x72 --palette ocean")
    session.status(r"frame [1-9]\d*/300")
    session.press(b" \x1b[Ads")
    paused = int(session.status(r"threshold 84,149,214 .*decay 0.55 .*seed 1 .*paused (\d+)/300.*quit")[1])
    session.press(b"\x1b[C")
    session.status(f"paused {(number := (paused + 1) % 300)}/300")
    shown = session.picture()
    session.press(b"q")
    command = session.finish()
    assert (
        command
        == "metaballs render --size 128x72 --palette ocean --threshold 84,149,214 --decay 0.55 --seed 1 out.gif\n"
    )
    run(command.removeprefix("metaballs"))
    assert np.abs(shown - still(load_scene("out.gif"), number)).mean() < 0.2


def test_a_saved_file_is_reloaded_and_a_mistake_is_shown(preview):
    Path("scene.toml").write_text("seed = 3\nspeed = 0")
    session = preview("--scene scene.toml")
    session.status("seed 3")
    Path("scene.toml").write_text("sead = 4")
    session.status("scene.toml: sead: unknown key")
    Path("scene.toml").write_text("seed = 55\nspeed = 0\nbackground = 'red'")
    session.status("seed 55")
    assert session.picture()[0, 0].tolist() == [255, 0, 0]


def test_it_follows_the_window_and_falls_back_to_256_colours(preview):
    session = preview("--speed 0", "")
    session.status("seed 0")
    assert b"38;5;" in session.raw and b"38;2;" not in session.raw
    session.screen.resize(19, 64)
    termios.tcsetwinsize(session.terminal, (19, 64))
    session.status("^threshold")
    assert session.screen.display[:18] == ["▀" * 64] * 18


@pytest.mark.parametrize("leave, status", [(lambda s: s.press(b"\x03"), 130), (lambda s: s.process.terminate(), 143)])
def test_any_way_out_restores_the_terminal(preview, leave, status):
    session = preview("--preset classic")
    session.status("seed 0")
    leave(session)
    assert session.finish() == "metaballs render --preset classic out.gif\n" and session.process.returncode == status
