"""Times, curves and --start, against the formulas."""

import math
import random
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL_FLAGS, decoded, ffmpeg, field, inked, pixels, run, scene_of, small, still, video

from metaballs_cli import load_scene, render
from metaballs_cli.engine.brushes import Body, height_map
from metaballs_cli.engine.buffer import SIXTEEN_BITS
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.tables import BrushTables, Budget, Phase, passing_tables
from metaballs_cli.errors import InputError
from metaballs_cli.scene.easing import EASES

ONE_BALL = "[[ball]]\npath.center = [0.5, 0.5]"
FORMULAS = {
    "in-out": lambda t: math.sin(math.pi * t / 2) ** 2,
    "linear": lambda t: t,
    "in": lambda t: t**3,
    "out": lambda t: 3 * t - 3 * t**2 + t**3,
    "step": math.floor,
    "back": lambda t: 1 + (t - 1) ** 2 * (2.70158 * (t - 1) + 1.70158),
    "elastic": lambda t: 1 - (2 ** (10 - 10 * t) - 1) / 1023 * math.cos(2 * math.pi * t / 0.3),
    "bounce": lambda t: max(
        (top + (2.75 * t - at) ** 2)
        for at, top, half in [(0, 0, 1), (1.5, 0.75, 0.5), (2.25, 0.9375, 0.25), (2.625, 0.984375, 0.125)]
        if abs(2.75 * t - at) <= half
    ),
}
CHANGING = {
    "stretch": {"form": "capsule", "stretch": "1..4@50%:back"},
    "variety": {"variety": "0..0.6"},
    "variety that stops at 0": {"variety": "0.6..0@50%:elastic"},
    "variety and radius": {"variety": "0..0.6", "radius": "0.1..0.4@30%:out"},
    "line": {"style": "outline", "line": "0.01..0.05@50%:bounce"},
    "metal": {"style": "gloss", "metal": "0..1@50%:back"},
    "radius": {"radius": "0@0%..0.4@50%:back"},
    "color": {"style": "mix", "color": "red@10%..gold@40%:linear,blue"},
}


def values(text, key="strength", **settings):
    """A setting at each frame, by default of a clip that runs from 0 to 1s in 100 steps."""
    scene = load_scene(**{"frames": 101, "fps": 100, "loop": False, key: text} | settings)
    return [getattr(scene, key).at(scene.moment(frame)) for frame in range(scene.frames)]


def looped(text):
    return values(text, frames=100, loop=True)


@pytest.mark.parametrize("ease", EASES)
def test_each_ease_follows_its_formula(ease):
    assert values(f"20..120:{ease}") == pytest.approx([20 + 100 * FORMULAS[ease](step / 100) for step in range(101)])


@pytest.mark.parametrize(
    ("controls", "at_quarters"),
    [
        ("0.25, 0.1, 0.25, 1", [40.85, 80.24, 96.05]),  # CSS's ease
        ("0.42,0,1,1", [9.35, 31.54, 62.19]),  # ease-in
        ("0,0,.58,1", [37.81, 68.46, 90.65]),  # ease-out
        ("0.42,0,0.58,1", [12.92, 50, 87.08]),  # ease-in-out
    ],
)
def test_cubic_bezier_is_css(controls, at_quarters):
    assert values(f"0..100:cubic-bezier({controls})")[25:100:25] == pytest.approx(at_quarters, abs=0.01)  # as rounded


@pytest.mark.parametrize("time", ["0.4s", "400ms", "40f", "40%", "0.4", "0:00.4"])
def test_every_form_of_a_time_is_the_same_frame(time):
    assert values(f"0..1@{time}:step") == [0] * 40 + [1] * 61


def test_stops_without_a_time_share_it_out():
    found = values("0@10f..30:linear..10:linear..90@70f:linear..0:linear")
    assert found == pytest.approx(np.interp(range(101), [10, 30, 50, 70, 100], [0, 30, 10, 90, 0]))


