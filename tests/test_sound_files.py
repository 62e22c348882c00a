"""Videos carry their own stretch of the sound, and nothing else of its file."""

import wave
from pathlib import Path

import numpy as np
import pytest
from helpers import ffmpeg, run
from PIL import Image

from metaballs_cli import RenderError, load_scene, render

RATE = 48_000
CARRIERS = ("mp4", "webm", "mov")
PACKET = 1024  # samples: a decoder may give the whole of AAC's last packet
CLICKS = (0.25, 0.7, 1.3, 1.85)  # seconds


def write_wav(samples, rate=RATE):
    with wave.open("in.wav", "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def write_clicks():
    rate = 44_100
    samples = np.zeros(2 * rate)
    for seconds in CLICKS:
        samples[round(seconds * rate) :][:20] = np.hanning(20) * 0.9
    write_wav(samples, rate)


def heard(name):
    """The left channel, placed by its timestamps."""
    placed = "aresample=async=1:min_hard_comp=0.001:first_pts=0,pan=mono|c0=c0"
    return np.frombuffer(ffmpeg("-copyts", "-i", name, "-af", placed, "-f", "f32le", "-").stdout, np.float32)


def frame_times(name):
    listing = ffmpeg("-copyts", "-i", name, "-an", "-c", "copy", "-f", "framecrc", "-").stdout.decode().splitlines()
    ticks_a_second = int(next(line for line in listing if line.startswith("#tb")).split("/")[1])
    return sorted(int(line.split(",")[2]) / ticks_a_second for line in listing if not line.startswith("#"))


def clicks_in(name):
    """Seconds after the first frame."""
    loud = np.flatnonzero(heard(name) > 0.3)
    return loud[np.diff(loud, prepend=-RATE) > RATE / 100] / RATE - frame_times(name)[0]


def scene(**settings):
    return load_scene(**{"audio": "in.wav", "size": "32x18", "fps": 25} | settings)


@pytest.mark.parametrize("suffix", CARRIERS)
@pytest.mark.parametrize(
    ("settings", "span", "clicks", "seconds"),
    [
        ({}, None, CLICKS, 2),
        ({"duration": 3}, None, CLICKS, 3),
        ({"duration": 1}, None, (0.25, 0.7), 1),
        ({"audio_from": "0.5s"}, "10:30", (0.4,), 0.8),
        ({"start": "1s"}, None, (0.3, 0.85), 1),
        ({"start": "1s", "loop": True}, None, (0.3, 0.85, 1.25, 1.7), 2),
        ({"duration": 4}, "3s:", (), 1),
    ],
    ids=["whole", "padded", "cut", "range", "start", "rotated", "past the end"],
)
def test_the_sound_is_in_step_and_as_long_as_the_picture(suffix, settings, span, clicks, seconds):
    write_clicks()
    name = render(scene(**settings), f"out.{suffix}", range=span).output
    assert clicks_in(name) == pytest.approx(clicks, abs=0.0015)  # WebM counts whole milliseconds
    assert len(heard(name)) == pytest.approx(seconds * RATE, abs=PACKET)


@pytest.mark.parametrize("suffix", CARRIERS)
def test_joined_parts_have_no_gap_or_click(suffix):
    tone = 0.5 * np.sin(2 * np.pi * 443 * np.arange(2 * RATE) / RATE)
    write_wav(tone)
    whole = scene(fps="30000/1001", frames=59)
    render(whole, f"whole.{suffix}")
    parts = [render(whole, f"{index}.{suffix}", shard=(index, 5)).output for index in range(1, 6)]
    run(f"join out.{suffix} {' '.join(parts)}")
    inner = slice(RATE // 10, RATE * 19 // 10)  # a tone's own start and end are clicks
    error = heard(f"out.{suffix}")[inner] - heard(f"whole.{suffix}")[inner]
    assert np.abs(error).max() < 0.02  # what a codec loses; a slip of one sample would give more
    assert frame_times(f"out.{suffix}") == pytest.approx(frame_times(f"whole.{suffix}"), abs=0.0011)  # as above


def test_a_part_without_its_sound_is_refused():
    write_clicks()
    render(scene(), "1.mp4", shard=(1, 2))
    render(scene(), "2.mp4", shard=(2, 2))
    ffmpeg("-i", "2.mp4", "-an", "-c", "copy", "mute.mp4")
    assert "sound of mute.mp4 is missing" in run("join out.mp4 1.mp4 mute.mp4", status=2).said


@pytest.mark.parametrize("suffix", CARRIERS)
def test_tags_cover_and_chapters_stay_behind(suffix):
    write_clicks()
    Image.new("RGB", (8, 8)).save("cover.png")
    Path("tags").write_text(";FFMETADATA1\nartist=Private\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle=Private\n")
    inputs = ["-i", "in.wav", "-i", "cover.png", "-i", "tags"]
    ffmpeg(*inputs, "-map", "0", "-map", "1", "-map_metadata", "2", "-c:v", "copy", "Private.mp3")
    name = render(scene(audio="Private.mp3"), f"out.{suffix}").output
    described = ffmpeg("-i", name, "-f", "null", "-").stderr.decode().partition("Stream mapping")[0]
    assert b"Private" not in Path(name).read_bytes()
    assert described.count("Stream #") == 2
    assert clicks_in(name) == pytest.approx(CLICKS, abs=0.0015)  # so MP3's own delay is gone too


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_a_size_cap_includes_the_sound(suffix):
    write_wav(np.random.default_rng(0).uniform(-0.5, 0.5, 2 * RATE))
    result = render(scene(size="320x180", max_size="40KB"), f"out.{suffix}")
    assert result.bytes <= 40_000
    assert heard(result.output).std() > 0.05  # squeezed noise loses its highs, but is far from silence


def test_a_cap_below_the_sound_names_it():
    write_clicks()
    with pytest.raises(RenderError, match="sound alone"):
        render(scene(max_size="100KB"), "out.mov")


def test_a_silent_format_gets_a_note():
    write_clicks()
    assert "gif carries no sound" in " ".join(render(scene(), "out.gif").notes)


@pytest.mark.parametrize("layout", ["mono|c0=c0", "stereo|c0=c0|c1=c0", "5.1|c0=c0|c1=c0|c2=c0|c4=c0|c5=c0"])
def test_any_layout_keeps_its_level(layout):
    write_wav(0.5 * np.sin(np.arange(RATE) / 20))
    ffmpeg("-i", "in.wav", "-af", f"pan={layout}", "in.flac")
    render(scene(audio="in.flac"), "out.mov")
    assert heard("out.mov").max() == pytest.approx(0.5, abs=0.001)  # rounding to 16 bits, in each channel
