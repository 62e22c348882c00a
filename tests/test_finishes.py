"""Finishes: the light, the surface that it falls on, and matcaps."""

from pathlib import Path

import numpy as np
import pytest
from helpers import pixels, scene_of, still
from PIL import Image

from metaballs_cli import InputError, frames, load_scene, render
from metaballs_cli.engine import heights

BRAND = (255, 90, 31)


def ball(**settings):
    usual = {"size": 129, "radius": 0.7, "decay": 0, "color": "ff5a1f", "background": "black"}
    return still(scene_of("[[ball]]", **usual | settings)).astype(int)


@pytest.mark.parametrize("finish", ["gloss", "clay"])
def test_a_colour_is_itself_where_it_faces_the_viewer(finish):
    assert ball(finish=finish)[64, 64].tolist() == pytest.approx(BRAND, abs=14)  # the highlight's faint skirt


@pytest.mark.parametrize("look", [{"style": "gloss"}, {"finish": "gloss"}, {"finish": "pearl"}], ids=str)
def test_turning_the_light_turns_the_picture(look):
    turned = np.rot90(ball(light=0, **look), -1)
    assert np.abs(ball(light=90, **look) - turned).mean() < 0.5  # rounding; a wrong turn is several levels


def test_a_bar_is_lit_as_a_round_tube():
    bar = np.pad(np.full((60, 400), 255, np.uint8), 20)
    scene = load_scene(size="640x360", shape=bar, ink="light", balls=0, color="gray", background="black", finish="clay")
    column = still(scene)[:, 320, 0].astype(int)
    inside = column[column > 0]
    middle = inside[len(inside) // 4 : -len(inside) // 4]
    assert np.abs(np.diff(middle)).max() < (middle[0] - middle[-1]) / 6  # a ridge would take the whole fall at once


@pytest.mark.parametrize("look", [{"style": "gloss"}, {"finish": "gloss"}, {"finish": "glass"}], ids=str)
@pytest.mark.parametrize("subject", [{}, {"text": "Hi"}], ids=["balls", "text"])
@pytest.mark.parametrize(("size", "most_jitter"), [(128, 0.015), ("1080p", 0.002)])  # about twice what rounding makes
def test_highlights_do_not_flicker_in_slow_motion(size, most_jitter, subject, look):
    scene = load_scene(size=size, color="red", background="black", speed=0.05, duration=60, **subject, **look)
    shine = np.array(
        [frame[..., 2].sum(dtype=float) for frame in frames(scene, range=range(40, 46))]
    )  # red has no blue
    assert np.abs(np.diff(shine, 2)).max() < most_jitter * shine.mean()


@pytest.mark.parametrize("tile", [False, True])
@pytest.mark.parametrize("size", ["641x481", "801x601"])  # cells of 2 and of 4 pixels
def test_large_balls_are_lit_on_cells_as_they_would_be_on_pixels(size, tile, monkeypatch):
    scene = load_scene(size=size, radius=0.3, finish="gloss", light=60, tile=tile, frames=2)
    coarse = pixels(scene).astype(int)
    monkeypatch.setattr(heights, "LEAST_RADII", {})
    assert 0 < np.abs(pixels(scene) - coarse).mean() < 0.15  # rounding


def test_large_text_is_lit_on_cells_as_it_would_be_on_pixels(monkeypatch):
    scene = load_scene(size="720p", text="Hi", balls=0, finish="gloss")
    coarse = still(scene).astype(int)
    monkeypatch.setattr(heights, "LEAST_RADII", {})
    assert 0 < np.abs(still(scene) - coarse).mean() < 0.15  # as for balls


def test_a_half_clear_colour_weakens_the_tint_of_glass():
    assert ball(finish="glass", color="ff000030")[64, 64, 0] < ball(finish="glass", color="red")[64, 64, 0] / 2


def test_a_half_clear_colour_keeps_the_reflections_of_glass():
    faint = ball(finish="glass", color="ff000030")[..., 2]
    assert np.abs(faint - ball(finish="glass", color="red")[..., 2]).max() <= 6  # its edges have only 48 alphas


def test_glass_lets_a_transparent_background_through():
    assert 0 < ball(finish="glass", background="transparent")[64, 64, 3] < 128


def test_glass_magnifies_what_is_behind_it():
    stripe = np.zeros((129, 129, 3), np.uint8)
    stripe[:, 56:73, 2] = 255
    Image.fromarray(stripe).save("stripe.png")
    row = ball(finish="glass", background="stripe.png")[64]
    assert np.count_nonzero(row[:, 2] - row[:, 0] > 100) > 17


@pytest.mark.parametrize(("name", "background"), [("out.svg", "black"), ("out.gif", "transparent")])
def test_a_format_that_cannot_hold_glass_refuses_it(name, background):
    with pytest.raises(InputError, match="--finish"):
        render(load_scene(size=32, finish="glass", background=background), name)


def test_a_matcap_lights_the_side_that_it_shows_lit():
    Image.linear_gradient("L").save("below.png")
    picture = ball(finish="below.png").sum(axis=-1)
    assert picture[80, 64] > picture[64, 64] > picture[48, 64]


def test_a_matcap_is_an_input_whose_name_is_not_stored():
    Image.linear_gradient("L").save("secret.png")
    scene = load_scene(size=32, finish="secret.png")
    render(scene, "out.png")
    assert b"secret" not in Path("out.png").read_bytes()
    with pytest.raises(InputError, match="again"):
        load_scene("out.png")
    with pytest.raises(InputError):
        render(scene, "secret.png")
