"""Text and logos keep their true outline at every size, down to hairlines and fine print."""

from pathlib import Path

import numpy as np
import pytest
from helpers import still
from PIL import Image, ImageDraw

from metaballs_cli import load_scene, render
from metaballs_cli.arrays import Box
from metaballs_cli.assets.text import set_text

WHITE_ON_BLACK = {"balls": 0, "color": "white", "background": "black"}
PANGRAM = "The quick brown fox jumps over the lazy dog\nΞεσκεπάζω την ψυχοφθόρα βδελυγμία"  # noqa: RUF001


def ink_of(**settings):
    return still(load_scene(**WHITE_ON_BLACK | settings))[..., 0] / 255


@pytest.mark.parametrize("edges", ["smooth", "hard"])
@pytest.mark.parametrize("size", ["640x360", "160x90"])
def test_a_hairline_stays_whole(size, edges):
    logo = Image.new("L", (1000, 1000), 255)
    ImageDraw.Draw(logo).ellipse((0, 0, 999, 999), outline=0, width=3)
    ImageDraw.Draw(logo).rectangle((400, 400, 600, 600), fill=0)
    logo.save("ring.png")
    ink = ink_of(shape="ring.png", size=size, edges=edges)
    height, width = ink.shape
    rows, columns = np.nonzero(ink > 0.4)
    offsets = (columns + 0.5 - width / 2) + 1j * (rows + 0.5 - height / 2)
    on_ring = offsets[np.abs(offsets) > 0.25 * height]
    gaps = np.diff(np.sort(np.angle(on_ring))) * 0.3 * height
    assert gaps.max() < 2.3  # pixels along the ring: a diagonal step, or rarely a knight's


@pytest.mark.parametrize("size", ["200x112", "320x180", "640x360"])
def test_small_type_is_drawn_as_plain_type_is(size):
    ink = ink_of(text=PANGRAM, size=size)
    box = Box.around(ink > 0)
    plain = set_text(PANGRAM, None, None, aspect=2).coverage(box.size)
    assert np.abs(ink[box.slices] - plain).mean() < 0.03  # edges have eight shades, and hairlines a little more ink


def test_small_type_has_no_blotches_of_other_bands():
    picture = still(load_scene(text=PANGRAM, size="400x225", balls=0, color="red,lime,blue", background="black"))
    solid = ink_of(text=PANGRAM, size="400x225") == 1
    assert (picture[solid][:, 2] > 180).all()  # a pixel that rounds to solid may be one edge shade short of blue


def test_a_corner_is_sharp_at_4k():
    Path("diamond.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path d="M4 0 8 4 4 8 0 4Z"/></svg>'
    )
    ink = ink_of(shape="diamond.svg", size="4k", decay=0)
    rows, columns = np.ogrid[0.5:2160, 0.5:3840]
    inside = 648 - np.abs(rows - 1080) - np.abs(columns - 1920)
    assert np.abs(ink - (0.5 + inside / 2**0.5).clip(0, 1)).max() < 0.4  # no pixel is on the wrong side


def test_the_artworks_notes_come_with_the_result(monkeypatch):
    def set_with_note(*arguments):
        artwork = set_text(*arguments)
        artwork.notes = ("a note",)
        return artwork

    monkeypatch.setattr("metaballs_cli.scene.artwork.set_text", set_with_note)
    assert render(load_scene(text="Hi", size=64), "out.png").notes == ("a note",)
