"""Keys, timed tables and curves on speed, against their formulas."""

import math
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, ffmpeg, inked, pixels, scene_of

from metaballs_cli import InputError, limits, load_scene, render
from metaballs_cli.engine.layout import Layout
from metaballs_cli.scene.dump import to_toml

CLIP = {"size": "64x64", "frames": 100, "fps": 50}
SQUARE = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]]
ENTER = [{"at": "0.5s", "to": [-0.2, 0.5]}, {"at": "50f", "to": [0.6, 0.1], "ease": "out"}]
UNEVEN = "t,x,y\n10,0,0\n11,0.4,0\n14,0.4,0.6\n"


def keyed(keys, spline=False, **settings):
    return load_scene(ball=[{"path": {"kind": "keys", "keys": keys, "spline": spline}}], **CLIP | settings)


def from_csv(text, **settings):
    Path("points.csv").write_text(text)
    return load_scene(path="points.csv", **CLIP | {"frames": 9, "loop": False} | settings)


def route(scene, frames, ball=0):
    return Layout(scene).routes.over(np.array(frames))[:, ball]


def sharpest_turn(points):
    """In degrees."""
    steps = np.diff(points, axis=0) @ [1, 1j]
    return np.abs(np.angle(steps[1:] / steps[:-1], deg=True)).max()


def test_keys_hold_then_ease_then_return_in_a_loop():
    x = route(keyed(ENTER), [0, 25, 30, 50, 60, 100])[:, 0]
    back = (1 - math.cos(math.pi * 0.2)) / 2
    assert x == pytest.approx([-0.2, -0.2, -0.2 + 0.8 * (1 - 0.8**3), 0.6, 0.6 - 0.8 * back, -0.2])


def test_without_loop_the_last_key_holds():
    assert route(keyed(ENTER, loop=False), [50, 70, 99]) == pytest.approx(np.array([[0.6, 0.1]] * 3))


@pytest.mark.parametrize("spline", [False, True])
def test_an_ease_overshoots_along_the_line(spline):
    points = route(keyed([{"to": [0, 0]}, {"to": [0.5, 0.5], "ease": "back"}], spline, loop=False), range(100))
    assert points.max(axis=0) == pytest.approx([0.55, 0.55], abs=1e-3)  # `back` overshoots by about a tenth


@pytest.mark.parametrize("last", [[], [{"to": SQUARE[0], "at": "100%", "ease": "linear"}]])
def test_a_spline_meets_its_keys_and_has_no_corner_even_at_the_seam(last):
    scene = keyed([{"to": point, "ease": "linear"} for point in SQUARE] + last, spline=True)
    assert route(scene, [0, 25, 50, 75]) == pytest.approx(np.array(SQUARE))
    assert sharpest_turn(route(scene, range(110))) < 6  # a circle turns 3.6 degrees a frame


def test_a_short_leg_between_long_ones_makes_no_loop():
    keys = [{"to": point} for point in ([0, 0], [0.5, 0.5], [0.51, 0.5], [1, 0])]
    x, y = route(keyed(keys, spline=True, loop=False), range(100)).T
    assert np.diff(x).min() >= 0
    assert y.max() < 0.51  # less than the short leg's length past the keys


def test_a_spline_waits_between_equal_keys():
    keys = [{"to": SQUARE[index]} for index in (0, 1, 1, 2)]
    assert route(keyed(keys, spline=True), range(25, 51)) == pytest.approx(np.array([SQUARE[1]] * 26))


@pytest.mark.parametrize("setting", [{"region": "0.5,0.5,0.4,0.4"}, {"speed": "0..3"}])
def test_keys_are_exact_whatever_the_region_or_speed(setting):
    assert np.array_equal(route(keyed(ENTER, balls=2, **setting), range(100)), route(keyed(ENTER), range(100)))


@pytest.mark.parametrize(
    "keys, message",
    [
        ([{"at": "3s", "to": [0, 0]}], "keys: 3s is past the end.*--duration 3"),
        (ENTER[::-1], "in order"),
        ([ENTER[0], {"at": "2s", "to": [1, 1]}], "--no-loop"),
        ([{"at": 1}], "to: is missing"),
        ([{"to": [0, 0], "ease": "bounec"}], "bounce"),
        ([{"to": [0, 0]}] * (limits.KEYS + 1), "1 to 10,000"),
    ],
)
def test_bad_keys_say_what_would_work(keys, message):
    with pytest.raises(InputError, match=message):
        keyed(keys)


