"""Video and raw streams, through real ffmpeg."""

import os
import pty
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL_FLAGS, fake_ffmpeg, ffmpeg, flat_areas, pixels, run, small, video, written

from metaballs_cli import InputError, load_scene, render

VIVID = {"size": "200x120", "color": "lime,ff2020", "background": "2040ff", "radius": 0.4, "balls": 3}
SRGB = "tv, bt709/bt709/iec61966-2-1"
TAGS = {".mp4": SRGB, ".webm": SRGB, ".mov": r"\((tv, )?bt709(, progressive)?\)"}


def description(name):
    return ffmpeg("-i", name, "-f", "null", "-").stderr.decode()


@pytest.mark.parametrize("look", [{}, {"style": "mix", "glow": True}], ids=str)
@pytest.mark.parametrize("name", ["out.mp4", "out.webm", "out.mov"])
def test_colours_are_true_and_tagged(name, look):
    source = written(name, **VIVID | look)
    found = video(name, source)
    assert found.shape == source.shape  # 120 rows are not a multiple of 16
    error = np.abs(found - source.astype(int)).max(axis=-1)
    for color in np.unique(source[flat_areas(source)], axis=0):
        area = flat_areas(source) & (source == color).all(axis=-1)
        if area.sum() >= 200:  # a smaller one is mostly the ringing of its edges
            assert np.median(error[area]) <= 3  # 8-bit YUV rounds twice
    assert error.mean() < 8  # half-size chroma blurs vivid edges
    assert re.search(TAGS[Path(name).suffix], description(name))


def step_onto(clip, number):
    """How far a frame is from the one before it, in levels. The first follows the last."""
    return np.abs(clip[number].astype(int) - clip[number - 1]).mean()


def worst_jump(name, **settings):
    """The largest step onto a keyframe, as a multiple of the steps around it, in a calm loop."""
    scene = load_scene(preset="wallpaper", size="480x270", **settings)
    render(scene, name)
    found = video(name, like=pixels(scene, range=range(1)))
    log = ffmpeg("-i", name, "-vf", "showinfo", "-f", "null", "-").stderr.decode()
    keyframes = map(int, re.findall(r"n: *(\d+) .*iskey:1", log))
    return max(
        step_onto(found, number) / np.median([step_onto(found, number + offset) for offset in range(-15, 15)])
        for number in keyframes
    )


@pytest.mark.parametrize("style", ["bands", "gradient"])
@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
def test_a_loop_does_not_jump_from_its_last_frame_to_its_first(name, style):
    assert worst_jump(name, style=style, frames=120) < 1.55  # unaided encoders reach 1.66 to 3


def test_a_long_video_does_not_jump_on_the_way():
    assert worst_jump("out.mp4", frames=620, speed=1) < 1.5  # below what unaided encoders reach


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_bounds_the_encoders_threads(jobs):
    render(small(size="640x360"), "out.mp4", jobs=jobs)
    assert f" threads={jobs} ".encode() in Path("out.mp4").read_bytes()  # x264 records its settings


