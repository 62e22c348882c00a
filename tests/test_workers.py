"""Frames that are made side by side, on threads or in copies of the process."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import decoded, run, small

from metaballs_cli.arrays import true_places
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.cores import default_jobs
from metaballs_cli.pipeline.renderer import Renderer

needs_copies = pytest.mark.skipif(sys.platform != "linux" or default_jobs() < 2, reason="nothing is forked here")
ENDLESS = "render --size 96 --finish gloss --frames 100000 --jobs 2 out.gif"


def copies_of(process):
    """Waits until it has made both."""
    listing = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while len(children := listing.read_text().split()) < 2:
        assert process.poll() is None
        time.sleep(0.01)
    return [int(child) for child in children]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def started(line):
    return subprocess.Popen(
        ["metaballs", *line.split()],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize(
    "line",
    [
        "--preset jelly --decay 0.6 --frames 320 out.gif",  # past a rebuild of the buffers
        "--style mix --fps 120 --frames 40 out.gif",  # which leaves frames out
        "--finish glass --text Hi --motion gather --frames 30 out.apng",
        "--glow --trail hold --decay 0.9 --range 7:25 out.webp",
        "--motion flood --finish clay --frames 20 out.apng",
        "--size 160x90 --balls 40 --frames 30 out.gif",
        "--size 160x90 --frames 30 out.y4m",
        "--frames 30 out.svg",
        "--frames 30 out.json",
    ],
)
def test_a_command_writes_the_same_bytes_on_any_number_of_cores(line):
    *flags, name = line.split()
    for jobs in (1, 3):
        run(f"render --size 80x48 --jobs {jobs} {' '.join(flags)} {jobs}{name}")
    assert Path(f"1{name}").read_bytes() == Path(f"3{name}").read_bytes()


@pytest.mark.parametrize("failing", ["stamp", "paint", "shade", "encode"])
def test_a_failure_at_any_stage_is_the_error_that_is_seen(failing, monkeypatch):
    renderer = Renderer(small(style="mix", frames=40))
    stages = {"encode": lambda shot: shot.number}
    owner = renderer.look if failing == "shade" else renderer.engine
    work = stages.get(failing) or getattr(owner, failing)
    calls = iter(range(1000))

    def fail_once(*arguments, **keywords):
        if next(calls) == 30:
            raise OSError("the real cause")
        return work(*arguments, **keywords)

    if failing in stages:
        stages[failing] = fail_once
    else:
        monkeypatch.setattr(owner, failing, fail_once)
    with pytest.raises(OSError, match="the real cause"):
        list(Clip(renderer, range(40), jobs=4).map(stages["encode"], pairs=True))


@needs_copies
@pytest.mark.parametrize("flags", ["--format gif --background transparent", "--format jpeg --range 0:1"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_frame_that_the_disk_cuts_short_is_an_error_in_any_process(flags, jobs):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))"  # only a scratch file meets it
    script = f"{limit}; from metaballs_cli.cli import main; main()"
    line = f"render --size 200 --finish gloss --frames 20 --jobs {jobs} {flags} -"
    done = subprocess.run([sys.executable, "-B", "-c", script, *line.split()], capture_output=True)
    assert done.returncode == 1
    assert b"File too large" in done.stderr
    assert b"Traceback" not in done.stderr


@needs_copies
@pytest.mark.parametrize("which", [0, 1])
def test_a_copy_that_is_killed_leaves_the_old_output(which):
    Path("out.gif").write_text("old")
    process = started(ENDLESS)
    copies = copies_of(process)
    os.kill(copies[which], signal.SIGKILL)
    assert "ended suddenly" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert os.listdir() == ["out.gif"]
    assert Path("out.gif").read_text() == "old"
    assert not any(map(is_running, copies))


@needs_copies
@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_stops_the_copies_quietly(send):
    process = started(ENDLESS)
    copies = copies_of(process)
    send(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[1] == ""
    assert process.returncode == 130
    assert os.listdir() == []
    assert not any(map(is_running, copies))


@needs_copies
def test_copies_do_not_outlive_a_command_that_is_killed():
    process = started(ENDLESS)
    copies = copies_of(process)
    process.kill()
    process.communicate(timeout=60)  # which ends only when the copies have let go of its pipe too
    while any(map(is_running, copies)):
        time.sleep(0.01)
    assert process.returncode == -signal.SIGKILL


@needs_copies
def test_a_command_that_inherits_an_ignored_sigchld_still_renders():
    run(
        "render --size 64 --finish clay --frames 4 out.gif",
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
    )
    assert len(decoded("out.gif")) == 4


def test_the_largest_frame_that_copies_hand_on_fits():
    for jobs in (1, 2):
        run(f"render --size 1000 --style mix --grain 0.3 --frames 3 --jobs {jobs} {jobs}.apng")
    assert Path("1.apng").read_bytes() == Path("2.apng").read_bytes()


@pytest.mark.parametrize("size", [0, 5, 70_000, 70_003])
@pytest.mark.parametrize("share", [0, 0.01, 1])
def test_true_places_are_numpy_s(size, share):
    mask = np.random.default_rng(size).random(size) < share
    assert np.array_equal(true_places(mask), np.flatnonzero(mask))
