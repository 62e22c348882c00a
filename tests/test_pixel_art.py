"""--scale and --dither."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from helpers import decoded, pixels, run, scene_of, still, video

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.api.rendering import digest

CLIP = {"size": "33x21", "frames": 3, "fps": 25}
COLORS = {"color": ["#ff0000", "#00ff00", "#0000ff"], "background": "#000000"}
GIVEN = {(255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)}


def enlarged(clip, scale):
    return clip.repeat(scale, axis=-2).repeat(scale, axis=-3)


def colors_in(clip):
    return set(map(tuple, clip.reshape(-1, 3).tolist()))


@pytest.mark.parametrize("look", [{}, {"style": "mix", "glow": True}, {"background": "transparent"}])
def test_each_pixel_becomes_a_square(look):
    assert np.array_equal(pixels(load_scene(**CLIP, **look, scale=3)), enlarged(pixels(load_scene(**CLIP, **look)), 3))


@pytest.mark.parametrize("name", ["out.gif", "out.apng", "out.webp"])
def test_exact_formats_hold_the_enlarged_frames(name):
    scene = load_scene(**CLIP, scale=3)
    render(scene, name)
    assert np.array_equal(decoded(name), pixels(scene))


def test_a_true_colour_gif_keeps_each_square_one_colour():
    render(load_scene(**CLIP, scale=4, style="mix", glow=True), "out.gif")
    clip = decoded("out.gif")
    assert np.array_equal(clip, enlarged(clip[:, ::4, ::4], 4))


def test_h264_minds_the_enlarged_size():
    scene = load_scene(**CLIP, scale=2)
    render(scene, "out.mp4")
    assert len(video("out.mp4", pixels(scene))) == 3
    with pytest.raises(InputError, match=r"scale: makes 99x63, and H\.264 needs even sides"):
        render(load_scene(scene, scale=3), "out.mp4")


def test_the_result_and_the_atlas_give_the_enlarged_size():
    result = render(load_scene(**CLIP, scale=2), "out.png", format="spritesheet")
    assert (result.width, result.height) == (66, 42)
    assert re.search(r'"w": ?66, ?"h": ?42', json.dumps(json.loads(Path(result.atlas).read_text())))


def test_the_digest_minds_the_scale():
    assert digest(load_scene(**CLIP, scale=2)) != digest(load_scene(**CLIP))


def test_an_svg_shows_the_same_squares():
    scene = load_scene(size="33x21", scale=3, dither="bayer")
    render(scene, "out.svg", range=range(1))
    Path("svg.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=Path("out.svg").read_text())))
    assert np.array_equal(decoded("svg.png")[0], still(scene))


def test_too_large_an_output_is_refused():
    with pytest.raises(InputError, match="scale: makes 19200x10800"):
        load_scene(size="1080p", scale=10)


def test_max_size_lowers_a_presets_scale_and_keeps_its_pixels():
    scene = load_scene(preset="pixel", frames=2)
    whole = render(scene, "whole.gif")
    result = render(load_scene(preset="pixel", frames=2, max_size=whole.bytes * 3 // 4), "out.gif")
    scale = result.width // 128
    assert scale < 5
    assert np.array_equal(decoded("out.gif"), enlarged(pixels(load_scene(scene, scale=1)), scale))


@pytest.mark.parametrize("look", [{}, {"style": "gradient"}, {"text": "Hi"}])
def test_a_dithered_file_has_only_the_colours_given(look):
    render(
        load_scene(**{"size": "96x54", "frames": 3, "balls": 3, "strength": 200} | look, **COLORS, dither="bayer"),
        "out.gif",
    )
    assert colors_in(decoded("out.gif")) == GIVEN


def test_a_dither_shades_inside_the_same_outline():
    plain = still(load_scene(size="160x90", **COLORS, edges="hard"))
    dithered = still(load_scene(size="160x90", **COLORS, dither="bayer"))
    assert np.array_equal(dithered.any(axis=-1), plain.any(axis=-1))
    assert not np.array_equal(dithered, plain)


@pytest.mark.parametrize(
    "flag",
    [
        "--glow",
        "--style mix",
        "--edges smooth",
        "--finish clay",
        "--shadow 0.5",
        "--background 'linear-gradient(red, blue)'",
    ],
)
def test_what_makes_other_colours_is_refused(flag):
    assert "only the colours given" in run(f"render --dither bayer {flag} out.png", status=2).said


def test_the_lower_layer_gives_way():
    assert not load_scene(preset="pixel", glow=True).dithers
    assert not scene_of("glow = true", dither="bayer").glow


def test_edges_are_smooth_again_without_the_dither():
    assert load_scene(load_scene(dither="bayer"), dither="none").edges == "smooth"


def test_pixel_art_is_stored():
    scene = load_scene(preset="pixel", frames=2)
    render(scene, "out.gif")
    assert digest(load_scene("out.gif")) == digest(scene)