def test_a_curve_holds_before_and_after():
    assert values("5@20f..9@60f:linear") == pytest.approx(np.interp(range(101), [20, 60], [5, 9]))


def test_a_loop_returns_with_the_ease_of_its_first_stop():
    assert looped("5@20f:linear..9@60f:linear") == pytest.approx(np.interp(range(100), [20, 60, 100], [5, 9, 5]))


def test_a_plain_curve_in_a_loop_is_one_cosine():
    assert looped("60..180") == pytest.approx(120 - 60 * np.cos(np.arange(100) / 100 * math.tau))


def test_two_stops_at_one_time_jump():
    assert values("0..0@50f..7@50f..7") == [0] * 50 + [7] * 51


@pytest.mark.parametrize(("text", "pick", "limit"), [("0..1:elastic", max, 1), ("1..0:back", min, 0)])
def test_an_overshoot_stops_at_the_limit(text, pick, limit):
    assert pick(values(text, "metal", style="gloss")) == limit


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"strength": "0..9@7s"}, "--duration 7"),
        ({"strength": "0..9@100%"}, "--no-loop"),
        ({"strength": "0@2s..9@1s"}, "put the stops in order"),
        ({"strength": "0..9:bonce"}, "bounce"),
        ({"strength": "9@1s"}, "0..9@1s"),
        ({"strength": "0..9:cubic-bezier(1,2)"}, "four numbers"),
        ({"strength": "0..9:cubic-bezier(2,0,1,1)"}, "0 to 1"),
        ({"strength": "0..9:back@1s"}, "VALUE@TIME:EASE"),
        ({"strength": "0..9@120%"}, "0 to 100"),
        ({"start": "7s"}, "--duration 7"),
        ({"start": "-1"}, "from 0"),
    ],
)
def test_an_error_names_what_would_work(settings, advice):
    with pytest.raises(InputError, match=re.escape(advice)):
        load_scene(**settings)


def test_a_curve_is_printed_as_written():
    text = "0@0ms..0.30@1:back..0@75f:cubic-bezier(.4, 0, .2, 1)"
    assert f'radius = "{text}"' in run(f"scene --radius '{text}'").stdout.decode()


def random_curve(chance):
    stops = []
    for frame in sorted(chance.sample(range(100), chance.randint(2, 6))):
        time = chance.choice(["", f"@{frame}f", f"@{frame * 10}ms"])
        ease = chance.choice([*EASES, "cubic-bezier(0.3,-2,0.6,3)"])
        stops.append(f"{chance.randint(-200, 200)}{time}:{ease}")
    return "..".join(stops)


@pytest.mark.parametrize("loop", [True, False])
def test_random_curves_stay_within_their_bounds(loop):
    chance = random.Random(1)
    for _ in range(150):
        scene = load_scene(strength=random_curve(chance), frames=100, fps=100, loop=loop)
        found = [scene.strength.at(scene.moment(step / 3)) for step in range(298)]
        slack = 0.02  # an overshoot's peak is found by sampling
        assert scene.strength.lowest - slack <= min(found) <= max(found) <= scene.strength.highest + slack


def test_mangled_curves_are_read_or_refused():
    chance = random.Random(2)
    for _ in range(400):
        letters = list(random_curve(chance))
        letters[chance.randrange(len(letters))] = chance.choice(["", "nan", "1e999", *"@:.%f-(), \n"])
        try:
            found = looped("".join(letters))
        except InputError:
            continue
        assert np.isfinite(found).all()


@pytest.mark.parametrize("settings", CHANGING.values(), ids=CHANGING)
def test_a_curve_is_stored_with_the_output(settings):
    render(small(**settings), "a.gif")
    assert np.array_equal(pixels(load_scene("a.gif")), pixels(small(**settings)))


