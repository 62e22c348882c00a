"""Shadow, glow, blur and grain."""

import numpy as np
import pytest
from helpers import ROOT, decoded, pixels, still
from PIL import Image

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.arrays import Box
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import pack, unpack
from metaballs_cli.look.linear import to_light
from metaballs_cli.look.wash import Wash, lay_on_picture, on_color
from metaballs_cli.scene.color import Color

SOFT = [{"shadow": 1}, {"glow": True}, {"blur": 0.004}, {"blur": 0.1}]
EVERY_EFFECT = {"shadow": 0.6, "glow": True, "blur": "0..0.03", "grain": "0.1..0.5"}


def disc(center=(0.5, 0.5), **settings):
    plain = {"size": 216, "frames": 4, "decay": 0, "radius": 0.3, "color": "red", "background": "white"}
    return load_scene(ball=[{"path": {"center": list(center)}}], **plain | settings)


def seen(**settings):
    return still(disc(**settings)).astype(int)


def light_of(levels):
    shares = levels / 255
    return np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def over_white(rgba):
    """As a browser shows it."""
    return 255 + (rgba[..., :3] - 255) * rgba[..., 3:] / 255


@pytest.mark.parametrize("light", [0, 90, 200, -45])
def test_a_shadow_falls_away_from_the_light(light):
    darkening = (seen() - seen(shadow=1, light=light)).sum(axis=-1)
    down, right = ((np.indices(darkening.shape) - 107.5) * darkening).sum(axis=(1, 2))
    source = np.degrees(np.arctan2(-right, down))
    assert abs((source - light + 180) % 360 - 180) < 2  # the disc may be half a pixel off the middle


def test_a_stronger_shadow_is_darker():
    assert seen().sum() > seen(shadow=0.3).sum() > seen(shadow=1).sum()


def test_a_shadow_leaves_the_blob_as_it_is():
    inside = (seen() == (255, 0, 0)).all(axis=-1)
    assert (seen(shadow=1)[inside] == (255, 0, 0)).all()


def test_a_shadow_in_the_alpha_looks_like_one_on_the_page():
    clear = seen(shadow=0.5, color="black", background="transparent")
    assert np.abs(over_white(clear) - seen(shadow=0.5, color="black")).max() <= 5  # sRGB is only nearly a power


@pytest.mark.parametrize("blur", ["1px", "3px", "12px"])
def test_a_blur_keeps_the_amount_of_light(blur):
    look = {"color": "white", "background": "black", "edges": "hard"}
    # Whole levels cost a little. A blur in sRGB loses 4% at 1px, and far more beyond.
    assert light_of(seen(blur=blur, **look)).sum() == pytest.approx(light_of(seen(**look)).sum(), rel=0.005)


@pytest.mark.parametrize("spread", [1, 1.5, 2, 4, 5, 12])
def test_a_blur_is_a_standard_deviation(spread):
    def variance(**look):
        columns = seen(background="transparent", **look)[..., 3].sum(axis=0)
        return np.cov(np.arange(len(columns)), aweights=columns, ddof=0)

    added = variance(blur=f"{spread}px") - variance()
    assert added**0.5 == pytest.approx(spread, rel=0.05)  # the Gaussian is cut off, and alpha has whole levels


@pytest.mark.parametrize("look", SOFT[1:], ids=str)
def test_a_soft_edge_keeps_its_colour_as_it_fades(look):
    picture = seen(color="#ff8020", background="transparent", **look)
    colors = picture[picture[..., 3] > 8][:, :3]
    assert np.abs(colors - (255, 128, 32)).max() <= 4  # cells' means are taken in 8 bits, multiplied by alpha


@pytest.mark.parametrize("size", ["217x331", "1001x563", "3x3"])
def test_a_full_wash_does_not_fade_at_the_sides(size):
    assert (seen(size=size, threshold=0, blur=0.2, color="#c86432") == (200, 100, 50)).all()


@pytest.mark.parametrize("look", [*SOFT, {"blur": 0.4}], ids=str)
def test_effects_wrap_round_a_tile(look):
    moved = np.roll(seen(center=(0, 0), tile=True, **look), (108, 108), axis=(0, 1))
    assert np.abs(moved - seen(tile=True, **look)).max() <= 1  # the dither


@pytest.mark.parametrize("look", [{"shadow": 1}, {"glow": True}, {"blur": 0.03}], ids=str)
def test_an_effect_is_the_same_at_every_size(look):
    large = Image.fromarray(still(disc(size=864, **look))).reduce(4)
    assert np.abs(np.asarray(large) - seen(**look)).mean() < 0.5  # edges are smoothed differently


@pytest.mark.parametrize("cell", [1, 2, 5, 10])
def test_a_dark_ramp_is_dithered_to_its_true_levels(cell):
    grid = Grid(Box(0, 0, 400, 40), cell)
    middles = (np.arange(grid.bordered.size[0], dtype=np.float32) - 0.5) * cell
    greys = np.broadcast_to(to_light((10 + middles / 100) / 255), (3, *grid.bordered.shape))
    whole = np.ones_like(greys[:1])
    _, pixels = on_color([Wash(grid, greys, opacity=whole, alpha=whole)], Color(0, 0, 0, 255))
    means = unpack(pixels)[..., 0].reshape(40, 50, 8).mean(axis=(0, 2))
    assert means == pytest.approx(10 + (np.arange(50) * 8 + 4) / 100, abs=0.06)  # rounding would be 0.5 off


