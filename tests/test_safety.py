"""Whatever goes wrong, the previous output stays whole and nothing is left behind."""

import os
import resource
import signal
import stat
import subprocess
import time
import tracemalloc
from pathlib import Path

import pytest
from helpers import SMALL_FLAGS, decoded, run, small

from metaballs_cli import InputError, RenderError, load_scene, render
from metaballs_cli.export.formats import FORMATS


def everything():
    return {str(file): file.read_bytes() for file in Path().rglob("*") if file.is_file()} | {
        str(folder): None for folder in Path().rglob(".*")
    }


@pytest.mark.parametrize("number, status", [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
@pytest.mark.parametrize("output", ["out.gif", "out.mp4", "out.webp", "frames/"])
def test_a_signal_leaves_the_old_output_and_no_child(output, number, status):
    render(small(), output)
    before = everything()
    process = subprocess.Popen(
        ["metaballs", "render", "--frames", "100000", output],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not any(file.stat().st_size for file in Path().rglob("ready/*")):
        time.sleep(0.02)
    process.send_signal(number)
    process.send_signal(number)
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == status
    assert everything() == before
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@pytest.mark.parametrize("output", ["out.gif", "out.mp4", "out.webp", "out.apng", "frames/"])
def test_a_full_disk_is_a_message(output):
    render(small(), output)
    before = everything()
    done = run(
        f"render --frames 50 {output}", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    )
    assert done.said.startswith("Error: ")
    assert everything() == before


def test_a_full_device_is_a_message():
    with pytest.raises(RenderError, match="No space left"):
        render(small(), "/dev/full", format="gif")


@pytest.mark.parametrize(
    "output", ["/proc/out.gif", "file/out.gif", "folder.gif", "a" * 300 + ".gif", "out.gfi", "", "file/"]
)
def test_an_impossible_output_is_refused_before_frame_0(output):
    Path("file").touch()
    Path("folder.gif").mkdir()
    with pytest.raises(InputError):
        render(small(), output, progress=lambda *_: pytest.fail("it began to render"))
    assert sorted(os.listdir()) == ["file", "folder.gif"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_output_name_is_refused(format):
    with pytest.raises(InputError, match="needs a file name"):
        render(load_scene(), "", format=format)


@pytest.mark.parametrize(
    "name", ["-a.mp4", "a:b.mp4", "5%d.mp4", "é ü.mp4", "100%/%d.gif", "a" * 250 + ".gif", "100%.png"]
)
def test_awkward_names_are_written_exactly(name):
    run(f"render --size 64 --range 0:3 -- '{name}'")
    assert list(everything()) == [name]


def test_an_input_is_never_replaced():
    render(small(), "old.gif")
    render(small(frames=1), "0001.png")
    os.symlink("old.gif", "link.gif")
    before = everything()
    for scene, output in (
        (load_scene("old.gif"), "link.gif"),
        (small(shape="0001.png"), "./"),
        (small(frames=1, brush="0001.png"), "0001.png"),
    ):
        with pytest.raises(InputError, match="one of the inputs"):
            render(scene, output)
    assert everything() == before


def test_a_link_stays_a_link_and_the_umask_sets_the_mode():
    Path("real").mkdir()
    os.symlink("real/out.gif", "link.gif")
    run(f"render {SMALL_FLAGS} link.gif", umask=0o027)
    assert Path("link.gif").is_symlink()
    assert stat.S_IMODE(os.stat("real/out.gif").st_mode) == 0o640


@pytest.mark.parametrize("suffix", ["gif", "mp4", "webp"])
def test_a_named_pipe_is_written_and_stays_a_pipe(suffix):
    os.mkfifo(f"pipe.{suffix}")
    with open("received", "wb") as received, subprocess.Popen(["cat", f"pipe.{suffix}"], stdout=received):
        render(small(), f"pipe.{suffix}")
    render(small(), f"file.{suffix}")
    assert Path("received").read_bytes() == Path(f"file.{suffix}").read_bytes()
    assert Path(f"pipe.{suffix}").is_fifo()


def test_eight_renders_at_once_give_the_same_bytes_as_one():
    names = ["same.gif"] * 3 + ["a.gif", "b.gif"]
    lines = names + [f"--shard {index}/3 ./" for index in (1, 2, 3)]
    processes = [subprocess.Popen(f"metaballs render -q {SMALL_FLAGS} {line}".split()) for line in lines]
    assert [process.wait() for process in processes] == [0] * 8
    found = everything()
    render(small(), "a.gif", jobs=1)
    render(small(), "./")
    assert found == everything()
    assert len(found) == 15
    assert found["same.gif"] == found["a.gif"]


def test_no_clobber_skips():
    Path("out.gif").write_text("mine")
    assert "skipped" in run("render --no-clobber out.gif").said
    assert Path("out.gif").read_text() == "mine"


@pytest.mark.parametrize("name", ["out.gif", "out.apng", "out.webp", "out.y4m", "out.mp4"])
def test_frames_are_not_kept(name):
    """A count of live allocations, not a measure of memory: ten times the frames must not hold ten times as much."""

    def most_held(frames):
        held = []
        tracemalloc.start()
        render(
            small(size=128, frames=frames, speed=0),
            name,
            progress=lambda *_: held.append(tracemalloc.get_traced_memory()[0]),
        )
        tracemalloc.stop()
        return max(held)

    most_held(2)  # imports
    assert most_held(400) < most_held(40) + 1_000_000  # Python's free lists fill up; the frames would be 4 MB


def test_a_read_only_folder_is_refused():
    if os.geteuid() == 0:
        assert "cannot write /sys/out.gif" in run("render /sys/out.gif", 2).said
        return
    Path("locked").mkdir(0o555)
    assert "Permission denied" in run("render locked/out.gif", 2).said


def test_the_largest_picture_renders_within_two_gigabytes():
    cap = 2 * 10**9
    run(
        "render --size 8192 --frames 3 --jobs 8 --decay 0 out.gif",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    )
    assert decoded("out.gif", "L").shape == (3, 8192, 8192)