@pytest.mark.parametrize("settings", CHANGING.values(), ids=CHANGING)
def test_an_expanded_scene_has_the_same_pixels(settings):
    flags = " ".join(f"--{key} '{value}'" for key, value in settings.items())
    expanded = scene_of(run(f"scene --expand {SMALL_FLAGS} {flags}").stdout.decode())
    assert np.array_equal(pixels(expanded), pixels(small(**settings)))


@pytest.mark.parametrize(
    ("key", "curve", "middle", "others"),
    [
        ("stretch", "1..3", 3, {"form": "ellipse"}),
        ("line", "0.01..0.05", 0.05, {"style": "outline"}),
        ("metal", "0..1", 1, {"style": "gloss"}),
    ],
)
def test_a_curve_at_its_stop_is_the_fixed_value(key, curve, middle, others):
    common = {"radius": 0.3, "strength": 150, "decay": 0, "depth": 16} | others
    assert np.array_equal(still(small(**common, **{key: curve}), 6), still(small(**common, **{key: middle}), 6))


@pytest.mark.parametrize("radius", [0.3, "0.1..0.4@30%:out"])
def test_variety_multiplies_the_radius(radius):
    scene = small(radius=radius, variety="0..0.6", balls=3)
    for moment in map(scene.moment, range(scene.frames)):
        wanted = [scene.radius.at(moment) * (1 + step * scene.variety.at(moment)) for step in (-1, 0, 1)]
        assert sorted(ball.radius.at(moment) for ball in Layout(scene).balls) == pytest.approx(wanted)


def test_a_region_must_hold_the_overshoot():
    with pytest.raises(InputError, match=r"too small for a ball of radius 0\.32"):
        Layout(small(size=100, region="0,0,0.5,0.5", radius="0..0.24@50%:elastic"))


def test_levels_that_cross_only_in_an_overshoot_keep_their_colours_in_a_gif():
    scene = small(threshold="40..120@50%:elastic,125", color="red,blue", frames=24)
    render(scene, "a.gif")
    assert np.array_equal(decoded("a.gif"), pixels(scene))


def test_a_gif_has_a_colour_that_shows_for_one_frame():
    scene = small(style="mix", frames=100, speed=1, color="navy..navy@49f..lime@50f..navy@51f,blue")
    render(scene, "a.gif")
    error = np.abs(decoded("a.gif")[50].astype(int) - still(scene, 50))
    assert error.mean() < 3  # dither; without the colour it is over 10


def test_the_automatic_strength_follows_a_brief_swell():
    scene = load_scene(size="96x54", frames=3000, decay=0, radius="0.05..0.05@1000f..0.5@1003f..0.05@1006f")
    covered = inked(still(scene, 1003) != still(scene, 0)[0, 0]).mean()
    assert 0.2 < covered < 0.8  # it aims at 0.42; a strength that suits the small radius would cover everything


def test_a_ball_pops_in_past_its_size_and_settles():
    scene = scene_of(ONE_BALL, size=200, frames=60, loop=False, background="black", radius="0@0s..0.3@1s:back")
    widths = np.sqrt(inked(pixels(scene)).sum(axis=(1, 2)))
    wanted = [FORMULAS["back"](min(frame / 50, 1)) for frame in range(60)]
    assert widths / widths[-1] == pytest.approx(wanted, abs=0.1)  # the trail lags by a frame


@pytest.mark.parametrize("brush", ["cosine", "cubic", "inverse-square"])
@pytest.mark.parametrize("shape", [(85,), (333.3,), (500, 2, True, 30), (900,)], ids=str)
def test_interpolated_brushes_keep_their_contours(brush, shape):
    body = Body(height_map(brush), *shape)
    exact = BrushTables(body, 180, SIXTEEN_BITS, phases=3)
    wanted = exact.part(exact.box, Phase(1, 2)).astype(float)
    found = passing_tables(body, 180, SIXTEEN_BITS, phases=3, budget=Budget(10**8)).part(exact.box, Phase(1, 2))
    shown = (wanted > 10 * SIXTEEN_BITS.unit) & (wanted < 170 * SIXTEEN_BITS.unit)
    pixels_off = np.abs(found - wanted)[shown] / np.hypot(*np.gradient(wanted))[shown]
    assert pixels_off.max() < 0.1  # the accuracy that the docs promise


