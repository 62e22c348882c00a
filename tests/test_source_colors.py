"""A logo in its own colours, and marks that are hard to cut out of a badge."""

from pathlib import Path

import numpy as np
import pytest
from helpers import decoded, run, still

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.api.rendering import digest
from metaballs_cli.assets.logos import read_logo

RED = [224, 30, 90]
BLUE = [54, 197, 240]
WHITE = [255, 255, 255]
HALVES = '<path d="M0 0h50v100H0z" fill="#e01e5a"/><path d="M50 0h50v100H50z" fill="#36c5f0"/>'
MARK = '<path d="M20 40h60v20H20z" fill="#fff"/>'
CLIP = {"size": "200x100", "frames": 40, "color": "source"}  # the logo is 60 px a side, about the middle


def svg(body, name="logo.svg"):
    Path(name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-10 -10 120 120">{body}</svg>')
    return name


def has(picture, color):
    """Within what the coarse colours of a drop, summed in Oklab, can miss."""
    return (np.abs(picture[..., :3].astype(int) - color).max(axis=-1) <= 3).any()


@pytest.mark.parametrize("extra", [{}, {"motion": "gather"}, {"wobble": 1}, {"round": 0.3}, {"tile": True}])
def test_a_held_logo_is_exact_and_sharp(extra):
    picture = still(load_scene(**CLIP, shape=svg(HALVES + MARK), **extra), 20)
    assert picture[35, 90:99].tolist() == [RED] * 9
    assert picture[35, 101:110].tolist() == [BLUE] * 9
    assert picture[50, 90:110].tolist() == [WHITE] * 20


def test_a_gif_holds_them_exactly():
    render(load_scene(**CLIP, shape=svg(HALVES), motion="gather"), "out.gif")
    assert decoded("out.gif")[20, 50, [90, 110]].tolist() == [RED, BLUE]


def test_no_colour_crosses_a_narrow_gap():
    logo = read_logo(Path(svg('<path d="M0 0h47v100H0z" fill="#e01e5a"/><path d="M50 0h50v100H50z" fill="#36c5f0"/>')))
    assert logo.colors((100, 100))[50, [46, 50]].tolist() == [RED, BLUE]


def test_ink_still_cuts_a_mark_out():
    picture = still(
        load_scene(**CLIP, shape=svg('<path d="M0 0h99v99H0z" fill="#e01e5a"/>' + MARK), ink="dark", balls=0)
    )
    assert picture[50, 100].tolist() == picture[0, 0].tolist()


@pytest.mark.parametrize("frame", [0, 9, 31], ids=["scattered", "arriving", "leaving"])
@pytest.mark.parametrize("color", [RED, BLUE])
def test_the_balls_carry_the_colours(frame, color):
    assert has(still(load_scene(**CLIP, shape=svg(HALVES), motion="gather"), frame), color)


def test_a_word_takes_the_leading_colour():
    poses = [{"shape": svg(HALVES + '<path d="M0 50h100v50H0z" fill="#36c5f0"/>')}, {"text": "I"}]
    assert has(still(load_scene(**CLIP, pose=poses), 26), BLUE)


def test_one_pose_may_have_its_own_colours():
    poses = [{"shape": svg(HALVES), "color": "source"}, {"text": "I"}]
    scene = load_scene(**CLIP | {"color": "lime"}, pose=poses)
    assert still(scene, 6)[50, 90].tolist() == RED
    assert has(still(scene, 26), [0, 255, 0])


def test_a_black_logo_gets_a_light_ground_unless_one_is_given():
    scene = load_scene(**CLIP, shape=svg('<circle cx="50" cy="50" r="50"/>'), balls=0)
    assert still(scene)[0, 0].min() > 240
    assert still(load_scene(scene, background="navy"))[0, 0].tolist() == [0, 0, 128]


def test_any_number_of_jobs_gives_the_same_pixels():
    scene = load_scene(**CLIP, pose=[{"shape": svg(HALVES)}, {"text": "Hi"}], motion="gather")
    assert digest(scene, jobs=1) == digest(scene, jobs=3)


def test_it_is_stored():
    scene = load_scene(**CLIP | {"frames": 4}, shape=svg(HALVES))
    render(scene, "out.apng")
    assert digest(load_scene("out.apng", shape="logo.svg")) == digest(scene)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--color source out.png", "needs --shape"),
        ("--shape logo.svg --color source,red out.png", "stands alone"),
        ("--shape logo.svg --color source --style outline out.png", "cannot show a logo's own colours"),
        ("--shape logo.svg --color source out.svg", "cannot blend"),
    ],
)
def test_what_cannot_show_them_is_refused(flags, cause):
    svg(HALVES)
    assert cause in run(f"render {flags}", status=2).said


def test_words_have_no_colours_of_their_own():
    with pytest.raises(InputError, match="needs shape"):
        load_scene(pose=[{"text": "Hi", "color": "source"}])


def test_a_shaded_white_ring_is_cut_whole():
    ring = '<circle cx="50" cy="50" r="25" fill="none" stroke="#e4e4e4" stroke-width="12"/>'
    glint = '<path d="M21 44h8v12h-8z" fill="#fff"/>'
    logo = read_logo(Path(svg(HALVES + ring + glint)))
    assert logo.coverage((100, 100))[[50, 50, 25, 75], [25, 75, 50, 50]].max() == 0
    assert not logo.notes


def test_a_mark_that_fades_into_its_badge_leaves_the_silhouette_and_a_note():
    fade = '<linearGradient id="g" x2="0" y2="1"><stop stop-color="#0ff"/>'
    fade += '<stop offset="1" stop-color="#c00"/></linearGradient>'
    body = '<path d="M0 0h100v100H0z" fill="#c00"/><path d="M20 20h60v25H20z" fill="url(#g)"/>'
    logo = read_logo(Path(svg(fade + body + '<path d="M20 55h60v30H20z" fill="#0ff"/>')))
    assert logo.coverage((100, 100))[5:-5, 5:-5].min() == 1
    assert "--ink" in logo.notes[0]
