"""Gradients and pictures behind the blobs, pictures in them, and what half-clear colours do."""

import io
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from helpers import ROOT, SMALL, decoded, pixels, scene_of, small, still, written
from PIL import ExifTags, Image, ImageCms

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.scene.dump import to_toml

RED = [255, 0, 0]
BLUE = [0, 0, 255]
HALF_RED = "#ff000080"
HALF_RED_ON_BLUE = [128, 0, 127]
BLUE_GRADIENT = "linear-gradient(blue, blue)"
ONE_BALL = {"size": "64x64", "frames": 1, "ball": [{"radius": 0.4, "path": {"center": [0.5, 0.5]}}]}
MIDDLE = (32, 32)
CORNER = (0, 0)


def bare(background, size="100x50", **settings):
    """A frame with no blob in it."""
    return still(load_scene(size=size, strength=0, background=background, **settings)).astype(int)


def ball(**settings):
    return still(load_scene(**ONE_BALL | settings))


def noise(name="noise.png", size=(96, 54)):
    picture = np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8)
    Image.fromarray(picture).save(name)
    return picture


@pytest.mark.parametrize(
    ("gradient", "x", "y", "grey"),
    [
        ("linear-gradient(black, white)", 7, 12, 255 * 0.25),
        ("linear-gradient(to left, black, white)", 19, 3, 255 * 0.805),
        ("linear-gradient(0.25turn, black 20%, white 60px)", 29, 3, 255 * 9.5 / 40),
        ("linear-gradient(to top right, black, white)", 0, 0, 255 * 0.4975),
        ("linear-gradient(to right, black, 25.5%, white)", 25, 0, 255 * 0.5),
        ("linear-gradient(to right, white 0 50%, black 50%)", 50, 0, 0),
        ("linear-gradient(in oklab to right, black 0.5%, white 100.5%)", 50, 0, 99),
        ("repeating-linear-gradient(to right, black, white 10px)", 72, 0, 255 * 0.25),
        ("radial-gradient(circle closest-side, black, white)", 64, 25, 255 * 14.5 / 25),
        ("radial-gradient(at left, black, white)", 70, 25, 255 * 0.705 / 2**0.5),
        ("background: Radial-Gradient(50px at right 0 top 1%, black, white);", 89, 0, 255 * 10.5 / 50),
    ],
)
def test_a_gradient_has_the_colour_that_css_gives(gradient, x, y, grey):
    assert np.abs(bare(gradient)[y, x] - grey).max() <= 1.2  # the dither


def test_a_dark_gradient_has_no_bands():
    greys = bare("linear-gradient(to right, #000, #040404)", size="640x64")[..., 0]
    means = greys.reshape(64, 80, 8).mean(axis=(0, 2))
    assert np.abs(means - (np.arange(80) + 0.5) / 20).max() < 0.05  # bands would be out by 0.5


def test_a_clear_stop_lends_no_colour():
    assert bare("linear-gradient(red, transparent)")[12, 0].tolist() == pytest.approx([*RED, 191], abs=1)  # dither


def test_a_gradients_colours_and_angle_take_curves():
    clip = pixels(small(strength=0, background="linear-gradient(0deg..90deg, red..lime, blue)"))
    assert np.array_equal(clip[6], bare("linear-gradient(90deg, lime, blue)", size=SMALL["size"]))


def test_a_gradient_is_printed_and_stored():
    source = written("a.apng", background="radial-gradient(30px at 10px 50%, red, navy)")
    assert np.array_equal(pixels(scene_of(to_toml(load_scene("a.apng")))), source)


@pytest.mark.parametrize(
    ("background", "message"),
    [
        ("linear-gradient()", "begins and ends with a colour"),
        ("linear-gradient(to nowhere, red, blue)", "a side or a corner"),
        ("linear-gradient(red, bleu)", "unknown colour"),
        ("radial-gradient(circle 50%, red, blue)", "not a percentage"),
        ("radial-gradient(at, red, blue)", "expected a place"),
        ("conic-gradient(red, blue)", "expected one gradient"),
        ("missing.jpg", "there is no file"),
        ("reed", "unknown colour"),
    ],
)
def test_a_bad_background_is_explained(background, message):
    with pytest.raises(InputError, match=f"--background: .*{message}"):
        load_scene(background=background)


