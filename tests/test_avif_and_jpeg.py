"""AVIF and JPEG, decoded by Pillow."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL_FLAGS, decoded, fake_ffmpeg, flat_areas, pixels, run, small, written
from PIL import ExifTags, Image

from metaballs_cli import load_scene, render
from metaballs_cli.export import jpeg, record

CLASHING = {"size": "160x90", "color": "red", "background": "blue"}


def error_of(name, source):
    return np.abs(decoded(name, "RGBA" if source.shape[-1] == 4 else "RGB") - source.astype(int))


@pytest.mark.parametrize("name", ["out.jpg", "out.jpeg", "OUT.JPG"])
def test_jpeg_has_no_fringe_where_colours_meet(name):
    source = written(name, start=0, **CLASHING)[:1]
    assert error_of(name, source).max() < 40  # halved chroma is out by over 80 here


def test_jpeg_says_that_it_is_srgb():
    written("out.jpg", start=0)
    with Image.open("out.jpg") as image:
        assert image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ColorSpace] == 1


@pytest.mark.parametrize("name", ["out.jpg", "f_%04d.jpeg", "out.avif"])
def test_quality_trades_bytes(name):
    sizes = [render(small(start=0, quality=quality, style="gloss"), name).bytes for quality in (10, 60, 100)]
    assert sizes[0] < sizes[1] < sizes[2]


@pytest.mark.parametrize("name", ["out.jpg", "out.avif"])
def test_max_size_is_met(name):
    look = {"size": "320x180", "style": "gloss", "start": 0}
    limit = render(small(**look), name).bytes * 2 // 3
    render(small(max_size=limit, **look), name)
    assert os.path.getsize(name) <= limit


def test_jpeg_refuses_transparency():
    assert "jpeg has no transparency" in run("render --background transparent out.jpg", status=2).said


def test_a_jpeg_sequence_replaces_its_own_frames_but_not_a_retouched_one():
    line = f"render {SMALL_FLAGS} --format jpeg frames/"
    run(line)
    run(line)
    with Image.open("frames/0003.jpg") as image:
        image.load()
        image.save("frames/0003.jpg")
    assert "0003.jpg, not written by metaballs" in run(line, status=2).said


def test_a_scene_may_take_many_jpeg_segments(monkeypatch):
    monkeypatch.setattr(jpeg, "MOST_SEGMENT_BYTES", 16)
    source = written("out.jpg", seed=9, start=0)
    assert np.array_equal(pixels(load_scene("out.jpg")), source)


@pytest.mark.parametrize("size", ["160x90", "161x91"])
@pytest.mark.parametrize("color", ["red", "#20c060", "#808080"])
def test_avif_keeps_its_colours(size, color):
    source = written("out.avif", size=size, color=color, background="#1030a0")
    assert np.median(error_of("out.avif", source).max(axis=-1)[flat_areas(source)]) <= 2  # limited range rounds


@pytest.mark.parametrize("size", ["160x90", "161x91"])
def test_avif_has_straight_alpha(size):
    source = written("out.avif", size=size, color="#ff800080", background="transparent")
    error = error_of("out.avif", source).max(axis=-1)
    assert np.median(error[source[..., 3] == 128]) <= 4  # premultiplied, red would be out by 127


def test_avif_leaves_a_clear_ground_clear():
    source = written("out.avif", size="320x180", background="transparent")
    ground = flat_areas(source, reach=8) & (source[..., 3] == 0)
    assert decoded("out.avif", "RGBA")[..., 3][ground].mean() < 0.2  # of 255, since alpha is lossy too


@pytest.mark.parametrize("background", [None, "transparent"])
def test_one_frame_is_a_still_avif(background):
    render(small(background=background), "out.avif", range=range(3, 4))
    assert Path("out.avif").read_bytes()[4:12] == b"ftypavif"


def test_avif_is_a_quarter_of_webp():
    scene = load_scene(preset="neon", size="320x180")
    avif, webp = (render(scene, name, range=range(60)).bytes for name in ("out.avif", "out.webp"))
    assert avif < webp / 4


def test_an_ffmpeg_without_av1_is_refused():
    assert "lacks libaom-av1" in run("render out.avif", status=1, env=fake_ffmpeg("echo libx264")).said


@pytest.mark.parametrize("kept", [14, 100, -20])
def test_an_avif_that_is_cut_short_is_called_damaged(kept):
    written("out.avif")
    Path("cut.avif").write_bytes(Path("out.avif").read_bytes()[:kept])
    assert "cut.avif is damaged" in run("render --scene cut.avif out.gif", status=2).said


@pytest.mark.parametrize("name", ["out.jpg", "out.avif"])
def test_no_metadata_leaves_the_scene_out(name):
    render(small(start=0), name, metadata=False)
    assert record.read_file(Path(name)) == {}


def test_many_frames_for_one_jpeg_are_pointed_to_a_sequence_of_jpegs():
    assert "write frames/f_%04d.jpg;" in run("render --frames 2 out.jpg", 2).said