def test_the_example_enters_as_one_and_splits_in_three():
    middle_rows = inked(pixels(load_scene(ROOT / "examples/keys.toml", size="96x54", background="black")))[:, 27]
    blobs = (np.diff(middle_rows.astype(int), prepend=0) == 1).sum(axis=1)
    assert blobs[[0, 60, 140, 199]].tolist() == [0, 1, 3, 0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: keyed([{"to": point, "ease": "back"} for point in SQUARE], spline=True, frames=12),
        lambda: from_csv(UNEVEN, spline=True, loop=True, speed="0..3"),
        lambda: from_csv("t,x1,y1,x2,y2\n0,0,0,1,1\n1,.5,0,1,.5\n5,.5,.5,0,1\n"),
        lambda: load_scene(size=48, frames=12, speed="0@2f..20@5f:in"),
    ],
)
def test_printed_expanded_and_stored_scenes_give_the_same_pixels(make):
    scene = make()
    render(scene, "out.gif")
    for again in (scene_of(to_toml(scene)), scene_of(to_toml(Layout(scene).written_out())), load_scene("out.gif")):
        assert np.array_equal(pixels(again), pixels(scene))


def test_a_speed_curve_is_its_mean_speed_with_time_warped_by_its_integral():
    frames = np.arange(101)
    integral = frames - 100 / math.tau * np.sin(math.tau * frames / 100)  # of 1 - cos, which is 0..2
    steady = route(load_scene(speed=1, **CLIP), integral)
    assert route(load_scene(speed="0..2", **CLIP), frames) == pytest.approx(steady, abs=1e-4)  # summed frame by frame


def test_written_balls_rest_while_the_speed_is_zero():
    scene = load_scene(ball=[{"path": {"kind": "orbit"}}], speed="1@0f..0@25f:step..1@75f:step", **CLIP)
    assert route(scene, [25, 50, 75, 100])[:, 0] == pytest.approx([0.25, 0.25, 0.25, 0.75])


def test_a_speed_that_follows_a_sound_rests_until_it_is_heard():
    ffmpeg("-f", "lavfi", "-i", "aevalsrc='gte(t,1)*sin(2000*t)':d=2", "tone.wav")
    scene = load_scene(ball=[{"path": {"kind": "orbit"}}], audio="tone.wav", speed="0..3 by level", fps=50)
    steps = np.linalg.norm(np.diff(route(scene, range(100)), axis=0), axis=1)
    assert np.flatnonzero(steps > steps.max() / 10)[0] == pytest.approx(50, abs=1)  # a sound shows within a frame


@pytest.mark.parametrize("path", [{"points": SQUARE}, {"points": SQUARE, "step": 0.04}])
@pytest.mark.parametrize("speed", ["0..0.3", "0.5..2.9"])
def test_a_table_closes_under_any_speed_curve(path, speed):
    just_before, start = route(load_scene(path=path, speed=speed, **CLIP), [100 - 1e-9, 0])
    assert just_before == pytest.approx(start)


@pytest.mark.parametrize(
    "text",
    [
        UNEVEN,
        "x;y;Time (s)\n0;0;0,5\n0,4;0;1\n0,4;0,6;2,5\n",
        "t,x,y\n14,0.4,0.6\n10,0,0\n11,0.4,0\n",
        "time,x,y\n0:59,0,0\n1:00,0.4,0\n1:03,0.4,0.6\n",
        "time,x,y\n2024-05-01T23:00,0,0\n2024-05-02T00:00,0.4,0\n2024-05-02T03:00,0.4,0.6\n",
        "t,x,y\n0,0,0\n1,0.4,0\n2,,\n4,0.4,0.6\n",
        "t,x,y\n0,0,0\n0,0.4,0\n2,0.4,0.2\n4,0.4,0.6\n",
        "t,x1,y1,x2,y2\n0,0,0,1,1\n1,0.4,0,1,1\n4,0.4,0.6,1,1\n",
        "track,t,x,y\na,0,0,0\na,1,0.4,0\na,4,0.4,0.6\nb,0,1,1\nb,4,1,0\n",
    ],
)
def test_a_time_column_is_stretched_to_the_clip(text):
    expected = [[0, 0], [0.2, 0], [0.4, 0], [0.4, 0.3], [0.4, 0.6]]
    assert route(from_csv(text), [0, 1, 2, 5, 8]) == pytest.approx(np.array(expected))


def test_a_timed_table_that_ends_where_it_began_loops_without_a_pause():
    scene = from_csv("t,x,y\n0,0,0\n1,0.6,0\n4,0,0\n", loop=True, frames=8)
    assert route(scene, [1, 2, 7])[:, 0] == pytest.approx([0.3, 0.6, 0.1])


def test_timed_and_even_tables_keep_their_own_balls():
    paths = [{"points": SQUARE[:3], "times": [0, 1, 4]}, {"points": SQUARE[:3]}]
    scene = load_scene(ball=[{"path": path} for path in paths], frames=5, loop=False)
    assert Layout(scene).routes.at(1)[:, 0] == pytest.approx([0.8, 0.5])


def test_times_that_start_again_are_refused():
    with pytest.raises(InputError, match="line 4: the time goes back"):
        from_csv("t,x,y\n0,0,0\n1,1,1\n0,1,0\n1,0,1\n")


def test_a_column_that_holds_no_times_is_left_out_with_a_note():
    assert "'dawn' is not a time" in from_csv("time,x,y\ndawn,0,0\nnoon,1,1\n").notes[0]