def test_a_picture_is_cropped_about_its_middle():
    picture = noise(size=(140, 50))
    assert np.array_equal(bare("noise.png"), picture[:, 20:120])


def test_a_picture_is_turned_upright():
    picture = noise(size=(100, 50))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(picture)).save("turned.png", exif=exif)
    assert np.array_equal(bare("turned.png"), picture)


def test_a_pictures_colour_profile_is_followed():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"####").replace(b"bXYZ", b"rXYZ").replace(b"####", b"bXYZ")
    Image.new("RGB", (8, 8), "red").save("swapped.png", icc_profile=swapped)
    assert bare("swapped.png")[CORNER].tolist() == pytest.approx(BLUE, abs=2)  # the profile's rounding


def test_an_svg_covers_the_picture():
    shapes = '<rect width="10" height="10" fill="red"/><rect y="5" width="10" height="5" fill="blue"/>'
    Path("flag.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{shapes}</svg>')
    assert bare("flag.svg")[24:26, 0].tolist() == [RED, BLUE]


def test_a_pictures_alpha_is_kept():
    assert bare(Image.new("RGBA", (100, 50), HALF_RED))[CORNER].tolist() == [*RED, 128]


@pytest.mark.parametrize("key", ["background", "fill"])
class TestAPictureFile:
    def test_its_name_is_not_stored(self, key):
        noise("secret.png")
        written("a.gif", **{key: "secret.png"})
        assert b"secret" not in Path("a.gif").read_bytes()

    def test_a_stored_scene_takes_it_again(self, key):
        noise()
        source = written("a.apng", **{key: "noise.png"})
        with pytest.raises(InputError, match="give that file again"):
            load_scene("a.apng")
        assert np.array_equal(pixels(load_scene("a.apng", **{key: "noise.png"})), source)

    def test_no_output_replaces_it(self, key):
        picture = noise()
        with pytest.raises(InputError):
            written("noise.png", **{key: "noise.png"})
        assert np.array_equal(decoded("noise.png")[0], picture)

    def test_svg_output_refuses_it(self, key):
        noise()
        with pytest.raises(InputError, match="flat colours"):
            render(load_scene(**{key: "noise.png"}), "a.svg")


def test_a_gif_keeps_a_still_backdrop_still():
    noise()
    source = written("a.gif", background="noise.png", balls=1, radius=0.2)
    untouched = (source == source[0]).all(axis=(0, 3))
    frames = decoded("a.gif")
    assert (frames == frames[0])[:, untouched].all()


def test_a_gif_stores_a_still_backdrop_once():
    noise()
    written("a.gif", background="noise.png", balls=1, radius=0.2)
    written("first.gif", background="noise.png", balls=1, radius=0.2, frames=1)
    assert Path("a.gif").stat().st_size < 2 * Path("first.gif").stat().st_size


@pytest.mark.parametrize("style", ["bands", "outline"])
def test_a_fill_shows_where_the_colour_would(style):
    picture = noise(size=(64, 64))
    look = {"style": style, "background": "blue", "edges": "hard", "threshold": 80}
    covered = (ball(color="red", **look) == RED).all(axis=-1, keepdims=True)
    assert np.array_equal(ball(fill="noise.png", **look), np.where(covered, picture, BLUE))


def test_a_fill_takes_a_finish():
    noise()
    assert not np.array_equal(ball(fill="noise.png", finish="gloss"), ball(fill="noise.png"))


@pytest.mark.parametrize("background", ["blue", BLUE_GRADIENT])
@pytest.mark.parametrize("look", [{}, {"style": "mix"}, {"threshold": 0}, {"style": "mix", "threshold": 0}])
class TestAlpha:
    def test_a_half_clear_colour_lies_over_the_background(self, background, look):
        assert ball(color=HALF_RED, background=background, **look)[MIDDLE].tolist() == HALF_RED_ON_BLUE

    def test_with_cutout_it_cuts_through(self, background, look):
        assert ball(color=HALF_RED, background=background, cutout=True, **look)[MIDDLE].tolist() == [*RED, 128]

    def test_a_transparent_colour_cuts_either_way(self, background, look):
        assert ball(color="transparent", background=background, **look)[MIDDLE][3] == 0


@pytest.mark.parametrize("background", ["blue", BLUE_GRADIENT])
def test_a_hole_leaves_a_half_clear_band_opaque(background):
    frame = ball(color=f"{HALF_RED},transparent", threshold="40,100", background=background, edges="hard")
    shown = {tuple(pixel) for pixel in frame[frame[..., 3] > 0].tolist()}
    assert shown == {(*BLUE, 255), (*HALF_RED_ON_BLUE, 255)}


@pytest.mark.parametrize("effect", [{"blur": 0.02}, {"grain": 0.5}, {"finish": "clay"}])
def test_a_hole_goes_with_other_looks(effect):
    assert ball(color="transparent", background=BLUE_GRADIENT, **effect)[MIDDLE][3] == 0


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_formats_without_soft_alpha_refuse_half_clear_colours_only_with_cutout(name):
    written(name, color=HALF_RED)
    with pytest.raises(InputError, match="--color"):
        written(name, color=HALF_RED, cutout=True)


@pytest.mark.parametrize("cutout", [False, True])
@pytest.mark.parametrize("look", [{}, {"style": "outline", "line": 0.05}])
def test_svg_output_treats_alpha_as_pictures_do(cutout, look):
    settings = {"color": HALF_RED, "background": "blue", "cutout": cutout, **look}
    render(load_scene(**ONE_BALL | settings), "a.svg")
    drawn = np.asarray(Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_path="a.svg"))).convert("RGBA"), int)
    picture = np.asarray(Image.fromarray(ball(**settings)).convert("RGBA"))
    assert (np.abs(drawn - picture).max(axis=-1) > 60).mean() < 0.01  # a few pixels of the edge


