"""Words and logos that flow into each other."""

import gc
import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import decoded, pixels, run, scene_of, still
from PIL import Image, ImageDraw

from metaballs_cli import InputError, frames, load_scene, render
from metaballs_cli.arrays import Box
from metaballs_cli.engine.poses.shape import Shape

PLAIN = {"size": "192x108", "color": "white", "background": "black"}


def words(*texts):
    return [{"text": text} for text in texts]


def ink(**settings):
    return pixels(load_scene(**PLAIN | settings))[..., 0] / 255


def save_logo(name="logo.png", box=(0, 0, 99, 99)):
    logo = Image.new("RGBA", (100, 100))
    ImageDraw.Draw(logo).ellipse(box, outline="black", width=14)
    logo.save(name)
    return name


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ({}, 6),
        ({"loop": False}, 5),
        ({"hold": "0.2s", "morph": "10f"}, 1.2),
        ({"motion": "gather", "loop": False}, 7.1),
        ({"duration": 2}, 2),
    ],
    ids=str,
)
def test_a_clip_lasts_as_long_as_its_poses_need(settings, seconds):
    assert load_scene(pose=words("a", "b", "c"), **settings).seconds == pytest.approx(seconds)


def test_a_given_length_scales_holds_and_morphs():
    scene = load_scene(pose=[{"text": "a", "hold": 3}, {"text": "b", "morph": 2}], loop=False, frames=60)
    labels = [scene.storyboard.label(frame) for frame in range(60)]
    assert labels == ["a"] * 30 + ["a > b"] * 20 + ["b"] * 10


def test_flags_play_in_the_order_typed():
    printed = run(f"scene --text A --shape {save_logo()} --text=B").stdout.decode()
    logo = str(Path("logo.png").absolute())
    assert tomllib.loads(printed)["pose"] == [{"text": "A"}, {"shape": logo}, {"text": "B"}]


def test_a_held_pose_is_its_true_outline():
    clip = ink(pose=[{"shape": save_logo()}, {"text": "HELLO"}])
    assert np.array_equal(clip[40], ink(shape="logo.png", balls=0, frames=1)[0])
    assert np.array_equal(clip[140], ink(text="HELLO", balls=0, frames=1)[0])


def test_words_share_a_size_and_a_baseline():
    clip = ink(pose=words("H", "HHHHHH", "x"), size="384x216")
    short, long, lower_case = (Box.around(clip[frame] > 0.5) for frame in (25, 125, 225))
    assert (short.top, short.bottom) == (long.top, long.bottom)
    assert abs(lower_case.bottom - long.bottom) <= 1  # round ends overshoot the baseline a little
    assert lower_case.top > long.top + 5


