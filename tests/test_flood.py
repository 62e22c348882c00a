"""A flood begins and ends empty, covers everything in between, and says when."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import decoded, pixels, run, scene_of, still

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.api.rendering import digest
from metaballs_cli.catalog.styles import STYLES

SIZES = ("1x1", "2x2", "16384x2", "2x16384", "3x700", "64x64", "97x55", "60x200", "641x359")
DIRECTIONS = ("left", "right", "up", "down", "center", 45, 200.5, -1)


def flood(**settings):
    return load_scene(**{"motion": "flood", "size": "96x54", "frames": 50, "background": "transparent"} | settings)


def opacity(clip):
    """The field style has no alpha, and covers with white."""
    return clip[..., -1]


def covered(clip):
    return (opacity(clip) == 255).all(axis=(1, 2))


def random_settings(case):
    pick = random.Random(case).choice
    settings = {
        "size": SIZES[case % len(SIZES)],
        "style": list(STYLES)[case // len(SIZES) % len(STYLES)],
        "direction": pick(DIRECTIONS),
        "frames": pick((3, 4, 5, 10, 11, 21)),
        "seed": case,
        "balls": pick((1, 2, 8, 200)),
        "radius": pick((None, None, 0.001, 1)),
        "decay": pick((0, 0.5, 0.99)),
        "depth": pick((None, None, 8)),
        "loop": pick((True, False)),
    }
    if settings["decay"]:
        settings["trail"] = pick(("add", "hold"))
    if settings["style"] == "field":
        return settings | {"background": None}
    return settings | {"threshold": pick((None, 0, 112, 255, "10..255")), "edges": pick(("smooth", "hard"))}


@pytest.mark.parametrize("case", range(2 * len(SIZES) * len(STYLES)))
def test_it_is_empty_at_both_ends_and_covers_a_tenth(case):
    scene = flood(**random_settings(case))
    clip = pixels(scene)
    assert not opacity(clip[[0, -1]]).any()
    assert covered(clip).mean() >= 0.1
    assert covered(clip)[scene.frames // 2]


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_the_cover_comes_and_goes_without_a_jump(direction):
    shares = opacity(pixels(flood(direction=direction, frames=200, style="field", background=None))).mean(axis=(1, 2))
    assert np.abs(np.diff(shares)).max() < 255 * 0.05  # it takes about 60 frames to cross, at an uneven pace


@pytest.mark.parametrize(
    ("direction", "first", "last"),
    [
        ("left", np.s_[:, :9], np.s_[:, -9:]),
        ("right", np.s_[:, -9:], np.s_[:, :9]),
        ("up", np.s_[:5], np.s_[-5:]),
        ("down", np.s_[-5:], np.s_[:5]),
        (45, np.s_[:9, -9:], np.s_[-9:, :9]),
        ("center", np.s_[22:32, 43:53], np.s_[:, :5]),
    ],
)
def test_it_comes_from_its_direction_and_leaves_the_other_way(direction, first, last):
    clip = opacity(pixels(flood(direction=direction))).astype(int)
    lead = clip[(slice(None), *np.index_exp[first])].mean(axis=(1, 2))
    lag = clip[(slice(None), *np.index_exp[last])].mean(axis=(1, 2))
    assert lead[:25].sum() > lag[:25].sum()
    assert lead[25:].sum() < lag[25:].sum()


@pytest.mark.parametrize(
    ("flags", "seconds"),
    [("", 0.5), ("--range 10:", 0.3), ("--start 40f", 0.7), ("--start 10f --no-loop", 0.3), ("--range 0:5", None)],
)
def test_the_time_of_the_cover_is_the_outputs(flags, seconds):
    done = run(f"render --motion flood --size 32 --frames 50 {flags} --json out.gif")
    assert json.loads(done.stdout).get("covered_at") == seconds


def test_the_closing_line_gives_the_time():
    assert "covered at 1.000 s" in run("render --preset stinger --size 32 out.apng").said


def test_a_format_that_drops_frames_keeps_the_empty_end():
    result = render(flood(fps=240, frames=60), "out.gif")
    clip = decoded("out.gif", "RGBA")
    assert not opacity(clip[-1]).any()
    assert covered(clip)[int(result.covered_at * result.fps)]


def test_an_outline_covers_in_svg_too():
    render(flood(style="outline", color="red,blue"), "out.svg", range=25)
    with open("out.svg") as svg:
        assert '<path fill="#0000ff"' in svg.read()


@pytest.mark.parametrize("style", ["bands", "mix", "gloss"])
def test_ranges_and_jobs_give_the_same_pixels(style):
    scene = flood(size="720x420", frames=12, style=style, decay=0.99)
    assert np.array_equal(pixels(scene, jobs=1)[2:5], pixels(scene, jobs=3, range=range(2, 5)))


def test_it_is_the_same_picture_at_every_size():
    large = still(flood(size="1920x1080", style="field", background=None), 10)
    small = still(flood(size="192x108", style="field", background=None), 10)
    shrunk = large.reshape(108, 10, 192, 10, 3).mean(axis=(1, 3))
    assert np.abs(shrunk - small).mean() < 1  # levels: a mean over a pixel against its middle


def test_it_survives_expanding_and_storing():
    settings = {"direction": 30, "seed": "plum", "balls": 5}
    render(flood(**settings), "out.apng")
    printed = run("scene --scene out.apng --expand").stdout.decode()
    assert digest(load_scene("out.apng")) == digest(flood(**settings))
    assert digest(scene_of(printed)) == digest(flood(**settings))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"direction": "lfet"}, "left"),
        ({"motion": "sines", "direction": "up"}, "needs --motion flood"),
        ({"frames": 2}, "at least 3 frames"),
        ({"text": "Hi"}, "takes no text"),
        ({"tile": True}, "covers the whole picture"),
    ],
)
def test_what_cannot_flood_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        flood(**settings)


def test_a_still_of_the_empty_start_says_why():
    assert "a flood is at both ends" in " ".join(render(flood(), "out.png", range=0).notes)


@pytest.mark.parametrize("size", ["64", "1080p"])
def test_the_bytes_do_not_depend_on_who_draws_the_frames(size):
    for jobs in (1, 2):
        run(f"render --motion flood --style mix --size {size} --frames 12 --jobs {jobs} {jobs}.apng")
    assert Path("1.apng").read_bytes() == Path("2.apng").read_bytes()
