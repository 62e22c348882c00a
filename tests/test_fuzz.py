"""Any settings give a right file or a clear refusal."""

import os
import tempfile
from pathlib import Path

import numpy as np
from helpers import ROOT, decoded, pixels, scene_of, visible
from hypothesis import given, settings
from hypothesis import strategies as st

from metaballs_cli import InputError, limits, load_scene, render
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.catalog.presets import presets
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.engine.layout import Layout
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.dump import to_toml
from metaballs_cli.scene.model import Scene

PATHS = [
    {"kind": "orbit", "radius": 0},
    {"kind": "bounce"},
    {"kind": "drift", "seed": 2**32 - 1},
    {"kind": "lava", "cycles": -3},
    {"points": [[8, -8]]},
    {"points": [[0, 0], [1, 1]], "spline": True, "start": -0.5},
]
VALID = {
    "preset": list(presets()),
    "fps": [0.01, 12.5, 60, 240],
    "loop": [False],
    "balls": [0, 1, 2, 90],
    "seed": [1, "x"],
    "variety": [0, 0.9],
    "motion": list(MOTIONS),
    "speed": [0, 0.01, 100],
    "path": [[[0.1, 0.2], [0.9, 0.7]]],
    "region": ["0,0,1,1", "0.9,0.5,0.1,0.01"],
    "tile": [True],
    "brush": [*BRUSHES, "0,0", "1,1"],
    "radius": [1e-5, 0.05, 4, "0..0.5", "0..0"],
    "strength": [0, -100, 1000, "-200..200", 0.001],
    "form": ["ellipse", "capsule"],
    "stretch": [1, 20],
    "angle": [33, "0..360"],
    "text": ["I", ".", "a b\ncd"],
    "place": ["0,0,0.01,0.01", "0,0,1,1"],
    "decay": [0, 0.01, 0.8, "0.05s"],
    "trail": ["hold"],
    "style": list(STYLES),
    "threshold": [0, 255, "0..255", "90,90", list(range(7, 255, 8))],
    "color": ["red", "transparent", "red..transparent", "black,white", "f008,00f"],
    "background": [
        "transparent",
        "white..black",
        "0008",
        "linear-gradient(0deg..90deg, red, blue)",
        "radial-gradient(circle 0px, red, transparent)",
        ROOT / "tests/stored/v1-scene.mp4",
    ],
    "fill": [ROOT / "tests/stored/v1-scene.png", ROOT / "tests/stored/more-v1/half-clear.apng"],
    "cutout": [True],
    "palette": ["rainbow"],
    "edges": ["hard"],
    "scale": [2, 3],
    "dither": ["bayer"],
    "line": [0.0001, 0.05],
    "metal": [1],
    "finish": ["flat", "gloss", "clay", "pearl", "glass"],
    "light": [90, "0..360"],
    "glow": [True],
    "shadow": [1, "0..0.5"],
    "blur": [0.001, 1, "0..0.1"],
    "grain": [1, "0..0.5"],
    "depth": [8, 16],
    "matte": ["white"],
    "ball": [
        *([{"path": path}] for path in PATHS),
        [{"strength": -50}, {"color": "red..blue"}],
        [{}, {"form": "capsule"}],
    ],
}
EXAMPLES = settings().max_examples
FASTEST_APNG = 90  # frames a second; a faster clip is written at a lower rate, so its frames are others


@st.composite
def combinations(draw):
    """A few settings, each of them valid alone."""
    keys = draw(st.lists(st.sampled_from(list(VALID)), max_size=7, unique=True))
    return {key: draw(st.sampled_from(VALID[key])) for key in keys}


def strung_together(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


words = st.sampled_from([*settings_of(Scene), "kind", "x", "points", "file", "units", "cycles", "amplitude", "step"])
scraps = strung_together([*"019.,-e%x/#(){}=s \n\0²", "..", "px", "rgb(", "inf", "nan", "999999"], most=7)
junk = st.recursive(
    st.one_of(st.integers(), st.floats(), st.booleans(), st.text(max_size=5), scraps, words),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)


def check_animation(output, scene, source, frames_written):
    channels = source.shape[-1]
    found = decoded(output, "RGBA"[:channels])
    assert len(found) == frames_written
    if output.suffix == ".apng" and scene.fps <= FASTEST_APNG:
        assert np.array_equal(visible(found), visible(source))
    given_again = {key: media.source for key, media in scene.media.items()}
    assert np.array_equal(pixels(load_scene(output, **given_again)), source)


@settings(max_examples=6 * EXAMPLES)
@given(
    combinations(),
    st.sampled_from(["1x1", "2x2", "33x17", "3x90", "64x40", "400x230"]),
    st.sampled_from([1, 2, 5]),
    st.sampled_from(["gif", "apng", "webp", "svg", "y4m", "gray", "png", "jpg"]),
)
def test_any_combination_renders_or_is_refused(chosen, size, frames, suffix):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, f"out.{suffix}")
        output.write_text("good")
        try:
            scene = load_scene(size=size, frames=frames, **chosen)
            result = render(scene, output, range=range(frames))
        except InputError as error:
            assert str(error).startswith(("--", "preset"))
            assert output.read_text() == "good"
            return
        assert os.listdir(folder) == [output.name]
        source = pixels(scene)
        if suffix in ("gif", "apng", "webp"):
            check_animation(output, scene, source, result.frames)
        expanded = to_toml(Layout(scene).written_out())
        assert np.array_equal(pixels(scene_of(expanded)), source)


@settings(max_examples=20 * EXAMPLES)
@given(st.dictionaries(words, junk, max_size=2) | junk.map(lambda path: {"ball": [{"path": path}]}))
def test_any_value_loads_or_is_refused(values):
    try:
        scene = load_scene(**values)
    except InputError as error:
        assert str(error).startswith("--")
    else:
        assert scene_of(to_toml(scene)).size == scene.size


@settings(max_examples=10 * EXAMPLES)
@given(strung_together([*'01.,;\t"\n\r-xy \0', "0.5", "0.2,0.3\n", "e9", "px"], most=14))
def test_any_csv_loads_or_is_refused(text):
    Path("points.csv").write_text(text)
    try:
        points = load_scene(path="points.csv").path.points
    except InputError as error:
        assert str(error).startswith("--path: points.csv: ")
    else:
        assert np.abs(points).max() <= limits.COORDINATE


tracker_cells = st.sampled_from(["0", "1", "2", "0.5", "-40", "1e11", "1e-320", "", "NaN", "#N/A", "a", '"', "3px"])


@settings(max_examples=10 * EXAMPLES)
@given(
    st.sampled_from(["x1,y1,x2,y2", ",a,,b\nx,y,x,y", "track,frame,a.x,a.y", "x,y,x2,y2"]),
    st.lists(st.lists(tracker_cells, min_size=3, max_size=4).map(",".join), max_size=4),
)
def test_any_trackers_file_fits_the_picture_or_is_refused(header, rows):
    Path("points.csv").write_text("\n".join([header, *rows]))
    try:
        scene = load_scene(path={"file": "points.csv", "units": "fit"})
    except InputError as error:
        assert str(error).startswith("--path, file: points.csv: ")
    else:
        points = np.array([table.points for table in scene.path.one_for_each_track()])
        assert np.abs(points - 0.5).max() < 0.5
        assert scene_of(to_toml(scene)).path == scene.path