@pytest.mark.parametrize(
    "settings",
    [
        {"pose": words("3", "2")},
        {"pose": words("Hi", "Reach higher")},
        {"pose": words("thin", "type"), "weight": 200},
        {"pose": [{"shape": "logo.png"}, {"text": "GO"}]},
        {"text": "HELLO", "motion": "gather", "balls": 1},
        {"text": "HELLO", "motion": "gather", "balls": 200},
    ],
    ids=str,
)
def test_ink_travels_and_never_pops_or_fades(settings):
    save_logo()
    clip = ink(size="320x180", decay=0, **settings)
    amounts = clip.sum(axis=(1, 2))
    ends = amounts[[0, len(amounts) // 2]]
    # Drops are soft, so their area only follows their ink to within a factor.
    assert amounts.min() > 0.7 * ends.min()
    assert amounts.max() < 1.6 * ends.max()
    assert np.abs(np.diff(amounts, append=amounts[0])).max() < 0.12 * ends.max()


def test_material_crosses_the_space_between_two_poses():
    left = {"text": "O", "place": "0,0.3,0.25,0.4"}
    right = {"text": "O", "place": "0.75,0.3,0.25,0.4"}
    clip = ink(pose=[left, right], loop=False)
    centers = (clip.sum(axis=1) * np.arange(192)).sum(axis=1) / clip.sum(axis=(1, 2))
    halfway = np.abs(centers - 96).argmin()
    assert clip[halfway, :, 60:132].sum() > 0.8 * clip[halfway].sum()  # a cross-fade would leave the middle empty


def test_gathering_balls_spread_over_every_stroke():
    logo = Image.new("L", (300, 100), 255)
    ImageDraw.Draw(logo).ellipse((0, 0, 99, 99), fill=0)
    ImageDraw.Draw(logo).rectangle((130, 45, 299, 55), fill=0)
    logo.save("logo.png")
    scene = load_scene(shape="logo.png", motion="gather", **PLAIN)
    start, end = scene.storyboard.span(1)
    arriving = still(scene, round(start + 0.8 * (end - start)))[..., 0] > 0  # before the logo itself begins to show
    held = still(scene, 150)[..., 0] > 0
    thin = np.s_[:, 90:]
    assert arriving[thin].any(axis=0).sum() > 0.7 * held[thin].any(axis=0).sum()
    assert arriving[thin].sum() < 2 * held[thin].sum()


def test_a_gathering_ball_makes_for_its_target():
    balls = "".join(
        f"[[ball]]\ncolor = '{color}'\npath = {{ kind = 'gather', center = [{x}, 0.5], target = [{1 - x}, 0.5] }}\n"
        for color, x in (("red", 0.2), ("blue", 0.8))
    )
    scene = scene_of(balls, text="HELLO", style="mix", size="192x108", color="black", background="black")
    red, _, blue = still(scene, 78).sum(axis=0).T  # past the crossing, and before they take the pose's colour
    assert np.average(range(192), weights=red) > np.average(range(192), weights=blue) + 10


@pytest.mark.parametrize("settings", [{"wobble": 1}, {"motion": "gather", "style": "mix"}, {"round": "0..1"}], ids=str)
def test_any_range_and_any_jobs_give_the_same_pixels(settings):
    scene = load_scene(pose=words("a", "b"), size="760x420", frames=24, **settings)
    assert np.array_equal(pixels(scene, range="9:20", jobs=4), pixels(scene, jobs=1)[9:20])


def test_a_morph_is_the_same_picture_at_every_size():
    small, large = (ink(pose=words("3", "GO"), size=size, frames=40)[15] for size in ("192x108", "768x432"))
    assert np.abs(large.reshape(108, 4, 192, 4).mean(axis=(1, 3)) - small).mean() < 0.003  # edges have eight shades


def test_round_takes_off_corners_and_keeps_the_strokes():
    Image.new("RGBA", (40, 100), "black").save("bar.png")
    sharp, rounded = (ink(shape="bar.png", ink="alpha", balls=0, frames=1, round=share)[0] for share in (0, 1))
    box = Box.around(sharp > 0.5)
    assert sharp[box.top + 1, box.left + 1] == 1
    assert rounded[box.top + 1, box.left + 1] == 0
    assert rounded.sum() > 0.8 * sharp.sum()


def test_wobble_moves_the_outline_a_little_and_loops():
    calm = ink(text="O", balls=0, frames=1)[0]
    alive = ink(text="O", balls=0, wobble=1, frames=100)
    assert 0.03 < np.abs(alive - calm).sum(axis=(1, 2)).mean() / calm.sum() < 0.3
    steps = np.abs(alive - np.roll(alive, 1, axis=0)).sum(axis=(1, 2))
    assert 0 < steps[0] < 1.3 * steps[1:].max()


@pytest.mark.parametrize("style", ["bands", "mix", "gradient"])
def test_each_pose_holds_its_own_colour(style):
    poses = [{"text": "I", "color": "red"}, {"text": "I", "color": "blue"}]
    clip = pixels(load_scene(pose=poses, style=style, size="192x108"))
    assert clip[[40, 140], 54, 96].tolist() == [[255, 0, 0], [0, 0, 255]]


def test_a_still_of_a_gather_shows_the_first_pose():
    render(load_scene(text="Hi", motion="gather", **PLAIN), "held.png")
    error = decoded("held.png")[0].astype(int) - still(load_scene(text="Hi", balls=0, **PLAIN))
    assert np.abs(error).max() <= 32  # one shade of an edge: the buffer keeps a step of rounding from the morph
    render(load_scene(text="Hi", motion="gather", **PLAIN), "first.png", range=0)
    render(load_scene("first.png"), "again.png")
    assert np.array_equal(decoded("again.png"), decoded("first.png"))


def test_stored_poses_take_their_logos_again_in_order():
    flags = f"--size 96x54 --frames 12 --shape {save_logo('secret.png')} --text A"
    run(f"render {flags} --shape {save_logo('other.png', (0, 30, 99, 70))} a.gif")
    assert b"secret" not in Path("a.gif").read_bytes()
    assert "give that file again" in run("render --scene a.gif b.gif", 2).said
    run("render --scene a.gif --shape secret.png --shape other.png b.gif")
    assert np.array_equal(decoded("b.gif"), decoded("a.gif"))
    assert "one of the inputs" in run(f"render {flags} --range 0 secret.png", 2).said


def test_printed_and_expanded_poses_give_the_same_pixels():
    flags = "--size 96x54 --frames 20 --text A --text B --motion gather --seed 4 --round 0.5"
    for expand in ("", "--expand"):
        printed = run(f"scene {flags} {expand}").stdout
        assert run("digest --scene -", stdin=printed).stdout == run(f"digest {flags}").stdout


def test_a_hundred_poses_hold_only_a_few_shapes():
    scene = load_scene(pose=words(*map(str, range(100))), size="64x36", frames=200)
    clip = frames(scene, jobs=1)
    for _ in range(190):
        next(clip)
    gc.collect()
    assert sum(isinstance(each, Shape) for each in gc.get_objects()) < 10


def test_a_flag_replaces_a_presets_poses():
    assert [pose.text for pose in load_scene(preset="countdown", text="Hi").poses] == ["Hi"]


@pytest.mark.parametrize(
    ("toml", "settings", "message"),
    [
        ("[[pose]]\nhold = 1", {}, r"pose\[1\]: takes either text or shape"),
        ("text = 'a'\n[[pose]]\ntext = 'b'", {}, "not both"),
        ("[[pose]]\ntext = 'a'\nink = 'dark'", {}, "ink: has no effect"),
        ("[[pose]]\ntext = 'a'\ncolor = 'red..blue'", {}, "takes no curve"),
        ("", {"text": "a", "hold": 1}, "--hold: has no effect"),
        ("", {"wobble": 0.5}, "--wobble: has no effect"),
        ("", {"pose": words("a", "b"), "hold": 0, "morph": 0}, "--hold: must be above 0"),
        ("", {"pose": words("a", "b"), "hold": "100h"}, "the limit"),
        ("", {"pose": words(*"a" * 1001)}, "1,000"),
    ],
    ids=lambda value: json.dumps(value)[:30],
)
def test_a_mistake_is_named(toml, settings, message):
    with pytest.raises(InputError, match=message):
        scene_of(toml, **settings)
