"""What people type first gives what they meant, or says what would."""

import json
import tomllib

import pytest
from helpers import run, still

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.catalog.presets import presets

WORDS = [{"text": "A"}, {"text": "B"}]
FOR_WORDS = sorted(set(presets()) - {"stinger", "visualizer"})  # a flood takes no words, and the other needs music


@pytest.mark.parametrize("preset", FOR_WORDS)
def test_a_preset_does_not_rescale_holds(preset):
    scene = load_scene(preset=preset, pose=WORDS, hold=1, morph=0.5, fps=10, loop=True)
    assert scene.frames == 30


def test_a_given_length_still_rescales_holds():
    assert load_scene(preset="jelly", pose=WORDS, hold=1, duration=7).seconds == 7


@pytest.mark.parametrize("preset", ["jelly", "slime"])
def test_a_presets_balls_do_not_hide_several_words(preset):
    assert load_scene(preset=preset, pose=WORDS, seed=3).generated == 0


@pytest.mark.parametrize("settings", [{"pose": WORDS, "speed": 2}, {"pose": WORDS, "motion": "orbit"}, {"text": "A"}])
def test_a_presets_balls_stay_when_wanted(settings):
    assert load_scene(preset="jelly", **settings).generated == 10


def test_each_word_takes_its_own_hold():
    printed = run("scene --text A --hold 0.5 --text B --hold 2").stdout.decode()
    assert [pose["hold"] for pose in tomllib.loads(printed)["pose"]] == ["0.5s", "2s"]


def test_holds_and_morphs_add_up_to_the_clip():
    done = run("render --text A --hold 0.5 --text B --hold 2 --morph 0.3 --fps 10 --size 32 --json out.gif")
    assert json.loads(done.stdout)["frames"] == 31


@pytest.mark.parametrize("color", ["black", "111111,000040"])
def test_nearly_black_blobs_get_a_light_background(color):
    assert still(load_scene(size=64, color=color)).max() == 250


@pytest.mark.parametrize("settings", [{"color": "black,red"}, {"color": "black", "palette": "ember"}])
def test_other_blobs_keep_the_palettes_background(settings):
    assert load_scene(**settings).background is None


def test_a_still_svg_of_a_timed_preset_says_how_to_animate_it():
    notes = render(load_scene(preset="spinner"), "out.svg").notes
    assert notes == ("this svg is one frame; for the animation, add --format animated-svg",)


def test_a_still_svg_that_was_asked_for_has_no_note():
    assert render(load_scene(preset="spinner"), "out.svg", format="svg").notes == ()


@pytest.mark.parametrize(
    ("key", "name", "meant"),
    [
        ("style", "glass", "--finish glass"),
        ("preset", "ocean", "--palette ocean"),
        ("finish", "jelly", "--preset jelly"),
    ],
)
def test_a_name_under_the_wrong_flag_names_the_right_one(key, name, meant):
    with pytest.raises(InputError, match=meant):
        load_scene(**{key: name})


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--logo a.svg", "--shape FILE"),
        ("--text A --shape missing.svg", "--shape of pose 2: there is no file"),
        ("--text Hello world", "in quotes"),
        ("--text A --text B --text C --hold 1 --hold 2", "once for each"),
    ],
)
def test_a_slip_says_what_would_work(flags, advice):
    assert advice in run(f"render {flags} out.gif", status=2).said
