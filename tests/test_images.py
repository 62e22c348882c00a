"""GIF, WebP, APNG, PNG, sprite sheets and SVG, decoded."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import SMALL_FLAGS, decoded, need, pixels, run, scene_of, small, strict_gif, visible, written
from PIL import Image, ImageSequence

from metaballs_cli import InputError, load_scene, render

LOOKS = [
    {},
    {"edges": "hard"},
    {"style": "field"},
    {"style": "gloss"},
    {"style": "gradient", "threshold": "40..90,200"},
    {"color": "red..blue,gold", "speed": 0},
    {"background": "black..white"},
    {"threshold": "60..200,130", "color": "red,blue"},
    {"text": "Hi", "balls": 2},
    {"balls": 0},
    {"size": "1x1"},
    {"size": "701x451", "frames": 3},
]


def milliseconds(name):
    with Image.open(name) as image:
        delays = []
        for frame in ImageSequence.Iterator(image):
            frame.load()  # WebP gives a duration only then
            delays.append(frame.info["duration"])
        return delays


@pytest.mark.parametrize("look", LOOKS, ids=str)
@pytest.mark.parametrize("name", ["out.gif", "out.apng", "out.webp"])
def test_every_decoded_frame_equals_its_source(name, look):
    if look.get("balls") == 0:
        look = look | {"speed": None}
    if name != "out.apng":
        look = look | {"quality": 100}
    source = written(name, **look)
    assert np.array_equal(decoded(name), source)  # equal frames are not merged, either


@pytest.mark.parametrize("look", [{}, {"color": "ff000080,transparent"}, {"style": "mix", "glow": True}], ids=str)
@pytest.mark.parametrize("name", ["out.apng", "out.webp"])
def test_transparency_is_exact(name, look):
    source = written(name, background="transparent", quality=100 if "webp" in name else None, **look)
    assert np.array_equal(visible(decoded(name, "RGBA")), visible(source))


def test_lossy_webp_follows_quality():
    errors = []
    sizes = []
    for quality in (20, 95):
        source = written("out.webp", style="gloss", quality=quality)
        errors.append(np.abs(decoded("out.webp") - source.astype(int)).mean())
        sizes.append(os.path.getsize("out.webp"))
    assert errors[0] < 8  # levels: coarse, but still the same picture
    assert errors[1] < errors[0]
    assert sizes[0] < sizes[1]


@pytest.mark.parametrize("fps", [30, 24, 12.5, "30000/1001", 0.37, 50])
def test_delays_add_up_to_the_duration(fps):
    for name in ("out.gif", "out.webp", "out.apng"):
        scene = small(fps=fps, frames=47)
        render(scene, name)
        delays = milliseconds(name)
        assert len(delays) == 47
        # Half a tick: GIF counts in 10 ms, and the others in 1 ms or less.
        assert sum(delays) == pytest.approx(1000 * scene.seconds, abs=5 if "gif" in name else 0.5)


def test_a_fast_gif_keeps_its_duration_and_frames_of_the_same_scene():
    assert "at most 50 fps" in run("render --size 96x54 --fps 60 --frames 60 out.gif").said
    assert strict_gif("out.gif").delays == [2] * 50
    assert np.array_equal(
        decoded("out.gif"), pixels(load_scene(size="96x54", fps=60, frames=60))[np.arange(50) * 6 // 5]
    )


@pytest.mark.parametrize("name", ["out.webp", "out.apng"])
def test_no_delay_is_so_short_that_browsers_slow_it(name):
    render(small(fps=240, frames=120), name)
    delays = milliseconds(name)
    assert min(delays) > 10
    assert sum(delays) == pytest.approx(500, abs=1)  # one tick


@pytest.mark.parametrize("settings, plays", [({}, 0), ({"plays": 1}, 1), ({"plays": 3}, 3), ({"loop": False}, 1)])
def test_plays_counts_plays(settings, plays):
    for name in ("out.gif", "out.webp", "out.apng"):
        render(small(**settings), name)
    assert strict_gif("out.gif").repeats == {0: 0, 1: None, 3: 2}[plays]
    for name in ("out.webp", "out.apng"):
        with Image.open(name) as image:
            assert image.info["loop"] == plays


def test_only_sweeping_colours_get_a_palette_a_frame():
    render(small(), "fixed.gif")
    render(small(color="red..blue"), "sweeping.gif")
    assert strict_gif("fixed.gif").local_palettes == 0
    assert strict_gif("sweeping.gif").local_palettes >= 10


@pytest.mark.parametrize("color", ["red", "red..blue"])
def test_transparent_gif_frames_do_not_pile_up(color):
    toml = (
        "[[ball]]\nradius = 0.4\nstrength = 200\npath = { points = [[5, 5], [0.3, 0.5], [0.7, 0.5], [5, 5]], step = 1 }"
    )
    scene = scene_of(toml, size=40, decay=0, color=color, background="transparent")
    render(scene, "out.gif")
    source = pixels(scene)
    source[..., 3] = np.where(source[..., 3] >= 128, 255, 0)
    assert np.array_equal(visible(decoded("out.gif", "RGBA")), visible(source))
    assert not source[3, ..., 3].any()
    assert strict_gif("out.gif").disposals == [2] * 4


def test_a_matte_softens_a_gifs_edge():
    source = written("out.gif", background="transparent", matte="white").astype(float)
    found = decoded("out.gif", "RGBA")
    alpha = source[..., 3:] / 255
    assert np.array_equal(found[..., 3] > 0, alpha[..., 0] > 0)
    assert (
        np.abs(found[..., :3] - (source[..., :3] * alpha + 255 * (1 - alpha)))[found[..., 3] > 0].max() <= 1
    )  # rounding


@pytest.mark.parametrize("look", [{"style": "mix"}, {"glow": True}, {"style": "gloss", "glow": True}], ids=str)
def test_true_colour_gifs_have_one_palette_and_no_flicker(look):
    source = written("out.gif", size="200x120", text="Hi", balls=3, **look)
    found = decoded("out.gif")
    still = (source[1:] == source[:-1]).all(axis=-1)
    assert (found[1:] == found[:-1])[still].all()
    assert strict_gif("out.gif").local_palettes == 0
    assert (found[(source == (20, 15, 38)).all(axis=-1)] == (20, 15, 38)).all()
    assert np.abs(found - source.astype(int)).mean() < 2  # levels: about half the step between entries


@pytest.mark.parametrize("look", [{}, {"text": "HELLO"}, {"edges": "hard"}], ids=str)
def test_gifsicle_finds_little_to_save(look):
    render(load_scene(**look), "out.gif", range=range(30), metadata=False)
    squeezed = subprocess.run([need("gifsicle"), "-O3", "out.gif"], capture_output=True, check=True)
    assert b"error" not in squeezed.stderr
    assert os.path.getsize("out.gif") < 1.05 * len(squeezed.stdout)  # too little to be worth a second program


@pytest.mark.parametrize("look", [{}, {"style": "mix"}, {"background": "transparent"}, {"color": "red..blue"}], ids=str)
def test_a_sequence_holds_every_frame(look):
    source = written("new/frames/", **look)
    assert sorted(os.listdir("new/frames")) == [f"{number:04d}.png" for number in range(12)]
    found = [decoded(file, "RGBA"[: source.shape[-1]])[0] for file in sorted(Path("new/frames").iterdir())]
    assert np.array_equal(found, source)


def test_a_folder_pads_to_the_whole_clip_and_a_pattern_is_followed():
    for output in ("a/", "100%/f_%d%%.png", "100%/%02d.PNG"):
        render(small(frames=200_000), output, range=range(9, 11))
    assert sorted(os.listdir("a")) == ["000009.png", "000010.png"]
    assert sorted(os.listdir("100%")) == ["09.PNG", "10.PNG", "f_10%.png", "f_9%.png"]


def test_an_old_tail_is_an_error_and_clean_removes_only_that():
    render(small(frames=5), "frames/f_%03d.png")
    others = {"f_4.png", "f_004.png.bak", "notes.txt"}
    for name in others:
        Path("frames", name).touch()
    with pytest.raises(InputError, match=r"2 files past.*f_003.png.*--clean"):
        render(small(frames=3), "frames/f_%03d.png")
    assert len(os.listdir("frames")) == 8
    render(small(frames=3), "frames/f_%03d.png", clean=True)
    assert set(os.listdir("frames")) == {"f_000.png", "f_001.png", "f_002.png", *others}


def test_no_clobber_fills_the_gaps_of_a_sequence():
    Path("frames").mkdir()
    Path("frames/0003.png").write_text("mine")
    assert render(small(), "frames/", no_clobber=True).frames == 11
    assert Path("frames/0003.png").read_text() == "mine"


def test_a_still_is_the_first_frame_of_the_range():
    assert "frames/" in run(f"render {SMALL_FLAGS} out.png", 2).said
    run(f"render {SMALL_FLAGS} --range 5:9 out.png")
    assert np.array_equal(decoded("out.png")[0], pixels(small())[5])


@pytest.mark.parametrize("look", [{"background": "transparent"}, {"style": "mix"}], ids=str)
def test_a_sprite_sheet_and_its_atlas(look):
    scene = small(frames=11, fps=30, **look)
    render(scene, "run.png", format="spritesheet")
    atlas = json.loads(Path("run.json").read_text())
    source = pixels(scene)
    sheet = decoded(atlas["meta"]["image"], "RGBA"[: source.shape[-1]])[0]
    assert atlas["meta"]["size"] == {"w": sheet.shape[1], "h": sheet.shape[0]}
    entries = [atlas["frames"][name] for name in atlas["animations"]["run"]]
    for entry, frame in zip(entries, source, strict=True):
        x, y, w, h = entry["frame"].values()
        assert np.array_equal(sheet[y : y + h, x : x + w], frame)
        assert np.array_equal(sheet[y - 1, x : x + w], frame[0])  # what a GPU's filter reads beside the cell
        assert np.array_equal(sheet[y : y + h, x + w], frame[:, -1])
    assert sum(entry["duration"] for entry in entries) == 367


@pytest.mark.parametrize("columns, grid", [(1, (1, 11)), (5, (5, 3)), (11, (11, 1)), (99, (11, 1))])
def test_a_sprite_sheet_has_the_columns_asked_for(columns, grid):
    scene = small(size="30x20", frames=11, columns=columns)
    render(scene, "run.png", format="spritesheet")
    sheet = decoded("run.png")[0]
    assert sheet.shape[:2] == (22 * grid[1], 32 * grid[0])
    x, y, w, h = json.loads(Path("run.json").read_text())["frames"]["run_0010"]["frame"].values()
    assert np.array_equal(sheet[y : y + h, x : x + w], pixels(scene)[10])


def test_columns_that_cannot_fit_are_refused():
    with pytest.raises(InputError, match="change --columns"):
        render(small(size=512, frames=100, columns=1), "run.png", format="spritesheet")
    assert not Path("run.png").exists()


def test_svg_traces_holes_as_curves():
    toml = "[[ball]]\nbrush = [0, 1, 0]\nradius = 0.4\nstrength = 200"
    render(scene_of(toml, size=200, decay=0, threshold=100, color="red", background="transparent"), "out.svg")
    (path,) = ElementTree.parse("out.svg").iter("{http://www.w3.org/2000/svg}path")
    for ring, radius in zip(path.get("d")[1:-1].split("ZM"), (60, 20), strict=True):
        points = np.array([complex(*map(float, pair.split(","))) for pair in ring.replace("C", " ").split()])
        middles = (points[:-1:3] + 3 * points[1::3] + 3 * points[2::3] + points[3::3]) / 8
        # The tracer may stray 0.07 px, and points are rounded. Straight lines would take hundreds of pieces.
        assert np.abs(np.abs(middles - (100 + 100j)) - radius).max() < 0.1
        assert len(middles) < 70
