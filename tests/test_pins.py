"""What must never drift: the easing, a seed's balls, and the pictures that version 1 stored.

The first release wrote everything in tests/stored. Those files are never regenerated.
"""

import math
import tomllib

import numpy as np
import pytest
from goldens import assert_same_picture, strip
from helpers import ROOT, decoded, pixels, run, still, video

from metaballs_cli import load_scene, render

STORED = ROOT / "tests/stored"
MORE = STORED / "more-v1"

FRAMES = 23  # a prime, so that the frames of a loop fall between the stops
LOOPING = pytest.mark.parametrize("loop", [True, False], ids=["loop", "no-loop"])


def eased(stops, number, loop):
    """A sweep's value at a frame: equal legs, each half a cosine."""
    route = np.array([*stops, stops[0]] if loop else stops, float)
    legs = len(route) - 1
    travelled = legs * number / (FRAMES if loop else FRAMES - 1)
    leg = min(int(travelled), legs - 1)
    share = (1 - math.cos(math.pi * (travelled - leg))) / 2
    return route[leg] + (route[leg + 1] - route[leg]) * share


def still_ball(**settings):
    ball = {"path": {"center": [0.5, 0.5]}}
    return load_scene(size=65, frames=FRAMES, decay=0, depth=16, radius=0.45, ball=[ball], **settings)


@LOOPING
def test_a_number_eases_between_its_stops(loop):
    peaks = pixels(still_ball(style="field", strength="40..240..120", loop=loop)).max(axis=(1, 2, 3))
    expected = [eased([40, 240, 120], number, loop) for number in range(FRAMES)]
    # The picture has whole levels, and the peak may lie between pixels. A straight leg is up to 21 levels off.
    assert peaks.tolist() == pytest.approx(expected, abs=1.5)


@LOOPING
def test_a_threshold_eases_between_its_stops(loop):
    swept = pixels(still_ball(strength=250, threshold="40..220", loop=loop))
    levels = [eased([40, 220], number, loop) for number in range(FRAMES)]
    fixed = [still(still_ball(strength=250, threshold=level)) for level in levels]
    assert_same_picture(strip(swept), strip(fixed))


def srgb_of_grey(lightness):
    """A grey's Oklab lightness is the cube root of its light."""
    light = lightness**3
    if light <= 0.0031308:
        return 255 * 12.92 * light
    return 255 * (1.055 * light ** (1 / 2.4) - 0.055)


@LOOPING
@pytest.mark.parametrize(("key", "row"), [("background", 0), ("color", 32)])
def test_a_colour_eases_between_its_stops_in_oklab(key, row, loop):
    clip = pixels(still_ball(strength=250, threshold=100, loop=loop, **{key: "black..white"}))
    expected = [srgb_of_grey(eased([0, 1], number, loop)) for number in range(FRAMES)]
    assert clip[:, row, row, 0].tolist() == pytest.approx(expected, abs=1)  # the picture has whole levels


WITH_TEXT = [MORE / "gloss-text.apng", MORE / "gather-path.webp"]
LOSSLESS = sorted({STORED / "v1-scene.gif", *MORE.glob("*.apng"), *MORE.glob("*.webp")} - set(WITH_TEXT))


@pytest.mark.parametrize("file", WITH_TEXT, ids=lambda file: file.name)
def test_stored_text_stands_where_version_1_put_it(file):
    """Version 1 had another built-in font, so the letters' shapes differ."""
    today = pixels(load_scene(file)).astype(int)
    stored = decoded(file, "RGBA"[: today.shape[-1]])
    assert (np.abs(today - stored).max(axis=-1) > 100).mean() < 0.1  # about half of what the letters cover


@pytest.mark.parametrize("file", LOSSLESS, ids=lambda file: file.name)
def test_a_stored_clip_is_drawn_as_version_1_drew_it(file):
    assert_same_picture(strip(pixels(load_scene(file))), strip(decoded(file, "RGBA")))


def test_stored_gloss_keeps_its_outline_and_nearly_its_colours():
    """Version 1 lit another surface, so its highlights lie a little differently."""
    file = MORE / "gloss.png"
    render(load_scene(file), "today.png")
    today = decoded("today.png", "RGBA")[0].astype(int)
    stored = decoded(file, "RGBA")[0]
    assert np.array_equal(today[..., 3], stored[..., 3])
    assert np.abs(today - stored)[stored[..., 3] == 255, :3].mean() < 12  # a twentieth of the range


def test_a_stored_still_is_drawn_as_version_1_drew_it():
    file = STORED / "v1-scene.png"
    render(load_scene(file), "today.png")
    assert_same_picture(decoded("today.png")[0], decoded(file)[0])


@pytest.mark.parametrize(
    ("file", "twin"),
    [("v1-scene.toml", "v1-scene.gif"), ("v1-scene.mp4", "v1-scene.gif"), ("more-v1/paths.svg", "more-v1/paths.apng")],
)
def test_a_file_without_exact_pixels_is_drawn_as_its_lossless_twin(file, twin):
    assert_same_picture(strip(pixels(load_scene(STORED / file))), strip(decoded(STORED / twin, "RGBA")))


def test_a_stored_video_shows_todays_picture():
    file = STORED / "v1-scene.mp4"
    today = pixels(load_scene(file))
    error = np.abs(video(file, today).astype(int) - today).mean()
    # H.264 blurs the colour of such thin lines by 5.7 levels on average. One pixel aside is 8.8, one frame late 11.3.
    assert error < 7


def leaves(value, name=""):
    """Every number and word in nested tables and lists, by its dotted name."""
    if not isinstance(value, dict | list):
        return {name: value}
    found = {}
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        found |= leaves(item, f"{name}.{key}")
    return found


def nearly(value):
    """Sines and roots may differ in the last bits between processors."""
    return pytest.approx(value, abs=1e-9) if isinstance(value, float) else value


def balls_in(toml):
    balls = tomllib.loads(toml)["ball"]
    return leaves([{key: ball[key] for key in ("path", "radius", "angle") if key in ball} for ball in balls])


@pytest.mark.parametrize("size", ["640x360", "360x640"])
@pytest.mark.parametrize("seed", ["42", "plum"])
@pytest.mark.parametrize("motion", ["sines", "orbit", "bounce", "drift", "lava"])
def test_a_seed_gives_the_balls_of_the_first_release(motion, seed, size):
    released = (STORED / f"seeds-v1/{motion}-{seed}-{size}.toml").read_text()
    today = run(f"scene --expand --form ellipse --motion {motion} --seed {seed} --size {size}").stdout.decode()
    assert balls_in(today) == {name: nearly(value) for name, value in balls_in(released).items()}
