"""Long renders say how far they are, and hopeless ones are refused."""

import io
import os
import pty
import re
import subprocess
import termios
from pathlib import Path

import pytest
from helpers import run, small
from tqdm import tqdm

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.cli.progress import Bar
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.work import check_work


def shown(scene, output="out.gif", **options):
    """Every state of the bar."""
    screen = io.StringIO()
    with tqdm(file=screen, mininterval=0, miniters=0) as bar:
        render(scene, output, progress=Bar(bar), jobs=1, **options)
    return screen.getvalue()


def test_a_terminal_shows_the_warm_up_with_an_estimate():
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = ["metaballs", "render", "--size", "64", "--decay", "0.99", "--frames", "10", "out.gif"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TQDM_MININTERVAL": "0"}):
        os.close(terminal)
        said = b""
        while b"10 frames" not in said:
            said += os.read(reader, 10_000)
    os.close(reader)
    assert re.search(rb"warming up.* 400/855 \[\d\d:\d\d<\d\d:\d\d", said)


@pytest.mark.parametrize("output", ["out.png", "out.svg"])
def test_seeking_counts_towards_the_estimate(output):
    screen = shown(small(frames=300, loop=False), output, range=range(200, 201))
    assert re.search(r"warming up[^\r]* 100/201 ", screen)


def test_a_warm_up_in_the_middle_of_a_clip_is_shown():
    assert re.search(r"warming up, 15 to go[^\r]* 300/310 ", shown(small(frames=310)))


def test_a_plain_callback_hears_only_of_frames():
    calls = []
    render(small(decay=0.9), "out.gif", progress=lambda done, total: calls.append((done, total)))
    assert calls == [(done, 12) for done in range(1, 13)]


def test_too_much_work_in_one_frame_is_refused():
    said = run("render --balls 50000 --radius 4 out.gif", status=2).said
    assert "the limit is 2,000,000,000; lower --balls, --radius or --size" in said
    assert not Path("out.gif").exists()


def test_tiled_copies_count_as_work():
    settings = {"size": "1080p", "balls": 100, "radius": 4}
    check_work(Layout(load_scene(**settings)))
    with pytest.raises(InputError, match="lower --balls"):
        render(load_scene(tile=True, **settings), "out.gif")


@pytest.mark.parametrize("settings", [{"balls": 50_000}, {"radius": 4}, {"tile": True}], ids=str)
def test_the_largest_picture_is_within_the_limit(settings):
    assert check_work(Layout(load_scene(size=8192, **settings))) is None