@pytest.mark.parametrize("quality", [1, 100])
def test_mp4_plays_everywhere(quality):
    written("out.mp4", quality=quality, fps="30000/1001")
    data = Path("out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert re.search(r"h264 \((High|Main)\).* yuv420p.* 29.97 fps", description("out.mp4"))


@pytest.mark.parametrize("name", ["out.mp4", "out.webm", "out.mov"])
def test_quality_trades_bytes(name):
    sizes = [render(small(quality=quality, **VIVID), name).bytes for quality in (10, 60, 100)]
    assert sizes == sorted(set(sizes))


@pytest.mark.parametrize("look", [{}, {"style": "mix", "size": "201x121"}], ids=str)
@pytest.mark.parametrize("name", ["out.webm", "out.mov"])
def test_alpha_survives_with_no_dark_fringe(name, look):
    source = written(name, **VIVID | {"color": "yellow", "background": "transparent"} | look)
    found = video(name, source).astype(int)
    assert np.abs(found[..., 3] - source[..., 3]).mean() < 1.5  # alpha is lossy too
    assert np.abs(found[source[..., 3] > 0][:, :3] - (255, 255, 0)).max() < 10  # a dark fringe is far more
    if name == "out.mov":
        assert "prores (4444)" in description(name)


def test_what_mp4_cannot_hold_is_refused_at_once():
    assert "use 100x54 or 102x56" in run("render --size 101x55 out.mp4", 2).said
    assert "webp, avif, apng, webm, mov" in run("render --background transparent out.mp4", 2).said
    assert not os.listdir()


@pytest.mark.parametrize(
    "script, message",
    [
        ("echo 'encoder on fire' >&2; exit 3", "encoder on fire"),
        ("head -c 100 >/dev/null; kill -9 $$", "ended by signal 9"),
        ("yes noise | head -c 5000000 >&2; cat >/dev/null; echo 'last words' >&2; exit 1", "last words"),
        ("exit 0", "stopped before the last frame"),
        ("cat >/dev/null", "without writing anything"),
    ],
)
def test_a_failing_ffmpeg_is_reported_and_the_old_file_stays(script, message):
    Path("out.mp4").write_text("good")
    said = run("render --frames 20 out.mp4", 1, env=fake_ffmpeg(script)).said
    assert message in said
    assert len(said) < 1000
    assert os.listdir() == ["out.mp4"]
    assert Path("out.mp4").read_text() == "good"


def test_without_ffmpeg_only_video_fails():
    missing = os.environ | {"IMAGEIO_FFMPEG_EXE": "/no/such/ffmpeg"}
    assert "Install ffmpeg" in run(f"render {SMALL_FLAGS} out.mp4", 1, env=missing).said
    for name in ("out.gif", "out.webp", "frames/"):
        run(f"render {SMALL_FLAGS} {name}", env=missing)
    assert sorted(os.listdir()) == ["frames", "out.gif", "out.webp"]


def test_raw_streams_hold_the_frames_and_nothing_else():
    source = pixels(small())
    assert run(f"render {SMALL_FLAGS} --format rgb --plays 2 -").stdout == source.tobytes() * 2
    clear = pixels(small(background="transparent"))
    assert run(f"render {SMALL_FLAGS} --background transparent --format rgba -").stdout == clear.tobytes()
    assert (
        run(f"render {SMALL_FLAGS} --style field --format gray -").stdout
        == pixels(small(style="field"))[..., 0].tobytes()
    )
    render(small(), "out.gif")
    assert run(f"render {SMALL_FLAGS} --format gif -").stdout == Path("out.gif").read_bytes()


@pytest.mark.parametrize(
    "settings", [{}, {"size": "201x121"}, {"size": "201x121", "glow": True}, {"size": "720p", "frames": 2}], ids=str
)
def test_ffmpeg_reads_y4m_in_true_colours_with_no_flag(settings):
    source = written("out.y4m", **VIVID | {"background": "00c800"} | settings)
    data = ffmpeg("-i", "out.y4m", "-pix_fmt", "rgb24", "-f", "rawvideo", "-").stdout
    found = np.frombuffer(data, np.uint8).reshape(source.shape)
    assert np.abs(found - source.astype(int))[flat_areas(source)].max() <= 3  # 8-bit YUV rounds twice


@pytest.mark.parametrize(
    "settings",
    [{}, {"size": "3x3", "frames": 200}, {"size": "721x405", "glow": True}, {"background": "transparent"}],
    ids=str,
)
def test_nut_holds_the_exact_pixels(settings):
    source = written("out.nut", **settings)
    assert np.array_equal(video("out.nut", source), source)


def test_nut_keeps_time_through_a_pipe_and_across_plays():
    stream = run(f"render {SMALL_FLAGS} --fps 30000/1001 --plays 2 --format nut -").stdout
    read = ffmpeg("-v", "warning", "-i", "-", "-f", "framecrc", "-", stdin=stream)
    assert not read.stderr
    assert b"#tb 0: 1001/30000" in read.stdout
    assert [int(time) for time in re.findall(rb"^0, +(\d+),", read.stdout, re.MULTILINE)] == list(range(24))


@pytest.mark.parametrize("frames", [1, 2, 12, 1500])
def test_ffmpeg_opens_a_nut_file_without_complaint(frames):
    render(small(size="16", frames=frames), "out.nut")
    assert not ffmpeg("-v", "warning", "-i", "out.nut", "-f", "null", "-").stderr


def test_a_nut_file_can_be_sought():
    source = written("out.nut", fps=10)
    data = ffmpeg("-ss", "0.7", "-i", "out.nut", "-f", "rawvideo", "-").stdout
    assert data == source[7:].tobytes()


@pytest.mark.parametrize("flags", ["--format rgb --plays 0", "--format nut --plays 0", "--format gif --frames 1000000"])
def test_a_reader_that_leaves_ends_the_run_quietly(flags):
    line = f"set -o pipefail; metaballs render --size 64 {flags} - | head -c 100000 | wc -c"
    done = subprocess.run(["bash", "-c", line], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"100000", b"")


@pytest.mark.parametrize("name", ["out.rgb", "out.nut"])
def test_realtime_waits_for_each_frame(monkeypatch, name):
    clock = [100.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: clock.__setitem__(0, clock[0] + seconds))
    render(small(fps=2), name, realtime=True)
    assert clock[0] == pytest.approx(100 + 11 / 2)


def test_binary_never_reaches_a_terminal_or_fills_a_disk():
    _, terminal = pty.openpty()
    done = subprocess.run(["metaballs", "render", "--format", "gif", "-"], stdout=terminal, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert b"terminal" in done.stderr
    with pytest.raises(InputError, match="endless"):
        render(load_scene(plays=0), "out.rgb")


@pytest.mark.parametrize("suffix, flags", [("mp4", ""), ("webm", "--background transparent"), ("mov", "--no-metadata")])
def test_shards_join_into_the_whole_clip(suffix, flags):
    parts = [f"it's {index}.{suffix}" for index in (3, 1, 2)]
    for part in parts:
        run(f'render --size 96x54 --frames 20 --fps 30000/1001 {flags} --shard {part[5]}/3 "{part}"')
    run(f"join out.{suffix} " + " ".join(f'"{part}"' for part in parts))
    scene = load_scene(
        size="96x54", frames=20, fps="30000/1001", background="transparent" if suffix == "webm" else None
    )
    assert re.search(TAGS[f".{suffix}"], description(f"out.{suffix}"))
    like = pixels(scene)
    assert np.array_equal(video(f"out.{suffix}", like), np.concatenate([video(part, like) for part in sorted(parts)]))
    times = re.findall(
        r"pts_time:([\d.]+)", ffmpeg("-i", f"out.{suffix}", "-vf", "showinfo", "-f", "null", "-").stderr.decode()
    )
    # WebM counts in milliseconds, and ffmpeg prints six digits.
    assert list(map(float, times)) == pytest.approx(
        np.arange(20) * 1001 / 30000, abs=0.0011 if suffix == "webm" else 1e-5
    )
    if "--no-metadata" not in flags:
        assert np.array_equal(pixels(load_scene(f"out.{suffix}")), like)


def test_join_refuses_parts_that_do_not_make_the_clip():
    for index in (1, 2, 3):
        render(small(), f"{index}.mp4", shard=(index, 3))
    render(small(seed=1), "other.mp4", shard=(2, 3))
    render(small(), "whole.mp4")
    Path("cut.mp4").write_bytes(Path("2.mp4").read_bytes()[:-400])
    for parts, message in (
        ("1.mp4 3.mp4", "frames 4:8 are missing"),
        ("1.mp4 2.mp4", "frames 8:12 are missing"),
        ("1.mp4 2.mp4 2.mp4 3.mp4", "repeats"),
        ("1.mp4 other.mp4 3.mp4", "different scenes"),
        ("1.mp4 cut.mp4 3.mp4", "cut.mp4 is cut short"),
        ("whole.mp4", "not a shard"),
        ("nothing.mp4", "cannot read"),
    ):
        assert message in run(f"join out.mp4 {parts}", 2).said
    assert "one of the inputs" in run("join 1.mp4 1.mp4 2.mp4 3.mp4", 2).said
    assert not Path("out.mp4").exists()


@pytest.mark.parametrize("preset", [None, "classic", "neon", "slime"])
def test_webm_is_a_fifth_smaller_than_mp4_and_no_further_from_the_source(preset):
    scene = load_scene(preset=preset, size="320x180")
    source = pixels(scene, range=range(60))
    mp4, webm = (render(scene, name, range=range(60)).bytes for name in ("out.mp4", "out.webm"))
    mp4_error, webm_error = (
        np.square(video(name, source) - source.astype(float)).mean() for name in ("out.mp4", "out.webm")
    )
    assert webm < 0.8 * mp4
    assert webm_error <= mp4_error


@pytest.mark.parametrize("suffix", ["mp4", "webm", "mov"])
def test_parts_of_two_and_three_frames_join_in_time(suffix):
    scene = small()
    for index in range(1, 6):
        render(scene, f"{index}.{suffix}", shard=(index, 5))
    run(f"join out.{suffix} " + " ".join(f"{index}.{suffix}" for index in range(1, 6)))
    source = pixels(scene)
    errors = np.abs(video(f"out.{suffix}", source) - source.astype(int)).mean(axis=(1, 2, 3))
    assert errors.max() < 7  # levels: so small a video is mostly edges, whose colours are blurred
