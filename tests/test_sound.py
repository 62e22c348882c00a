"""Signals against beats that are synthesised here, through real files and real ffmpeg."""

import os
from pathlib import Path

import numpy as np
import pytest
from demo_track import RATE, demo_track, hi_hat, kick, mixed, note, snare, write_wav
from helpers import ffmpeg, inked, pixels, run, scene_of, still

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.assets import sound_signals
from metaballs_cli.engine.layout import Layout
from metaballs_cli.export.metadata import identity_of
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.renderer import Renderer
from metaballs_cli.scene.dump import to_toml
from metaballs_cli.scene.sound_track import SIGNALS

HITS = (0.313, 1.007, 1.75, 2.498)  # seconds, on and off the frames
CALM = 0.05  # of the range: too little to see


def track_of(sound, *, gain=1, name="track.wav"):
    return write_wav(name, gain * mixed([(time, sound) for time in HITS], 3))


def signal(name, file, **settings):
    scene = load_scene(audio=file, strength=f"0..1 by {name}", **settings)
    return np.array([scene.strength.at(scene.moment(frame)) for frame in range(scene.frames)])


def leaps(values):
    """The frames where it passes half way up."""
    high = values > values.max() / 2
    return np.flatnonzero(high & ~np.r_[False, high[:-1]])


def hiss(decibels, seconds=3):
    return np.random.RandomState(1).standard_normal(seconds * RATE) * 10 ** (decibels / 20)


@pytest.mark.parametrize("suffix", ["wav", "mp3", "m4a", "opus", "flac"])
@pytest.mark.parametrize(
    ("name", "drum"), [("bass", kick), ("level", kick), ("beat", kick), ("mid", snare), ("treble", hi_hat)]
)
def test_a_hit_shows_within_a_frame(name, drum, suffix):
    ffmpeg("-i", track_of(drum()), f"encoded.{suffix}")
    for fps in (12, 30, 60):
        assert leaps(signal(name, f"encoded.{suffix}", fps=fps)) == pytest.approx(np.array(HITS) * fps, abs=1)


def test_a_hit_shows_in_the_picture_of_the_default_dance():
    areas = inked(pixels(load_scene(audio=track_of(kick()), size=64, speed=0, background="black"))).sum(axis=(1, 2))
    hit = round(HITS[1] * 50)
    assert areas[hit + 1] > 1.3 * areas[hit - 2]  # plain to see


def test_a_late_sound_track_in_a_video_stays_late():
    picture = ["-f", "lavfi", "-i", "color=s=16x16:d=4"]
    ffmpeg(*picture, "-itsoffset", 0.5, "-i", track_of(kick()), "-c:a", "flac", "late.mkv")
    assert leaps(signal("bass", "late.mkv")) == pytest.approx((np.array(HITS) + 0.5) * 50, abs=1)


@pytest.mark.parametrize(("name", "drum"), [("bass", hi_hat), ("treble", kick)])
def test_a_signal_ignores_other_pitches(name, drum):
    assert signal(name, track_of(drum())).max() < CALM


@pytest.mark.parametrize("name", SIGNALS)
@pytest.mark.parametrize("samples", [np.zeros(RATE), hiss(-65), np.zeros(200)], ids=["silence", "hiss", "a blip"])
def test_silence_is_calm(name, samples):
    assert signal(name, write_wav("quiet.wav", samples)).max() < CALM


def test_a_quiet_recording_moves_as_a_loud_one_does():
    loud = signal("bass", track_of(kick(), name="loud.wav"))
    assert loud.max() == 1
    assert signal("bass", track_of(kick(), gain=0.02)) == pytest.approx(loud, abs=0.02)  # 16-bit rounding


def test_a_signal_falls_smoothly():
    assert np.diff(signal("treble", track_of(hi_hat()))).min() > -0.15  # the fall of 24 ms, from 1


def test_the_clip_is_the_rest_of_the_sound_played_once():
    scene = load_scene(audio=track_of(kick()), audio_from="1s", preset="lava")
    assert scene.seconds == 2
    assert not scene.loop


def test_audio_from_shifts_the_signals():
    file = track_of(kick())
    assert signal("bass", file, audio_from="2s")[1:].tolist() == signal("bass", file)[101:].tolist()


def test_a_longer_clip_settles():
    assert signal("level", track_of(kick()), duration=6)[200:].max() == 0


def test_the_end_of_a_loop_falls_into_its_beginning():
    values = signal("bass", track_of(kick()), duration=1.06, loop=True)
    assert values[0] == pytest.approx(values[-1] * np.exp(-1 / 50 / sound_signals.FALL_SECONDS))
    assert values[0] > 0.5


def test_each_ball_answers_its_own_band():
    file = write_wav("three.wav", mixed([(0.2, kick()), (1.2, note(1500)), (2.2, hi_hat())], 3))
    scene = load_scene(audio=file, balls=4, radius="0.1..0.3 by spectrum")
    groups = Layout(scene).groups
    largest = [max(groups, key=lambda group: group.spec.radius.at(scene.moment(frame))) for frame in (11, 61, 111)]
    assert [group.members.tolist() for group in largest] == [[0], [2], [3]]


