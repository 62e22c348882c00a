"""What Chromium shows, over a coloured page, against the source frames."""

import base64
import io
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import flat_areas, need, pixels, small
from PIL import Image

from metaballs_cli import render

pytestmark = pytest.mark.browser
PAGE = (0, 160, 90)
LOOK = {"size": "320x180", "fps": 30}
DECODE = """async ([data, type]) => {
    const decoder = new ImageDecoder({data: Uint8Array.from(atob(data), c => c.charCodeAt(0)), type});
    await decoder.tracks.ready; await decoder.completed;
    const {frameCount, repetitionCount} = decoder.tracks.selectedTrack;
    let microseconds = 0;
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++)
        microseconds += (await decoder.decode({frameIndex})).image.duration;
    return [frameCount, repetitionCount, Math.round(microseconds / 1000)];
}"""
SEEK = """async time => {
    const video = document.querySelector("video");
    if (video.readyState < 2) await new Promise((done, fail) => { video.onloadeddata = done; video.onerror = fail; });
    await new Promise(done => { video.onseeked = done; video.currentTime = time; });
    return video.duration;
}"""


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need(os.environ.get("CHROMIUM", "chromium")), args=quiet)
        yield browser.new_page(viewport={"width": 320, "height": 180})
        browser.close()


def show(page, element):
    Path("page.html").write_text(f'<body style="margin:0;overflow:hidden;background:rgb{PAGE}">{element}')
    page.goto(Path("page.html").absolute().as_uri())


def error_against(page, frame, mean_under):
    """The screenshot's error at each pixel, once it has settled on `frame`."""
    alpha = frame[..., 3:] / 255 if frame.shape[-1] == 4 else 1.0
    expected = frame[..., :3] * alpha + np.multiply(PAGE, 1 - alpha)
    for _ in range(50):
        shot = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        error = np.abs(shot - expected).max(axis=-1)
        if error.mean() < mean_under:
            return error
        page.wait_for_timeout(100)
    pytest.fail(f"the page is {error.mean():.2f} levels from the source")


@pytest.mark.parametrize("look", [{"background": "transparent"}, {"text": "Hi", "balls": 2}], ids=str)
@pytest.mark.parametrize("suffix", ["gif", "webp", "apng"])
def test_an_animation_ends_on_its_last_frame(page, suffix, look):
    matte = "rgb" + str(PAGE) if suffix == "gif" and "background" in look else None
    name = f"out.{suffix}"
    scene = small(plays=2, matte=matte, **LOOK | look)
    render(scene, name)
    show(page, f'<img src="{name}">')
    page.wait_for_timeout(900)
    assert error_against(page, pixels(scene)[-1], mean_under=0.1).max() <= 2  # the browser rounds as it blends
    data = base64.b64encode(Path(name).read_bytes()).decode()
    frames, repeats, milliseconds = page.evaluate(DECODE, [data, f"image/{suffix.replace('apng', 'png')}"])
    assert frames == 12
    assert repeats == 1
    assert milliseconds == pytest.approx(400, abs=4)  # the browser rounds each of 12 delays by a third of a ms


@pytest.mark.parametrize("name, background", [("out.mp4", None), ("out.webm", None), ("out.webm", "transparent")])
def test_a_video_shows_each_frame_in_true_colours(page, name, background):
    scene = small(background=background, **LOOK)
    render(scene, name)
    show(page, f'<video src="{name}" muted preload="auto"></video>')
    source = pixels(scene)
    for number in (2, 9):
        assert page.evaluate(SEEK, (number + 0.5) / 30) == pytest.approx(0.4, abs=0.002)  # WebM counts in ms
        error = error_against(page, source[number], mean_under=6)  # edges are lossy
        assert np.quantile(error[flat_areas(source)[number]], 0.75) <= 3  # 8-bit YUV rounds twice


@pytest.mark.parametrize(
    "look",
    [
        {},
        {"background": "transparent", "text": "Bo"},
        {"color": "red,0000ff80,transparent"},
        {"style": "outline", "line": "3px"},
        {"radius": 0.6},
    ],
    ids=str,
)
def test_svg_matches_the_pixels(page, look):
    scene = small(**LOOK | look)
    render(scene, "out.svg", range=range(1))
    show(page, '<img src="out.svg">')
    # The browser smooths edges in its own way, but hardly a pixel may land in another band.
    assert (error_against(page, pixels(scene)[0], mean_under=1.5) > 90).mean() < 0.001
