"""What a GIF gives up to be small, and what it never does."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import decoded, pixels, run, small, written
from PIL import Image

from metaballs_cli import load_scene, render
from metaballs_cli.export.gif.subsets import Subsets
from metaballs_cli.look.frames import OPAQUE

ROOT = Path(__file__).parent.parent
SHADED = [{"style": "gloss"}, {"style": "mix", "glow": True}]
GITHUB_LIMIT = 10_000_000  # bytes


def squared_error(name, source):
    return np.square(decoded(name) - source.astype(float)).mean()


def presets_shown_as_gifs():
    pages = (ROOT / "README.md").read_text("utf-8") + (ROOT / "docs/gallery.md").read_text("utf-8")
    return sorted(set(re.findall(r"render --preset (\w+) \w+\.gif", pages)))


@pytest.mark.parametrize("look", [{}, {"style": "outline"}, {"dither": "bayer"}, {"color": "red..blue"}], ids=str)
def test_flat_looks_are_exact_by_default(look):
    source = written("out.gif", **look)
    assert np.array_equal(decoded("out.gif"), source)


@pytest.mark.parametrize("look", SHADED, ids=str)
def test_quality_trades_bytes_for_error(look):
    errors = []
    sizes = []
    for quality in (1, 50, 80, 100):
        source = written("out.gif", quality=quality, **look)
        errors.append(squared_error("out.gif", source))
        sizes.append(Path("out.gif").stat().st_size)
    assert (np.diff(errors) < 0).all()
    assert (np.diff(sizes) > 0).all()


@pytest.mark.parametrize("preset, decibels", [("neon", 40.9), ("mercury", 47.0), ("candy", 45.1)])
def test_the_default_is_as_close_as_gifskis(preset, decibels):
    scene = load_scene(preset=preset)
    render(scene, "out.gif", range=range(10, 13))
    render(scene, "source.apng", range=range(10, 13))
    assert 10 * np.log10(255**2 / squared_error("out.gif", decoded("source.apng"))) > decibels


@pytest.mark.parametrize("look", SHADED, ids=str)
def test_no_frame_keeps_anything_of_those_before_it(look):
    render(small(**look), "whole.gif")
    render(small(**look), "last.gif", range=range(11, 12))
    assert np.array_equal(decoded("whole.gif")[11], decoded("last.gif")[0])


MANY_HUES = {"preset": "glass", "size": "240x136", "frames": 200}


@pytest.fixture(scope="module")
def many_hues(tmp_path_factory):
    """The source frames, and those of their GIF."""
    output = tmp_path_factory.mktemp("hues") / "out.gif"
    render(load_scene(**MANY_HUES), output)
    return pixels(load_scene(**MANY_HUES)), decoded(output)


def test_a_clip_of_many_hues_is_closer_than_one_palette_could_be(many_hues):
    source, shown = many_hues
    strip = Image.fromarray(np.vstack(source[::20]))
    one_palette = strip.quantize(256, kmeans=2, dither=Image.Dither.NONE).convert("RGB")
    its_error = np.square(np.asarray(one_palette) - np.asarray(strip, float)).mean()
    assert len(np.unique(shown[30].reshape(-1, 3), axis=0)) > 256
    assert np.square(shown - source.astype(float)).mean() < 0.7 * its_error


def test_shaded_colours_that_go_round_the_wheel_stay_close():
    source = written("out.gif", finish="gloss", color="red..lime..blue..red", frames=100)
    assert 10 * np.log10(255**2 / squared_error("out.gif", source)) > 37.5  # one palette gives 34


def test_a_clip_whose_frames_need_the_same_colours_has_one_palette():
    render(load_scene(preset="jelly", seed=41, glow=True, background="navy", size="320x180", frames=40), "out.gif")
    assert len(np.unique(decoded("out.gif")[::4].reshape(-1, 3), axis=0)) <= 255


def test_many_hues_do_not_flicker(many_hues):
    source, shown = many_hues
    stayed = (source[1:] == source[:-1]).all(axis=-1)
    assert stayed.mean() > 0.5
    assert np.array_equal(shown[1:][stayed], shown[:-1][stayed])


def test_many_hues_leave_no_marks_on_a_backdrop(many_hues):
    source, shown = many_hues
    was_covered = (source != source[0]).any(axis=(0, -1))
    backdrop = pixels(load_scene(**MANY_HUES, strength=0))[0]
    is_bare = (source[0] == backdrop).all(axis=-1) & (source[-1] == backdrop).all(axis=-1)
    assert (is_bare & was_covered).sum() > 5000
    assert np.array_equal(shown[0][is_bare], shown[-1][is_bare])


@pytest.mark.parametrize("seed", range(5))
def test_a_frame_takes_any_number_of_entries_down_to_what_gif_holds(seed):
    random = np.random.default_rng(seed)
    colors = np.unique(random.integers(2**24, size=600)).astype(np.uint32) | OPAQUE
    lasting = random.random(len(colors)) < 0.3
    indices = random.integers(len(colors), size=(60, 80)).astype(np.uint16)
    differs = random.random(indices.shape) < 0.8
    palette, new_indices = Subsets(colors, lasting).of(indices, differs)
    assert len(palette) == 255
    assert np.array_equal(new_indices == 255, ~differs)
    exact = differs & lasting[indices]
    assert np.array_equal(palette[new_indices[exact]], colors[indices[exact]])


def test_bytes_do_not_depend_on_jobs():
    for jobs in (1, 3):
        run(f"render --preset jelly --frames 6 --jobs {jobs} {jobs}.gif")
    assert Path("1.gif").read_bytes() == Path("3.gif").read_bytes()


def test_a_slow_gradient_is_dithered_and_shows_no_bands():
    scene = load_scene(preset="mesh", grain=0, size="1280x720", frames=1)
    render(scene, "out.gif")
    errors = decoded("out.gif")[0] - pixels(scene)[0].astype(float)
    from_afar = errors.reshape(180, 4, 320, 4, 3).mean(axis=(1, 3))
    assert np.square(from_afar).mean() < 0.5 * np.square(errors).mean()  # in a band, errors do not cancel


def test_a_size_cap_lowers_quality_before_frames_or_size():
    command = "render --preset mercury --frames 8"
    run(f"{command} full.gif")
    said = run(f"{command} --max-size {Path('full.gif').stat().st_size * 4 // 5} capped.gif").said
    assert "quality 80 ->" in said
    assert decoded("capped.gif").shape == decoded("full.gif").shape


@pytest.mark.parametrize("preset", presets_shown_as_gifs())
def test_a_gif_from_the_docs_fits_on_github(preset):
    """Estimated from pairs of frames across the clip: the second of a pair costs what it does in the whole file."""
    scene = load_scene(preset=preset)
    costs = []
    for start in (scene.frames * sixths // 6 for sixths in (1, 3, 5)):
        one = render(scene, "one.gif", range=range(start, start + 1)).bytes
        two = render(scene, "two.gif", range=range(start, start + 2)).bytes
        costs.append(two - one)
    assert np.mean(costs) * scene.frames < GITHUB_LIMIT