def test_mix_colours_answer_their_own_band():
    balls = [{"path": {"center": [x, 0.5]}} for x in (0.25, 0.75)]
    look = {"size": "80x40", "style": "mix", "color": "blue..red by spectrum", "decay": 0}
    picture = still(load_scene(audio=track_of(hi_hat()), ball=balls, radius=0.3, **look), 16)
    assert picture[20, 20].argmax() == 2
    assert picture[20, 60, 0] > 100  # well on the way to red


@pytest.mark.parametrize("settings", [{}, {"preset": "visualizer"}, {"loop": True}], ids=str)
def test_any_range_and_any_jobs_give_the_same_pixels(settings):
    scene = load_scene(audio=demo_track(), size="48x28", fps=10, **settings)
    assert np.array_equal(pixels(scene, range=range(21, 30), jobs=1), pixels(scene, jobs=2)[21:30])


@pytest.mark.parametrize(
    "settings", [{}, {"preset": "visualizer"}, {"radius": "4px..9px@70%..12px:in by mid"}], ids=str
)
def test_a_scene_that_is_written_out_dances_the_same(settings):
    scene = load_scene(audio=demo_track(), size="48x28", fps=5, **settings)
    assert np.array_equal(pixels(scene_of(to_toml(Layout(scene).written_out()))), pixels(scene))


def test_a_file_is_analysed_once_until_it_changes():
    scene = load_scene(audio=track_of(kick()))
    assert load_scene(audio="track.wav", fps=10, size=32).sound is scene.sound
    write_wav("track.wav", np.zeros(RATE))
    assert load_scene(audio="track.wav").seconds == 1


def test_a_stored_scene_names_no_file_and_asks_for_it():
    scene = load_scene(audio=track_of(kick(), name="secret.wav"), size=32, fps=5)
    render(scene, "out.gif")
    assert b"secret" not in Path("out.gif").read_bytes()
    with pytest.raises(InputError, match=r"audio: .* give that file again"):
        load_scene("out.gif")
    assert np.array_equal(pixels(load_scene("out.gif", audio="secret.wav")), pixels(scene))


def test_no_output_replaces_the_sound():
    ffmpeg("-i", demo_track(), "song.mp4")
    before = Path("song.mp4").read_bytes()
    run("render --audio song.mp4 --size 32 song.mp4", status=2)
    assert Path("song.mp4").read_bytes() == before


@pytest.mark.parametrize(
    ("contents", "problem"),
    [
        (b"", "is damaged"),
        (b"ID3" + bytes(500), "is damaged"),
        (b"ffconcat version 1.0\nfile track.wav\n", "a playlist is not followed"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\ntrack.wav\n#EXT-X-ENDLIST\n", "not a sound or video"),
    ],
)
def test_what_is_not_a_sound_is_refused(contents, problem):
    track_of(kick())
    Path("bad.mp3").write_bytes(contents)
    with pytest.raises(InputError, match=problem):
        load_scene(audio="bad.mp3")


def test_a_video_without_sound_is_refused():
    ffmpeg("-f", "lavfi", "-i", "color=s=16x16:d=0.2", "mute.mp4")
    with pytest.raises(InputError, match="has no sound"):
        load_scene(audio="mute.mp4")


def test_a_sound_past_the_limit_is_refused():
    ffmpeg("-f", "lavfi", "-i", "anullsrc=r=100:cl=mono", "-t", "4:00:05", "long.wav")
    with pytest.raises(InputError, match="limit of 4 hours"):
        load_scene(audio="long.wav")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused():
    os.mkfifo("pipe.wav")
    with pytest.raises(InputError, match="regular file"):
        load_scene(audio="pipe.wav")


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"audio": None, "radius": "0.1..0.2 by bass"}, "add --audio FILE"),
        ({"audio": None, "preset": "visualizer"}, "add --audio FILE"),
        ({"audio": None, "audio_from": 1}, "needs --audio"),
        ({"audio": "file:///track.wav"}, "not the address"),
        ({"audio_from": 9}, "past the end of the sound"),
        ({"threshold": "60..90 by spectrum"}, "each ball its own band"),
        ({"color": "red..blue by spectrum"}, "--style mix"),
        ({"radius": "0.1..0.2 by basss"}, "Did you mean 'bass'"),
        ({"radius": "0.2 by bass"}, "one for loud"),
        ({"radius": "0.1..0.2 by bass", "variety": "0..0.5"}, "must be a fixed value"),
        ({"radius": "0.1..0.2@1s by bass"}, "share of the signal"),
    ],
)
def test_a_mistake_is_named(settings, problem):
    with pytest.raises(InputError, match=problem):
        load_scene(**{"audio": demo_track()} | settings)


def test_the_sound_is_part_of_a_clips_identity():
    def identity(drum):
        renderer = Renderer(load_scene(audio=track_of(drum), size=32))
        return identity_of(Clip(renderer, range(1), jobs=1))

    assert identity(kick()) != identity(snare())
