"""The preview, in a real pseudo-terminal read by a terminal emulator."""

import fcntl
import os
import pty
import re
import select
import shlex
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

COLUMNS = 128
ROWS = 38  # 72 pixels, the time bar and the status line
LEAVE_FULL_SCREEN = b"\x1b[?1049l"
UP = b"\x1b[A"
RIGHT = b"\x1b[C"
HOME = b"\x1b[H"
END = b"\x1b[F"
PAGE_DOWN = b"\x1b[6~"
CTRL_C = b"\x03"


class Session:
    def __init__(self, flags, colors="truecolor"):
        self.reader, self.terminal = pty.openpty()
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.raw = b""
        self.stream = pyte.ByteStream(self.screen)
        termios.tcsetwinsize(self.terminal, (ROWS, COLUMNS))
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
            data = os.read(self.reader, 65_536)
            self.raw += data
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
        lines = []
        for row in range(ROWS - 2):
            cells = [self.screen.buffer[row][column] for column in range(COLUMNS)]
            lines.append([list(bytes.fromhex(cell.fg)) for cell in cells])
            lines.append([list(bytes.fromhex(cell.bg)) for cell in cells])
        return np.array(lines)

    def close(self):
        self.process.kill()
        self.process.communicate()
        os.close(self.reader)
        os.close(self.terminal)

    def finish(self):
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: LEAVE_FULL_SCREEN in self.raw)
        assert termios.tcgetattr(self.terminal) == self.modes
        assert not self.screen.cursor.hidden
        return self.process.stdout.read().decode()


@pytest.fixture
def preview():
    sessions = []

    def start(*arguments):
        sessions.append(Session(*arguments))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()


def test_keys_tune_the_picture_and_the_command_renders_it(preview):
    session = preview("--size 128x72 --palette ocean")
    session.status(r"frame [1-9]\d*/300")
    session.press(b" " + UP + b"ds")
    paused = int(session.status(r"threshold 84,149,214 .*decay 0.55 .*seed 1 .*paused (\d+)/300.*quit")[1])
    session.press(RIGHT)
    number = (paused + 1) % 300
    session.status(f"paused {number}/300")
    shown = session.picture()
    session.press(b"q")
    command = session.finish()
    assert (
        command
        == "metaballs render --size 128x72 --palette ocean --threshold 84,149,214 --decay 0.55 --seed 1 out.gif\n"
    )
    run(command.removeprefix("metaballs"))
    assert (
        np.abs(shown - still(load_scene("out.gif"), number)).mean() < 0.2
    )  # a preview can differ by the buffer's rounding


def test_scrubbing_moves_the_picture_and_the_time_bar(preview):
    session = preview("--size 128x72 --no-loop")
    session.status("seed 0")
    session.press(END + RIGHT)
    session.status("paused 299/300")
    assert re.match("5.98s ━+● 6.00s", session.screen.display[-2])
    session.press(HOME + PAGE_DOWN + b">>,")
    session.status("paused 89/300")
    played, to_play = map(len, re.match("1.78s (━+)●(─+) 6.00s", session.screen.display[-2]).groups())
    assert played == round((played + to_play) * 89 / 299)
    expected = still(load_scene(size="128x72", loop=False), 89)
    assert np.abs(session.picture() - expected).mean() < 0.2  # a preview can differ by the buffer's rounding


def test_a_nudge_keeps_a_curves_times_and_eases(preview):
    session = preview("--threshold 60@1s..180@2s:cubic-bezier(0.4,0,0.2,1),200")
    session.status("threshold 60@1s")
    session.press(UP + b"q")
    assert "--threshold '64@1s..184@2s:cubic-bezier(0.4,0,0.2,1),204' " in session.finish()


def test_the_command_repeats_each_pose_in_order(preview):
    Path("dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 18 18"><circle r="5"/></svg>')
    session = preview("--text it's --shape dot.svg --text GO")
    session.status("seed 0")
    session.press(b"q")
    assert shlex.split(session.finish())[2:] == ["--text", "it's", "--shape", "dot.svg", "--text", "GO", "out.gif"]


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
    assert b"38;5;" in session.raw
    assert b"38;2;" not in session.raw
    session.screen.resize(20, 64)
    termios.tcsetwinsize(session.terminal, (20, 64))
    session.status("^threshold")
    assert session.screen.display[:18] == ["▀" * 64] * 18


@pytest.mark.parametrize(
    "leave, status", [(lambda session: session.press(CTRL_C), 130), (lambda session: session.process.terminate(), 143)]
)
def test_any_way_out_restores_the_terminal(preview, leave, status):
    session = preview("--preset classic")
    session.status("seed 0")
    leave(session)
    assert session.finish() == "metaballs render --preset classic out.gif\n"
    assert session.process.returncode == status