def test_large_changing_balls_are_the_fixed_ones_and_the_same_for_any_jobs_and_range():
    common = {"size": 400, "frames": 8, "style": "field", "strength": 60, "decay": 0, "depth": 16}
    scene = load_scene(radius="0.3..0.5", **common)
    assert np.abs(field(scene, 4) - field(load_scene(radius=0.5, **common), 4)).max() <= 1  # rounding
    assert np.array_equal(pixels(scene, jobs=1)[3:6], pixels(scene, jobs=3, range="3:6"))


@pytest.mark.parametrize(("start", "frame"), [("5f", 5), ("0.14s", 7), ("50%", 6), ("100%", 0), (0.03, 2)])
def test_start_rotates_a_loop(start, frame):
    settings = {"decay": 0.9, "color": "red..blue"}
    assert np.array_equal(pixels(small(start=start, **settings)), np.roll(pixels(small(**settings)), -frame, axis=0))


@pytest.mark.parametrize(("start", "frame"), [("5f", 5), ("100%", 11), ("0.24s", 11)])
def test_start_shortens_a_clip_that_plays_once(start, frame):
    assert np.array_equal(pixels(small(start=start, loop=False)), pixels(small(loop=False))[frame:])


def test_a_range_counts_from_the_start():
    assert np.array_equal(pixels(small(start="9f"), range="1:6", jobs=3), pixels(small())[[10, 11, 0, 1, 2]])


@pytest.mark.parametrize("loop", [True, False])
@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.apng"])
def test_start_in_animations(name, loop):
    scene = small(start="5f", loop=loop)
    render(scene, name)
    assert np.array_equal(decoded(name), pixels(scene))


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_a_sequence_is_numbered_from_the_start(suffix):
    render(small(start="9f", loop=False), f"late/%d.{suffix}")
    assert sorted(file.stem for file in Path("late").iterdir()) == ["0", "1", "2"]


def test_shards_of_a_shortened_clip_join():
    scene = small(start="4f", loop=False)
    for index in (1, 2):
        render(scene, f"{index}.mp4", shard=(index, 2))
    run("join all.mp4 1.mp4 2.mp4")
    assert len(video("all.mp4", like=pixels(scene))) == 8


def test_a_still_shows_the_start():
    run(f"render {SMALL_FLAGS} --start 5f a.png")
    assert np.array_equal(decoded("a.png")[0], still(small(), 5))


@pytest.mark.parametrize(("flags", "frame"), [("", 7), ("--start 3f", 3)])
def test_a_stored_still_shows_its_moment_unless_given_a_start(flags, frame):
    render(small(start="5f", loop=False), "a.png", range=2)
    run(f"render --scene a.png {flags} b.png")
    assert np.array_equal(decoded("b.png")[0], still(small(loop=False), frame))


def test_paths_begin_at_the_start():
    run(f"paths {SMALL_FLAGS} --balls 1 a.csv")
    run(f"paths {SMALL_FLAGS} --balls 1 --start 5f b.csv")
    plain, late = (np.loadtxt(name, delimiter=",", skiprows=1)[:, 2:] for name in ("a.csv", "b.csv"))
    assert np.array_equal(late, np.roll(plain, -5, axis=0))


def test_variety_and_a_radius_that_follows_a_sound_cannot_both_change():
    ffmpeg("-f", "lavfi", "-i", "sine=duration=1", "tone.wav")
    with pytest.raises(InputError, match="must be a fixed value"):
        Layout(small(audio="tone.wav", radius="0.1..0.3 by bass", variety="0..0.5"))
