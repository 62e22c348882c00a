"""Logos and image brushes, from SVG and from images."""

import base64
import contextlib
import gzip
import random
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import field, run, scene_of, small, still
from logo_samples import DESIGNS, DOUBTFUL, PLAY, STAR, disc, drawn, encoded, expected_mask, panel, path, samples, svg
from PIL import ExifTags, Image, ImageDraw

from metaballs_cli import InputError, limits, load_scene
from metaballs_cli.assets.brush_images import brush_png
from metaballs_cli.assets.logos import read_logo
from metaballs_cli.assets.logos.masks import grown
from metaballs_cli.invalid import Invalid

SAMPLES = samples()
DOT = disc("black", 50)


def saved(name, content):
    file = Path(name)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def sample(name, ink="auto"):
    return read_logo(saved(name, SAMPLES[name].data), ink)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_outline_is_the_one_that_a_person_would_trace(name):
    expected = np.asarray(expected_mask(SAMPLES[name], 300)) / 255
    found = sample(name).coverage(expected.shape[::-1])
    # Edges may fall two pixels either way, since the two are cropped at different resolutions.
    assert (expected - grown(found, 2)).max() < 0.5
    assert (found - grown(expected, 2)).max() < 0.5


@pytest.mark.parametrize("name", SAMPLES)
def test_only_a_doubtful_logo_has_a_note(name):
    assert ["--ink" in note for note in sample(name).notes] == [True] * (Path(name).stem in DOUBTFUL)


@pytest.mark.parametrize("suffix", ["svg", "png"])
@pytest.mark.parametrize("ink, middle, side", [("alpha", 1, 1), ("dark", 0, 1), ("light", 1, 0)])
def test_ink_says_which_part_is_the_logo(suffix, ink, middle, side):
    coverage = sample(f"badge.{suffix}", ink).coverage((100, 100))
    assert coverage[[50, 15], [50, 70]].round().tolist() == [middle, side]


def test_an_ink_that_is_not_there_is_named():
    with pytest.raises(Invalid, match="has no dark part"):
        sample("white-word.svg", "dark")


def test_an_svg_is_sharp_at_8k():
    row = sample("badge.svg").coverage((7680, 400))[200]
    assert ((row > 0.05) & (row < 0.95)).sum() < 30  # at four edges, of which the triangle's tip is very slanted


@pytest.mark.parametrize("name", ["two-discs.svg", "two-discs.png"])
def test_colours_are_kept_and_carried_past_the_edge(name):
    corners = sample(name).colors((180, 110))[0, [0, -1]].astype(int)
    assert np.abs(corners - [[255, 0, 0], [255, 165, 0]]).max() <= 6  # rounding, each time that the copy is halved


@pytest.mark.parametrize("family", ["", "sans-serif", "'No Such Font'"])
def test_live_text_is_drawn_whatever_font_it_names(family):
    logo = read_logo(saved("text.svg", svg(f'<text y="99" font-size="40" font-family="{family}">Hello</text>')))
    assert logo.extent.width > 2 * logo.extent.height
    assert "live text" in logo.notes[0]


def test_a_changed_file_is_read_again():
    before = read_logo(saved("logo.svg", svg(DOT))).extent
    assert read_logo(saved("logo.svg", svg(disc("black", 90)))).extent.width > before.width


def doubling(levels):
    groups = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(levels))
    return svg(f'<g id="g0">{DOT}</g>{groups}')


