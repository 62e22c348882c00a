"""Animated SVG, played by a small reader of its tracks and drawn by resvg."""

import io
from bisect import bisect_right
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from helpers import pixels, run, small
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from test_fuzz import combinations

from metaballs_cli import InputError, load_scene, render

ANIMATE = "{http://www.w3.org/2000/svg}animate"


def tracks(name):
    return [element.attrib for element in ElementTree.parse(name).iter(ANIMATE)]


def value_at(track, share):
    values = track["values"].split(";")
    if "keyTimes" not in track:
        return values[int(share * len(values))]
    starts = [float(time) for time in track["keyTimes"].split(";")]
    return values[bisect_right(starts, share) - 1]


def drawn_at(name, share):
    root = ElementTree.parse(name).getroot()
    for element in root.iter():
        for track in element.findall(ANIMATE):
            element.set(track.get("attributeName"), value_at(track.attrib, share))
    png = resvg_py.svg_to_bytes(svg_string=ElementTree.tostring(root, encoding="unicode"))
    return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))


def over_grey(frame):
    alpha = frame[..., 3:] / 255 if frame.shape[-1] == 4 else 1.0
    return frame[..., :3] * alpha + 128 * (1 - alpha)


@pytest.mark.parametrize(
    "look",
    [
        {},
        {"motion": "flood", "color": "red,blue"},
        {"motion": "gather", "text": "Bo", "background": "transparent"},
        {"color": "red,0000ff80,transparent"},
        {"color": "red..blue", "background": "white..transparent", "loop": False},
        {"style": "outline", "line": "2px..3px", "color": "red,0000ff80"},  # a picture thins wide lines that meet
        {"style": "outline", "line": "2px..4px", "color": "red,transparent", "background": "white"},
        {"radius": 0.6, "start": "50%"},
    ],
    ids=str,
)
def test_every_frame_matches_the_pixels(look):
    scene = small(size="320x180", depth=16, **look)  # as vectors are drawn; 8 bits move the rim of a flat peak
    render(scene, "out.svg")
    for number, frame in enumerate(pixels(scene)):
        error = np.abs(over_grey(drawn_at("out.svg", number / 12 + 1e-6)) - over_grey(frame)).max(axis=-1)
        assert error.mean() < 2  # resvg smooths edges in its own way
        assert (error > 90).mean() < 0.001  # but hardly a pixel may land in another band


def test_pixel_art_is_exact():
    scene = small(preset="pixel", scale=2)
    render(scene, "out.svg")
    shown = [drawn_at("out.svg", (number + 0.5) / 12)[..., :3] for number in range(12)]
    assert np.array_equal(shown, pixels(scene)[..., :3])


@pytest.mark.parametrize(
    "flags, moves",
    [
        ("--frames 3", True),
        ("--duration 0.1", True),
        ("--format animated-svg --range 0:3", True),
        ("", False),
        ("--frames 1", False),
        ("--frames 3 --range 1", False),
        ("--duration 0.1 --format svg", False),
    ],
)
def test_a_length_implies_animation(flags, moves):
    run(f"render --size 64 {flags} out.svg")
    assert bool(tracks("out.svg")) == moves


def test_a_sequence_stays_a_sequence():
    render(small(frames=2), "f_%04d.svg")
    assert sorted(file.name for file in Path().iterdir()) == ["f_0000.svg", "f_0001.svg"]


@pytest.mark.parametrize("settings, repeats", [({}, "indefinite"), ({"plays": 3}, "3"), ({"loop": False}, "1")])
def test_every_track_has_the_clips_length_and_plays(settings, repeats):
    render(small(fps=30, color="red..blue", **settings), "out.svg")
    timings = {(track["dur"], track["repeatCount"], track["fill"]) for track in tracks("out.svg")}
    assert timings == {("0.4s", repeats, "freeze")}


def test_a_held_pose_costs_nothing_for_each_frame():
    scene = load_scene(size="160x90", text="Hi", motion="gather")
    held = scene.storyboard.first_held_frame  # from 30 frames before it until 30 after, nothing moves
    short = render(scene, "short.svg", format="animated-svg", range=(held - 60, held - 25))
    long = render(scene, "long.svg", format="animated-svg", range=(held - 60, held + 25))
    assert long.bytes == pytest.approx(short.bytes, rel=0.01)  # the keys' times have other digits


def test_the_spinner_is_small():
    assert render(load_scene(preset="spinner"), "out.svg", format="animated-svg").bytes <= 25_000


def test_lower_quality_is_smaller():
    sizes = [render(small(size="320x180", quality=quality), "out.svg").bytes for quality in (40, 80, 100)]
    assert sizes[0] < sizes[1] < sizes[2]


def test_it_shrinks_to_fit():
    limit = render(small(size="320x180"), "out.svg").bytes * 2 // 3
    render(small(size="320x180", max_size=limit), "out.svg")
    assert Path("out.svg").stat().st_size <= limit


def test_its_scene_makes_the_same_file_with_any_jobs():
    render(small(seed=5, frames=60, size="320x180"), "first.svg", jobs=1)  # long enough to wait on disk
    render(load_scene("first.svg"), "again.svg", format="animated-svg", jobs=3)
    assert Path("again.svg").read_bytes() == Path("first.svg").read_bytes()


def test_it_goes_to_stdout():
    render(small(), "out.svg", metadata=False)
    piped = run("render --size 96x54 --frames 12 --speed 8 --no-metadata --format animated-svg -")
    assert piped.stdout == Path("out.svg").read_bytes()


def test_a_look_that_cannot_be_traced_is_refused():
    with pytest.raises(InputError, match="SVG holds"):
        render(small(style="gloss"), "out.svg")


@given(combinations(), st.sampled_from(["1x1", "33x17", "3x90", "64x40"]))
def test_any_combination_is_refused_or_has_a_time_for_each_value(chosen, size):
    output = io.BytesIO()
    try:
        render(load_scene(size=size, frames=5, **chosen), output, format="animated-svg", range=range(5))
    except InputError:
        return
    output.seek(0)
    for track in tracks(output):
        times = track["keyTimes"].count(";") + 1 if "keyTimes" in track else 5
        assert track["values"].count(";") + 1 == times
