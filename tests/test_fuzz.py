"""Any settings give a right file or a clear refusal."""

import gzip
import io
import json
import os
import tempfile
import wave
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, decoded, pixels, scene_of, visible
from hypothesis import given, settings
from hypothesis import strategies as st

from metaballs_cli import InputError, limits, load_scene, render
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.catalog.presets import presets
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.delivery.suit import suited
from metaballs_cli.engine.layout import Layout
from metaballs_cli.export.formats import FORMATS, Can
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.dump import to_toml
from metaballs_cli.scene.model import Scene

LOGO = ROOT / "examples/logo.svg"
PICTURE = ROOT / "tests/stored/v1-scene.png"
FOOTAGE = ROOT / "tests/stored/v1-scene.mp4"
SOUND = "beats.wav"  # made by the `sound` fixture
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
    "variety": [0, 0.9, "0..0.5"],
    "motion": list(MOTIONS),
    "speed": [0, 0.01, 100, "0..3"],
    "start": ["40%"],
    "path": [[[0.1, 0.2], [0.9, 0.7]]],
    "region": ["0,0,1,1", "0.9,0.5,0.1,0.01"],
    "tile": [True],
    "brush": [*BRUSHES, "0,0", "1,1"],
    "radius": [1e-5, 0.05, 4, "0..0.5", "0..0"],
    "strength": [0, -100, 1000, "-200..200", 0.001],
    "form": ["ellipse", "capsule"],
    "stretch": [1, 20, "1..4:elastic"],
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
        PICTURE,
        FOOTAGE,
    ],
    "fill": [
        PICTURE,
        FOOTAGE,
        ROOT / "tests/stored/more-v1/half-clear.apng",
        "linear-gradient(0deg..360deg, red, transparent)",
        "radial-gradient(red..lime, blue)",
    ],
    "cutout": [True],
    "palette": ["rainbow"],
    "edges": ["hard"],
    "scale": [2, 3],
    "dither": ["bayer"],
    "line": [0.0001, 0.05],
    "metal": [1],
    "finish": ["flat", "gloss", "clay", "pearl", "glass", PICTURE],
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
# Settings that apply only beside one another, which chance would seldom bring together.
THEMES = [
    {},
    {},
    {"shape": LOGO, "color": "source"},
    {"shape": PICTURE, "color": "source", "motion": "gather"},
    {"shape": LOGO, "round": 1, "wobble": 1},
    {"pose": [{"text": "Hi"}, {"shape": LOGO}]},
    {"pose": [{"text": "a"}, {"text": "b"}], "weight": 100, "wobble": 0.3},
    {"motion": "flood", "direction": "center"},
    {"motion": "flood", "direction": 200, "background": "transparent"},
    {"audio": SOUND},
    {"audio": SOUND, "audio_from": "0.3s", "radius": "0..0.4 by bass", "color": "navy..gold by level"},
    {"scale": 2, "edges": "hard", "dither": "bayer"},
]
EXAMPLES = settings().max_examples
FASTEST_APNG = 90  # frames a second; a faster clip is written at a lower rate, so its frames are others


@st.composite
def combinations(draw):
    """A few settings, each of them valid alone."""
    keys = draw(st.lists(st.sampled_from(list(VALID)), max_size=7, unique=True))
    return {key: draw(st.sampled_from(VALID[key])) for key in keys} | draw(st.sampled_from(THEMES))


@pytest.fixture
def sound():
    """One second of a tone that swells four times."""
    rate = 8000
    time = np.arange(rate) / rate
    samples = 20_000 * np.sin(2 * np.pi * 80 * time) * np.sin(4 * np.pi * time) ** 2
    with wave.open(SOUND, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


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


def files_in(chosen):
    """What a stored scene leaves out, and so has to be given again."""
    files = {key: value for key, value in chosen.items() if isinstance(value, Path) or value == SOUND}
    if {"shape": LOGO} in chosen.get("pose", ()):
        files["shape"] = LOGO
    return files


def layers_of(sticker):
    return json.loads(gzip.decompress(sticker))["layers"]


def check_any_split(scene, source):
    """Jobs and ranges do not change a frame."""
    last = len(source) - 1
    assert np.array_equal(pixels(scene, jobs=3), source)
    assert np.array_equal(pixels(scene, range=range(last, last + 1)), source[last:])


@pytest.mark.usefixtures("sound")
@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
@settings(max_examples=max(1, EXAMPLES // 3))
@given(
    data=st.data(),
    size=st.sampled_from(["64x40", "1x1", "2x2", "33x17", "3x90", "400x230"]),
    frames=st.sampled_from([5, 2, 1]),
)
def test_any_combination_renders_or_is_refused(format, data, size, frames):
    chosen = data.draw(combinations())
    if format.sticker:
        size = format.sticker.side
    one_file = range(1) if Can.STILL in format.can else None
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, f"out{format.suffix}")
        output.write_text("good")
        try:
            scene = load_scene(size=size, frames=frames, **chosen)
            result = render(scene, output, format=format.name, range=one_file)
        except InputError as error:
            assert str(error).startswith(("--", "preset"))
            assert output.read_text() == "good"
            return
        assert {Path(folder, name) for name in os.listdir(folder)} == {output, Path(result.atlas or output)}
        source = pixels(scene, jobs=1)
        check_any_split(scene, source)
        as_written = pixels(suited(scene, format, notes=[]))  # a preset's glow gives way in an SVG, for one
        if format.name in ("gif", "apng", "webp"):
            check_animation(output, scene, as_written, result.frames)
        if format.sticker:  # it stores the scene as the sticker's rules changed it
            again = io.BytesIO()
            render(load_scene(output, **files_in(chosen)), again, format=format.name)
            assert layers_of(again.getvalue()) == layers_of(output.read_bytes())
        elif Can.RAW not in format.can:
            assert np.array_equal(pixels(load_scene(output, **files_in(chosen))), as_written)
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
