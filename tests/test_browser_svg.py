"""What Chromium shows of an animated SVG, inline and in an <img>, against the source frames."""

import io
import time
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
import test_browser
from helpers import pixels, small
from PIL import Image
from test_browser import PAGE, show

from metaballs_cli import render

pytestmark = pytest.mark.browser
page = test_browser.page
LOOK = {"size": "320x180", "fps": 30}
ZOOM = 4  # enlarged and averaged, so that the browser's own smoothing hardly counts
SEEK = "time => { const svg = document.querySelector('svg'); svg.pauseAnimations(); svg.setCurrentTime(time); }"


def over_page(frames):
    alpha = frames[..., 3:] / 255 if frames.shape[-1] == 4 else 1.0
    return frames[..., :3] * alpha + np.multiply(PAGE, 1 - alpha)


def screenshot(page, zoom=1):
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return np.asarray(image.reduce(zoom)).astype(float)


def inline(page, scene):
    render(scene, "out.svg", format="animated-svg")
    show(page, Path("out.svg").read_text())


def shown_at(page, seconds, zoom=1):
    page.evaluate(SEEK, seconds)
    return screenshot(page, zoom)


def nearest(shot, source):
    """The number of the frame that a screenshot shows, or None."""
    errors = np.abs(source - shot).max(axis=-1).mean(axis=(1, 2))
    return int(errors.argmin()) if errors.min() < 1.5 else None  # edges are smoothed differently


@pytest.fixture
def zoomed(page):
    enlarged = page.context.browser.new_page(viewport=page.viewport_size, device_scale_factor=ZOOM)
    yield enlarged
    enlarged.close()


def test_edges_lie_within_three_tenths_of_a_pixel(zoomed):
    scene = small(color="white", background="black", **LOOK)
    inline(zoomed, scene)
    for number, frame in enumerate(pixels(scene)):
        # Between black and white, a pixel's error is how far the edge has moved.
        moved = np.abs(shown_at(zoomed, (number + 0.5) / 30, ZOOM) - frame)[..., 0] / 255
        assert np.quantile(moved[moved > 0.01], 0.99) < 0.3  # the rest are where blobs touch


@pytest.mark.parametrize(
    "look",
    [
        {"background": "transparent", "text": "Bo", "motion": "gather"},
        {"color": "red,0000ff80,transparent"},
        {"color": "red..blue", "background": "white..transparent", "loop": False},
        {"style": "outline", "line": "2px..3px", "color": "red,0000ff80"},  # a picture thins wide lines that meet
        {"style": "outline", "line": "2px..4px", "color": "red,transparent", "background": "white"},
        {"style": "outline", "motion": "flood"},
        {"preset": "pixel", "size": "80x45", "scale": 4},
    ],
    ids=str,
)
def test_each_look_matches_the_pixels(zoomed, look):
    scene = small(**LOOK | look)
    inline(zoomed, scene)
    source = over_page(pixels(scene))
    for number in (0, 3, 7, 11):
        error = np.abs(shown_at(zoomed, (number + 0.5) / 30, ZOOM) - source[number]).max(axis=-1)
        assert error.mean() < 2  # the browser smooths edges in its own way, and a line has two
        assert (error > 90).mean() < 0.001  # but hardly a pixel may land in another band


def test_a_frame_shows_at_every_instant_round_the_loop_point(page):
    scene = small(**LOOK)
    inline(page, scene)
    source = pixels(scene)
    shown = [nearest(shown_at(page, seconds), source) for seconds in (0.3999, 0.4, 0.4001)]
    assert shown in ([11, 0, 0], [11, 11, 0])


def test_in_an_img_it_plays_every_frame_in_order_and_rests_on_the_last(page):
    scene = small(size="320x180", frames=4, fps=2, plays=2)
    render(scene, "out.svg")
    source = pixels(scene)
    show(page, '<img src="out.svg">')
    shots = []
    end = time.monotonic() + 5
    while time.monotonic() < end:
        shots.append(nearest(screenshot(page), source))
    order = [number for number, _ in groupby(shots)]
    assert order in ([0, 1, 2, 3, 0, 1, 2, 3], [1, 2, 3, 0, 1, 2, 3])  # a busy machine may look too late for the first


@pytest.mark.parametrize("last", [2, 6, 11])
def test_in_an_img_edges_lie_within_three_tenths_of_a_pixel(zoomed, last):
    """An <img> cannot be paused, so each clip rests on the frame that is measured."""
    scene = small(color="white", background="black", plays=1, **LOOK)
    render(scene, "out.svg", format="animated-svg", range=range(last + 1))
    show(zoomed, '<img src="out.svg">')
    frame = pixels(scene)[last]
    end = time.monotonic() + 10
    while nearest(shot := screenshot(zoomed, ZOOM), frame[None]) is None:
        assert time.monotonic() < end
    moved = np.abs(shot - frame)[..., 0] / 255
    assert np.quantile(moved[moved > 0.01], 0.99) < 0.3
