"""Lottie, as lottie-web plays it in Chromium. `make test-browser` fetches the player, and names it in LOTTIE_WEB."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import pixels
from lottie_looks import LOOKS, PAGE, errors, most_astray, scene_with, worst_share_astray
from PIL import Image
from test_browser import page  # noqa: F401

from metaballs_cli import render

pytestmark = pytest.mark.browser
# One player goes through the times, as it does when it plays, and each of its pictures is copied onto the page.
PLAY = """async ([text, renderer, times]) => {
    const animationData = JSON.parse(text);
    const {w, h} = animationData;
    const container = document.body.appendChild(document.createElement("div"));
    container.style = `width:${w}px;height:${h}px`;
    const player = lottie.loadAnimation({container, renderer, animationData, autoplay: false});
    player.setSubframe(true);
    await new Promise(done => player.isLoaded ? done() : player.addEventListener("DOMLoaded", done));
    for (const time of times) {
        player.goToAndStop(time, true);
        const copy = document.body.appendChild(Object.assign(document.createElement("canvas"), {width: w, height: h}));
        copy.style = "display:block";
        let picture = container.firstChild;
        if (renderer == "svg") {
            const markup = new XMLSerializer().serializeToString(picture);
            picture = Object.assign(new Image(), {src: "data:image/svg+xml," + encodeURIComponent(markup)});
            await picture.decode();
        }
        copy.getContext("2d").drawImage(picture, 0, 0, w, h);
    }
    container.remove();
}"""


def played(tab, name, renderer, times, size):
    if not os.environ.get("LOTTIE_WEB"):
        pytest.skip("needs lottie-web's lottie.min.js, named in LOTTIE_WEB")
    width, height = size
    tab.set_viewport_size({"width": width, "height": height * len(times)})
    tab.set_content(f'<body style="margin:0;overflow:hidden;background:rgb{PAGE}">')
    tab.add_script_tag(path=os.environ["LOTTIE_WEB"])
    tab.evaluate(PLAY, [Path(name).read_text(), renderer, times])
    return np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("RGB")).reshape(-1, height, width, 3)


@pytest.mark.parametrize("renderer", ["svg", "canvas"])
@pytest.mark.parametrize("look", LOOKS)
def test_lottie_web_shows_every_frame_at_any_time_and_round_the_loop(page, look, renderer):  # noqa: F811
    scene = scene_with(look)
    render(scene, "a.json")
    times = [number + part for number in range(scene.frames) for part in (0, 0.99)] + [0.2, 1.5]
    shown = played(page, "a.json", renderer, times, scene.output_size)
    error = errors(shown, pixels(scene)[[int(time) for time in times]])
    assert worst_share_astray(error) < most_astray(look)
    assert np.median(error, axis=(1, 2)).max() <= 2  # premultiplied colours round twice
