"""Palettes as people download and paste them."""

import contextlib
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from helpers import run, scene_of
from PIL import Image

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.scene.color import Color

HEXES = ["264653", "2a9d8f", "e9c46a", "f4a261", "e76f51"]
LEVELS = [tuple(bytes.fromhex(digits)) for digits in HEXES]
PLACED = {"background": "264653", "colors": ["2a9d8f", "e76f51", "f4a261", "e9c46a"]}
ROWS = [f"{red:3} {green:3} {blue:3}" for red, green, blue in LEVELS]
RIFF_DATA = struct.pack("<HH", 0x300, len(LEVELS)) + b"".join(bytes([*levels, 0]) for levels in LEVELS)
FILES = {
    "gimp.gpl": ("GIMP Palette\nName: Sea\nColumns: 5\n#\n" + "\tA name\n".join(ROWS)).encode(),
    "lospec.hex": "\r\n".join(HEXES).encode(),
    "noted.HEX": ("# Our colours\n\n#" + " // one\n#".join(HEXES)).encode("utf-8-sig"),
    "labelled.txt": "".join(f"#{digits}  Dark red\n" for digits in HEXES).encode(),
    "one-line.txt": " ; ".join(HEXES).encode(),
    "jasc.pal": "\r\n".join(["JASC-PAL", "0100", "5", *ROWS]).encode(),
    "riff.pal": b"RIFF" + struct.pack("<I8sI", 12 + len(RIFF_DATA), b"PAL data", len(RIFF_DATA)) + RIFF_DATA,
    "paint.txt": (";paint.net Palette File\nFF" + "\nFF".join(HEXES)).encode(),
}


def palette_of(value):
    return load_scene(palette=value).palette


def saved(name):
    Path(name).write_bytes(FILES[name])
    return name


def strip(scale):
    return Image.fromarray(np.array([LEVELS], np.uint8).repeat(scale, axis=0).repeat(scale, axis=1))


@pytest.mark.parametrize("name", FILES)
def test_a_file(name):
    assert palette_of(saved(name)) == palette_of(PLACED)


@pytest.mark.parametrize(
    "pasted",
    [
        "https://coolors.co/palette/" + "-".join(HEXES) + "?ref=a",
        "coolors.co/" + "-".join(HEXES),
        " ".join(reversed(HEXES)),
        HEXES,
        LEVELS,
    ],
    ids=str,
)
def test_an_address_or_a_list(pasted):
    assert palette_of(pasted) == palette_of(PLACED)


@pytest.mark.parametrize("scale", [1, 8, 200])
def test_a_swatch_strip_gives_its_exact_colours(scale):
    strip(scale).save("strip.png")
    assert palette_of("strip.png") == palette_of(PLACED)


def test_the_seams_of_a_jpeg_strip_are_not_colours():
    strip(100).save("strip.jpg", quality=85)
    found = palette_of("strip.jpg").colors
    assert np.abs(np.subtract(found, palette_of(PLACED).colors)).max() <= 3  # JPEG rounds in another colour space


def test_a_photo_keeps_its_small_vivid_subject():
    photo = np.random.default_rng(1).normal(70, 12, (200, 200, 3))
    photo[:30, :30] += (150, -30, -30)
    colors = palette_of(Image.fromarray(photo.clip(0, 255).astype(np.uint8))).colors
    assert any(color.red > 200 and color.green < 70 for color in colors)


def test_a_long_palette_gives_some_of_its_own_colours_and_a_note():
    dice = random.Random(1)
    colors = [Color(*dice.randbytes(3)) for _ in range(64)]
    scene = load_scene(palette=colors)
    assert len(set(scene.palette.colors) & set(colors)) == 5
    assert "these were chosen" in scene.notes[0]


def test_pastels_lie_on_their_lightest():
    assert palette_of("ccd5ae fefae0 d4a373").background == Color(0xFE, 0xFA, 0xE0)


@pytest.mark.parametrize("colors", ["4285f4 ea4335 fbbc05 34a853", "tomato", "black", "white"])
def test_colours_with_no_ground_among_them_all_become_bands(colors):
    assert len(palette_of(colors).colors) == len(colors.split())


def test_a_rendered_file_stores_the_colours_and_not_the_name():
    render(load_scene(palette=saved("gimp.gpl"), size=16, frames=1), "out.gif")
    Path("gimp.gpl").unlink()
    printed = run("scene --scene out.gif").stdout.decode()
    assert "gimp" not in printed
    assert scene_of(printed).palette == palette_of(PLACED)


def test_an_output_does_not_replace_the_palette():
    strip(8).save("strip.png")
    before = Path("strip.png").read_bytes()
    run("render --size 16 --palette strip.png strip.png", status=2)
    assert Path("strip.png").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.gpl", b"GIMP Palette\n1 2 3\n1 2 300", "a.gpl: line 3: .*0 to 255"),
        ("a.gpl", b"1 2 3", "GIMP Palette"),
        ("a.hex", b"ff0000\nff00g0", "a.hex: line 2: unknown colour"),
        ("a.hex", b"", "has no colours"),
        ("a.hex", "ff0000".encode("utf-16"), "UTF-8"),
        ("a.hex", b"ff0000\n" * 30_000, "over the limit"),
        ("a.pal", FILES["jasc.pal"][:-13], "cut short"),
        ("a.pal", FILES["riff.pal"][:-3], "cut short"),
        ("a.ase", b"ASEF", "export it as"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_told_its_cause(name, data, cause):
    Path(name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        palette_of(name)


@pytest.mark.parametrize(
    ("value", "cause"),
    [("embre", "Did you mean 'ember'"), ("gone.gpl", "no file"), ("https://coolors.co/palettes", "never opened")],
)
def test_a_bad_value_is_told_its_cause(value, cause):
    with pytest.raises(InputError, match=cause):
        palette_of(value)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_colours_or_is_refused(name):
    dice = random.Random(name)
    for _ in range(150):
        data = bytearray(FILES[name])
        start = dice.randrange(len(data))
        data[start : start + dice.choice([0, 1, 4, 99])] = dice.choice([b"", b"\n", b"9", b" ", dice.randbytes(2)])
        Path(name).write_bytes(data)
        with contextlib.suppress(InputError):
            assert palette_of(name).colors