@pytest.mark.parametrize("level", [0, 30, 128, 220, 255])
def test_a_wash_is_the_same_on_a_picture_as_on_a_colour(level):
    grid = Grid(Box(0, 0, 64, 8), cell=2)
    cover = np.broadcast_to(np.linspace(0, 1, 34, dtype=np.float32), (1, 6, 34))
    colors = np.broadcast_to(np.float32([1, 0.2, 0])[:, None, None], (3, 6, 34))
    washes = [Wash(grid, colors, opacity=cover, alpha=cover)]
    grey = Color(level, level, level, 255)
    picture = np.tile(pack([grey]), (8, 64))
    lay_on_picture(washes, picture)
    error = unpack(picture).astype(int) - unpack(on_color(washes, grey)[1])
    assert np.abs(error).max() <= 8  # over a picture, a level's square stands in for its light


@pytest.mark.parametrize("look", [*SOFT, {"grain": 0.5}], ids=str)
def test_an_effect_is_the_same_over_a_plain_gradient_as_over_its_colour(look):
    error = seen(background="linear-gradient(#80a0c0, #80a0c0)", **look) - seen(background="#80a0c0", **look)
    assert np.abs(error).max() <= 8  # as above


@pytest.mark.parametrize(("look", "alpha"), [({"color": "transparent"}, 0), ({"color": "f008", "cutout": True}, 136)])
def test_a_blurred_hole_still_cuts_through_the_background(look, alpha):
    assert seen(blur=0.02, **look)[108, 108, 3] == alpha


def test_a_blur_softens_a_hole():
    assert len(np.unique(seen(blur=0.05, color="transparent")[108, :, 3])) > 30  # a sharp edge has a few shades


def test_a_stored_glow_stays_close_to_what_version_1_drew():
    """The first release wrote the file. It blended its halo in sRGB, so the two are not equal."""
    file = ROOT / "tests/stored/glow-v1/neon.apng"
    assert np.abs(pixels(load_scene(file)).astype(int) - decoded(file)).mean() < 4  # 23 with no glow at all


def grain_on_grey(**settings):
    return pixels(disc(color="grey", background="grey", **{"grain": 0.5} | settings)).astype(int) - 128


def test_grain_stands_still():
    clip = grain_on_grey()
    assert (clip == clip[0]).all()


def test_grain_follows_the_seed():
    assert (grain_on_grey(seed=1) != grain_on_grey(seed=2)).mean() > 0.9  # a few pixels agree by chance


def test_grain_leaves_the_mean_as_it_is():
    assert abs(grain_on_grey().mean()) < 0.2  # chance gives about 0.06


def test_grain_is_as_strong_as_it_is_asked_to_be():
    assert grain_on_grey(grain=1).std() == pytest.approx(2 * grain_on_grey().std(), rel=0.01)  # whole levels


@pytest.mark.parametrize(("ground", "level"), [("black", 0), ("white", 255)])
def test_grain_stops_at_black_and_white(ground, level):
    assert np.abs(seen(grain=1, color=ground, background=ground) - level).max() < 80  # and does not wrap round


def test_grain_leaves_alpha_alone():
    assert (seen(grain=1, background="transparent")[..., 3] == seen(background="transparent")[..., 3]).all()


def test_a_text_seed_gives_the_same_grain_from_the_stored_scene():
    scene = disc(grain=0.5, seed="plum")
    render(scene, "a.apng")
    assert (still(load_scene("a.apng")) == still(scene)).all()


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.apng"])
def test_still_grain_is_stored_once(name, tmp_path):
    def size_of(frames):
        look = {"size": "320x180", "balls": 1, "radius": 0.1, "grain": 0.5, "frames": 100}
        render(load_scene(**look), name, range=f"0:{frames}")
        return (tmp_path / name).stat().st_size

    assert size_of(11) < 2 * size_of(2)  # whole frames would make it 5.5 times


def test_effects_do_not_depend_on_the_jobs():
    scene = load_scene(size="320x180", frames=8, **EVERY_EFFECT)
    assert (pixels(scene, jobs=1) == pixels(scene, jobs=3)).all()


@pytest.mark.parametrize("key", ["shadow", "blur", "grain"])
def test_svg_refuses_an_effect(key):
    with pytest.raises(InputError, match=f"--{key}: SVG holds"):
        render(disc(**{key: 0.1}), "a.svg", range=0)


@pytest.mark.parametrize("key", ["shadow", "blur"])
def test_a_transparent_gif_needs_a_matte_for_a_soft_effect(key):
    with pytest.raises(InputError, match="--matte"):
        render(disc(background="transparent", **{key: 0.1}), "a.gif")


def test_a_transparent_gif_holds_grain():
    render(disc(background="transparent", grain=0.5), "a.gif")
    assert decoded("a.gif", "RGBA")[0, 0, 0, 3] == 0
