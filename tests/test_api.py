"""The Python interface takes what Python programs have."""

import dataclasses
import io
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import pixels, small
from PIL import Image

from metaballs_cli import InputError, frames, load_scene, render


@pytest.mark.parametrize("change", [{"duration": 1.0}, {"fps": 30}, {"size": 96}], ids=str)
def test_an_unchecked_change_fails_at_once(change):
    with pytest.raises(InputError, match=r"load_scene\(scene, "):
        dataclasses.replace(small(), **change)


@pytest.mark.parametrize(
    "change", [{"fps": 30}, {"size": 96}, {"style": "gloss"}, {"palette": "ice"}, {"duration": 1.0}], ids=str
)
def test_a_derived_scene_is_the_one_that_those_settings_give(change):
    assert load_scene(load_scene(preset="lava", seed=3), **change) == load_scene(preset="lava", seed=3, **change)


def test_a_change_overrules_the_scenes_own_flags_and_is_checked():
    scene = small(style="outline", line=0.01)
    assert load_scene(scene, style="bands").line is None
    assert load_scene(scene, duration=1).frames == 50
    with pytest.raises(InputError, match="--fps"):
        load_scene(scene, fps=0)


def test_numpy_numbers_and_arrays():
    points = [[0.25, 0.5], [0.75, 0.125]]
    ours = small(balls=np.int8(2), radius=np.float32(0.25), threshold=np.array([90, 130]), path=np.array(points))
    assert ours == small(balls=2, radius=0.25, threshold=[90, 130], path=points)
    assert load_scene(size=np.array([64, 32]), loop=np.False_) == load_scene(size="64x32", loop=False)
    assert render(ours, "a.mp4", jobs=np.int64(2), shard=np.array([1, 2])).frames == 6


def test_colours_as_tuples():
    assert small(color=(255, 0, 0), background=(0, 0, 0, 0)) == small(color="red", background="transparent")
    assert small(color=np.array([[1.0, 0, 0], [0, 0, 1]])) == small(color="red,blue")
    with pytest.raises(InputError, match="from 0 to 255"):
        small(color=(300, 0, 0))


@pytest.mark.parametrize("key", ["shape", "brush"])
@pytest.mark.parametrize("convert", [Image.Image.copy, np.asarray, lambda image: np.asarray(image) / 255])
def test_images_in_memory(key, convert):
    image = Image.radial_gradient("L").point(lambda level: 255 - level)
    image.save("image.png")
    assert np.array_equal(pixels(small(**{key: convert(image)})), pixels(small(**{key: "image.png"})))


def test_a_tilde_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    render(small(), "~/x.gif")
    assert os.listdir() == ["home"]
    assert load_scene("~/x.gif").frames == 12


@pytest.mark.parametrize("span", [(2, 5), [2, 5], slice(2, 5), "2:5", "0.04s:100ms", ("2f", np.int64(5))], ids=str)
def test_a_range_in_any_form(span):
    assert np.array_equal(list(frames(small(), range=span)), pixels(small())[2:5])


@pytest.mark.parametrize("format", ["gif", "webp", "mp4"])
def test_a_stream_as_the_output(format):
    stream = io.BytesIO()
    result = render(small(), stream, format=format)
    assert not os.listdir()
    render(small(), f"a.{format}")
    assert stream.getvalue() == Path(f"a.{format}").read_bytes()
    assert result.bytes == len(stream.getvalue())


@pytest.mark.parametrize(
    "call",
    [
        lambda: render(small(), io.BytesIO()),
        lambda: render(small(), io.StringIO(), format="svg"),
        lambda: render(small(), None),
        lambda: render("scene.toml", "a.gif"),
        lambda: render(small(), "a.gif", range=range(0, 9, 2)),
        lambda: render(small(), "a.gif", range=(1, 2, 3)),
        lambda: render(small(), "a.gif", shard=3),
        lambda: render(small(), "a.gif", jobs=1.5),
        lambda: load_scene(7),
        lambda: small(shape=np.zeros((2, 2, 7))),
    ],
)
def test_a_wrong_argument_is_an_input_error(call):
    with pytest.raises(InputError):
        call()