def test_a_rendered_file_of_version_1_keeps_its_cutout():
    assert load_scene(ROOT / "tests/stored/more-v1/half-clear.apng").cutout


@pytest.mark.parametrize(("version", "cutout"), [("version = 1", True), ("version = 2", False), ("", False)])
def test_only_version_1_files_cut_out_unasked(version, cutout):
    assert scene_of(f'{version}\ncolor = "{HALF_RED}"').cutout is cutout


def test_with_a_glow_version_1_cut_nothing():
    assert still(scene_of('version = 1\nglow = true\ncolor = "transparent,#f008"', **SMALL)).shape[-1] == 3


def test_a_gradient_shows_through_the_blobs():
    gradient = "linear-gradient(90deg, red, lime)"
    look = {"background": "blue", "edges": "hard", "threshold": 80}
    covered = (ball(color="red", **look) == RED).all(axis=-1, keepdims=True)
    assert np.array_equal(ball(fill=gradient, **look), np.where(covered, bare(gradient, size="64x64"), BLUE))


def test_a_gradient_fill_is_stored_in_the_file():
    written("a.apng", fill="linear-gradient(red, lime)")
    assert np.array_equal(pixels(load_scene("a.apng")), decoded("a.apng"))


@pytest.mark.parametrize("change", [{"palette": "ocean"}, {"color": "blue"}, {"style": "mix"}])
def test_a_presets_fill_gives_way_to_other_colours(change):
    assert load_scene(preset="lava", **change).fill is None


def test_a_palette_replaces_a_presets_gradient():
    assert load_scene(preset="lava", palette="ocean").scenery is None


def test_a_palette_leaves_a_picture_behind_the_blobs():
    noise()
    assert load_scene(load_scene(background="noise.png"), palette="ocean").scenery is not None
