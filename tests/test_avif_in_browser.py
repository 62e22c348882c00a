"""What Chromium makes of an AVIF."""

import base64
from pathlib import Path

import numpy as np
import pytest
from helpers import flat_areas, pixels, small
from test_browser import DECODE, LOOK, error_against, page, show  # noqa: F401

from metaballs_cli import render

pytestmark = pytest.mark.browser


# No still is half clear: Chromium shows an alpha of 192 as 205 in a still, also in one that libavif wrote.
@pytest.mark.parametrize(
    "frames, look",
    [
        (1, {}),
        (1, {"background": "transparent"}),
        (12, {}),
        (12, {"background": "transparent", "color": "#ff8000c0"}),
    ],
    ids=str,
)
def test_it_ends_on_its_last_frame_in_true_colours(page, look, frames):  # noqa: F811
    scene = small(plays=1, **LOOK | look)
    render(scene, "out.avif", range=range(frames))
    show(page, '<img src="out.avif">')
    page.wait_for_timeout(600)
    source = pixels(scene)[:frames]
    error = error_against(page, source[-1], mean_under=6)  # lossy, with halved chroma
    assert np.quantile(error[flat_areas(source)[-1]], 0.75) <= 3  # limited range and blending both round


@pytest.mark.parametrize("background", [None, "transparent"])
@pytest.mark.parametrize("plays, repeats", [(0, float("inf")), (1, 0), (3, 2)])
def test_it_counts_its_frames_and_plays(page, background, plays, repeats):  # noqa: F811
    render(small(plays=plays, background=background, size="161x91", fps=30), "out.avif")
    show(page, "")
    data = base64.b64encode(Path("out.avif").read_bytes()).decode()
    assert page.evaluate(DECODE, [data, "image/avif"]) == [12, repeats, 400]
