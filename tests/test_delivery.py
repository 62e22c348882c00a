"""Size caps, and scenes inside rendered files."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import CARRIERS, ROOT, decoded, pixels, run, small, strict_gif
from PIL import Image, PngImagePlugin

from metaballs_cli import InputError, RenderError, load_scene, render
from metaballs_cli.export.job import Job


@pytest.mark.parametrize(
    "name, settings, limit",
    [
        ("out.gif", {}, 120_000),
        ("out.gif", {"style": "mix"}, 200_000),
        ("out.webp", {"style": "gloss"}, 100_000),
        ("out.apng", {}, 90_000),
        ("out.mp4", {}, 20_000),
        ("out.webm", {}, 30_000),
    ],
)
def test_a_cap_is_met_closely_in_a_few_trials(monkeypatch, name, settings, limit):
    trials = []
    encode = Job.run

    def counted(job):
        trials.append(job)
        encode(job)

    monkeypatch.setattr(Job, "run", counted)
    result = render(load_scene(duration=2, max_size=limit, **settings), name)
    assert result.bytes == os.path.getsize(name)
    assert result.bytes <= limit
    assert result.bytes > 0.75 * limit  # the ladder's rungs lie some way apart
    assert len(trials) <= 6  # five, and one more if none of them fits
    assert result.frames / result.fps == pytest.approx(2)
    assert "to fit" in result.notes[0]
    assert os.listdir() == [name]


def test_a_cap_keeps_what_the_user_gave():
    said = run("render --size 128 --max-size 128KB kept-size.gif").said
    assert "fps 50 ->" in said
    assert decoded("kept-size.gif").shape[1:3] == (128, 128)
    assert sum(strict_gif("kept-size.gif").delays) == 600
    assert strict_gif("kept-size.gif").repeats == 0
    assert "size 640x360 ->" in run("render --fps 50 --frames 50 --max-size 64KiB kept-rate.gif").said
    assert strict_gif("kept-rate.gif").delays == [2] * 50


def test_a_cap_that_is_met_changes_nothing():
    assert not render(small(max_size="1MB"), "capped.gif").notes
    render(small(), "free.gif")
    assert Path("capped.gif").read_bytes() == Path("free.gif").read_bytes()
    assert [small(max_size=text).max_size for text in ("256KB", "256 KiB", "1.5mb")] == [256_000, 262_144, 1_500_000]


def test_when_nothing_fits_nothing_is_written():
    with pytest.raises(RenderError, match=r"nothing usable fits in 900 bytes: the smallest was [\d,]+ bytes"):
        render(load_scene(frames=50, max_size=900), "out.gif")
    assert not os.listdir()


@pytest.mark.parametrize("name", CARRIERS)
def test_a_file_redraws_its_animation_at_any_size(name):
    Image.radial_gradient("L").resize((16, 16)).save("brush.png")
    settings = {"seed": 'é=;#\\\n"</dc:source>&', "brush": "brush.png", "path": ROOT / "examples/route.csv"}
    render(small(**settings), name, range=range(12))
    expected = pixels(small(size="192x108", **settings))
    os.remove("brush.png")
    scene = load_scene(name, size="192x108")
    assert np.array_equal(pixels(scene), expected)
    assert scene.radius is scene.strength is None
    assert str(ROOT).encode() not in Path(name).read_bytes()
    assert b"brush.png" not in Path(name).read_bytes()


@pytest.mark.parametrize("name", ["out.gif", "out.png", "out.jpg", "out.avif", "out.mp4", "out.mov", "out.webm"])
def test_a_large_scene_is_carried_whole(name):
    scene = small(path=np.random.default_rng(0).random((30_000, 2)).tolist(), frames=1)
    render(scene, name)
    assert load_scene(name).path == scene.path


@pytest.mark.parametrize("name", CARRIERS)
def test_no_metadata_leaves_the_scene_out(name):
    render(small(), name, metadata=False, range=range(12))
    with pytest.raises(InputError, match="carries no scene"):
        load_scene(name)


def test_a_logo_must_be_given_again():
    logo = Path("logo.png").absolute()
    Image.radial_gradient("L").save(logo)
    render(small(shape=logo), "out.gif")
    assert str(logo.parent).encode() not in Path("out.gif").read_bytes()
    with pytest.raises(InputError, match=r"out.gif: shape: .*; give that file again"):
        load_scene("out.gif")
    assert np.array_equal(pixels(load_scene("out.gif", shape=logo)), decoded("out.gif"))


@pytest.mark.parametrize(
    "scene, message",
    [
        ({"path": "points.csv"}, "may not open"),
        ({"brush": "./brush.png"}, "may not open"),
        ({"text": "a", "font": "points.csv"}, "may not open"),
        ({"ball": [{"path": {"file": "points.csv"}}]}, "may not open"),
        ({"size": 99999}, "must be from"),
        ({"version": 99}, "newer"),
        (["size"], "expected a table"),
    ],
)
def test_a_stored_scene_is_checked_and_opens_no_file(scene, message):
    Path("points.csv").write_text("0,0")
    text = PngImagePlugin.PngInfo()
    text.add_text("metaballs", json.dumps({"metaballs": {"scene": scene}}))
    Image.new("L", (1, 1)).save("old.png", pnginfo=text)
    with pytest.raises(InputError, match=message):
        load_scene("old.png")


def test_what_was_about_one_file_is_not_carried_into_the_next():
    render(small(max_size="1MB", plays=2), "old.gif")
    run("render --scene old.gif --size 192x108 new.mp4")
    assert load_scene("old.gif").max_size is None
    assert load_scene("new.mp4").size == (192, 108)
