"""An ffmpeg that is killed is named as the cause, and the file that it was reading is not called damaged."""

import os
from pathlib import Path

import pytest
from helpers import ROOT, fake_ffmpeg, run
from imageio_ffmpeg import get_ffmpeg_exe

VIDEO = ROOT / "tests/stored/v1-scene.mp4"


@pytest.mark.parametrize("flag", ["--audio", "--background", "--scene"])
@pytest.mark.parametrize(("script", "cause"), [("kill -9 $$", "ended by signal 9"), ("exit 255", "told to stop")])
def test_a_good_input_is_not_blamed(flag, script, cause):
    done = run(f"render {flag} {VIDEO} --size 16 --frames 2 out.gif", 1, env=fake_ffmpeg(script))
    assert cause in done.said


def test_a_backdrop_whose_decoder_is_killed_midway_leaves_the_old_output():
    Path("out.gif").write_text("good")
    dies_at_full_size = f'case "$*" in *scale=16:16*) kill -9 $$;; esac; exec "{get_ffmpeg_exe()}" "$@"'
    done = run(f"render --background {VIDEO} --size 16 --frames 2 out.gif", 1, env=fake_ffmpeg(dies_at_full_size))
    assert "ended by signal 9" in done.said
    assert os.listdir() == ["out.gif"]
    assert Path("out.gif").read_text() == "good"