NESTED = base64.b64encode(svg('<image href="other.png"/>').encode()).decode()
REFUSED = {
    "image": (svg('<image href="other.png"/>'), "may not open"),
    "xlink": (svg('<image xlink:href="other.png"/>'), "may not open"),
    "use": (svg('<use href="other.svg#a"/>'), "may not open"),
    "filter": (svg('<filter id="f"><feImage href="other.png"/></filter>'), "may not open"),
    "nested": (svg(f'<image href="data:image/png;base64,{NESTED}"/>'), "not a readable PNG"),
    "entity": ('<!DOCTYPE svg [<!ENTITY a SYSTEM "other.svg">]>' + svg("&a;"), "names another file"),
    "entities": ('<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + svg("&b;"), "other entities"),
    "long entity": (f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9000}">]>' + svg("&a;" * 9000), "over the limit"),
    "zipped": (gzip.compress(b" " * (limits.SVG_BYTES + 1), 1), "over the limit"),
    "copies": (doubling(25), "counting copies"),
    "circle": (svg('<g id="a"><use href="#a"/></g>'), "refers to itself"),
    "deep": (svg("<g>" * 5000 + "</g>" * 5000), "nested over the limit"),
    "page": (svg(DOT, 'viewBox="0 0 0 10"'), "cannot be drawn"),
    "cut short": (svg(DOT)[:-9], "not well-formed"),
    "html": ("<html></html>", "not an SVG"),
    "empty": (svg(""), "blank"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_svg_is_refused_with_its_cause(case):
    content, cause = REFUSED[case]
    saved("bad.svg", content)
    for key in ("shape", "brush"):
        with pytest.raises(InputError, match=cause):
            still(small(**{key: "bad.svg"}))


def test_css_and_unmatched_names_open_no_file():
    saved("other.css", "circle { display: none }")
    saved("#other", encoded(Image.new("RGB", (9, 9))))
    body = (
        f'<style>@import url("{Path("other.css").absolute()}");</style><filter id="f"><feImage href="#other"/></filter>'
        f'<rect width="200" height="200" filter="url(#f)"/>{DOT}'
    )
    assert read_logo(saved("logo.svg", svg(body))).extent.width == pytest.approx(100, abs=1)  # the dot alone


def test_an_svg_that_would_take_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SVG_SECONDS", 0.3)
    body = '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="9999999"/></filter>'
    with pytest.raises(Invalid, match="takes over the limit"):
        read_logo(saved("slow.svg", svg(f'{body}<g filter="url(#f)">{DOT}</g>')))


def test_an_svg_that_is_too_slow_only_at_full_size_is_bad_input(monkeypatch):
    logo = sample("shadow.svg")
    monkeypatch.setattr(limits, "SVG_SECONDS", 0)
    with pytest.raises(InputError, match=r"shadow\.svg takes over the limit"):
        logo.coverage((1000, 1000))


def test_a_huge_number_shows_none_of_the_renderers_own_errors(capfd):
    for body in (
        disc("red", "1e38"),
        panel("red", corner="1e38"),
        f'<path stroke="red" stroke-width="1e38" d="{STAR}"/>',
    ):
        read_or_refuse(saved("huge.svg", svg(body + DOT)), "auto")
    assert not capfd.readouterr().err


def read_or_refuse(file, ink):
    with contextlib.suppress(Invalid, InputError):
        logo = read_logo(file, ink)
        coverage = logo.coverage((31, 17))
        assert 0 <= coverage.min() <= coverage.max() <= 1
        assert logo.colors((31, 17)).shape == (17, 31, 3)
    with contextlib.suppress(Invalid):
        assert brush_png(file, ink).startswith(b"\x89PNG")


@pytest.mark.parametrize("seed", range(20))
def test_an_svg_with_odd_values_is_read_or_refused(seed):
    chance = random.Random(seed)
    text = svg(chance.choice(list(DESIGNS.values()))[0])
    for _ in range(3):
        value = chance.choice(list(re.finditer(r'(?<==")[^":]*', text)))
        odd = chance.choice(["", "0", "-1", "1e38", "1e-30", "NaN", "50%", "url(#g)", "9999", "0 0 1 9999"])
        text = text[: value.start()] + odd + text[value.end() :]
    read_or_refuse(saved("odd.svg", text), chance.choice(["auto", "auto", "dark", "light"]))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "SVG", "SVGZ"])
def test_a_damaged_file_is_read_or_refused(kind):
    chance = random.Random(kind)
    body = DESIGNS["badge"][0]
    vectors = {"SVG": svg(body).encode(), "SVGZ": gzip.compress(svg(body).encode(), mtime=0)}
    whole = vectors.get(kind) or encoded(drawn(body, 24).convert("RGB"), kind)
    for _ in range(20):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        read_or_refuse(saved("damaged", bytes(data[: chance.choice([None, chance.randrange(len(data))])])), "auto")


@pytest.mark.parametrize("size", [(1, 1), (1, 9), (2, 2), (3, 900), (2000, 1), (40, 40)])
@pytest.mark.parametrize("channels", [3, 4])
def test_noise_of_any_proportions_is_read_or_refused(size, channels):
    noise = np.random.default_rng(0).integers(0, 256, (*size, channels), np.uint8)
    for ink in ("auto", "alpha", "dark", "light"):
        read_or_refuse(saved("noise.png", encoded(Image.fromarray(noise))), ink)


def stamped(name, **settings):
    return field(
        scene_of("[[ball]]", size=100, brush=name, radius=0.5, strength=255, decay=0, style="field", **settings)
    )


DOTS = {
    "on-white.png": encoded(drawn(panel("white") + DOT, 100)),
    "on-white.svg": svg(panel("white") + DOT),
    "on-black.png": encoded(drawn(panel("black") + disc("white", 50), 100)),
    "on-clear.png": encoded(drawn(disc("#222", 50), 100)),
    "on-clear.svg": svg(DOT),
    "navy.svg": svg(disc("navy", 50)),
    "deep-clear.png": SAMPLES["deep-clear.png"].data,
}


@pytest.mark.parametrize("name", DOTS)
def test_a_dot_is_a_dot_on_any_ground(name):
    found = stamped(saved(name, DOTS[name]))
    assert found[50, 50] > 100  # the deep grey is under half
    assert found[5, 5] == 0


def test_ink_says_which_part_is_the_brush():
    found = stamped(saved("dot.png", DOTS["on-white.png"]), ink="light")
    assert found[[50, 5], [50, 5]].tolist() == [0, 255]


@pytest.mark.parametrize("ink", ["auto", "dark", "light"])
def test_a_stored_brush_is_not_chosen_again(ink):
    saved("brush.svg", svg(panel("white") + path("black", PLAY)))
    run(f"render --brush brush.svg --ink {ink} --size 48 --frames 2 first.gif")
    assert (still(load_scene("first.gif")) == still(load_scene(brush="brush.svg", ink=ink, size=48, frames=2))).all()


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("mode, suffix", [("L", "png"), ("P", "png"), ("I;16", "png"), ("RGB", "png"), ("L", "tiff")])
def test_images_are_turned_as_their_exif_says(mode, suffix, orientation):
    upright = np.zeros((40, 30), np.uint8)
    upright[4:36, 4:10] = upright[4:10, 4:26] = 255
    stored = {
        2: upright[:, ::-1],
        3: upright[::-1, ::-1],
        4: upright[::-1],
        5: upright.T,
        6: np.rot90(upright),
        7: upright[::-1, ::-1].T,
        8: np.rot90(upright, -1),
    }[orientation]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image = Image.fromarray(stored.astype(np.uint16) * 257) if mode == "I;16" else Image.fromarray(stored).convert(mode)
    image.save(f"turned.{suffix}", exif=exif)
    Image.fromarray(upright).save("upright.png")
    for key in ("shape", "brush"):
        assert (still(small(**{key: f"turned.{suffix}"})) == still(small(**{key: "upright.png"}))).all()


def logo(mode, ground, ink):
    image = Image.new(mode, (300, 200), ground)
    ImageDraw.Draw(image).rectangle((50, 50, 249, 149), ink)
    ImageDraw.Draw(image).rectangle((75, 75, 124, 124), ground)
    return image


LOGOS = {
    "alpha.png": logo("RGBA", (255, 255, 255, 0), "white"),
    "black-alpha.png": logo("LA", (0, 0), (0, 255)),
    "dark.png": logo("RGB", "white", "navy"),
    "opaque-alpha.png": logo("RGBA", "white", "gold"),
    "light.gif": logo("L", 20, 220),
    "photo.JPG": logo("RGB", "#f4f0e8", "crimson"),
    "print.jpg": logo("CMYK", (0, 0, 0, 0), (0, 0, 0, 255)),
    "deep.png": logo("I;16", 60000, 3000),
    "bits.png": logo("1", 1, 0),
}


@pytest.mark.parametrize("name", LOGOS)
def test_logos_as_people_have_them(name):
    LOGOS[name].save(name)
    scene = load_scene(size=200, balls=0, shape=name, place="0.1,0.5,0.8,0.4", color="white", background="black")
    expected = np.zeros((200, 200))
    expected[100:180, 20:180] = 255
    expected[120:160, 40:80] = 0
    assert np.abs(still(scene)[..., 0] - expected).mean() < 1.5  # a third of a pixel along the 640 of outline


def test_an_image_is_a_brush():
    Image.fromarray(np.tile(np.arange(0, 256, 4, np.uint8), (32, 1))).save("ramp.png")
    found = field(scene_of("[[ball]]", size=128, brush="ramp.png", radius=0.25, strength=255, decay=0, style="field"))
    assert (found[48:80, 32:96] == np.arange(0, 256, 4)).all()
    assert found.sum() == found[48:80, 32:96].sum()
