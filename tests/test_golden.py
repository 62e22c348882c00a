"""Every look and motion against a small pinned picture, through the public interface alone.

After a change that is meant to show, run this file with UPDATE_GOLDENS=1, and look at the pictures that changed.
"""

import json
import subprocess
import sys

import numpy as np
import pytest
from demo_track import sound_for_preset
from goldens import GOLDENS, assert_matches_golden, assert_same_picture, strip
from helpers import decoded, still
from PIL import Image

from metaballs_cli import load_scene, render

# Shares of the clip. None is a stop of a sweep or halfway between two, where every easing gives the same value.
MOMENTS = (0.1, 0.42, 0.8)
CLIP = {"size": "96x54", "frames": 100, "fps": 25, "seed": 7}
PRESET_SIZES = {"cells": "64x64", "handheld": "80x72", "lava": "54x96", "spinner": "64x64"}  # those that are not 16:9
GIF_GOLDEN = "gif-dither"


def printed_by(command):
    return subprocess.check_output([sys.executable, "-m", "metaballs_cli", command], text=True)


def logo():
    """A ring with a bar on one side, so that a flip or a turn shows."""
    y, x = np.mgrid[-32:32, -32:32]
    ring = np.abs(np.hypot(x, y) - 22) < 7
    bar = (x > 0) & (y > -12) & (y < 0) & (x < 22)
    return (ring | bar).astype(np.uint8) * 255


def wedge():
    """A lopsided height map."""
    y, x = np.mgrid[-1:1:32j, -1:1:32j]
    height = (1 - np.hypot(x, y)).clip(0, 1) * (1.5 + x + y / 2)
    return (height / height.max() * 255).astype(np.uint8)


def badge():
    """A disc of two colours, with a white bar on it."""
    y, x = np.mgrid[-32:32, -32:32]
    rgba = np.where(x[..., None] < y[..., None], [230, 40, 90, 255], [40, 160, 240, 255])
    rgba[(abs(x) < 18) & (abs(y) < 5)] = 255
    rgba[np.hypot(x, y) > 30] = 0
    return rgba.astype(np.uint8)


FEATURES = {
    "source-gather": {"shape": badge(), "color": "source", "motion": "gather"},
    "source-to-word": {"pose": [{"shape": badge()}, {"text": "Hi"}], "color": "source"},
    "dither-bands": {"dither": "bayer"},
    "dither-gradient": {"dither": "bayer", "style": "gradient"},
    "dither-one-bit": {"dither": "bayer", "color": "white", "background": "black"},
    "glow": {"glow": True, "balls": 3, "radius": 0.25},
    "glow-outline": {"glow": True, "style": "outline", "palette": "neon", "balls": 2, "radius": 0.3},
    "shadow": {"shadow": 0.6, "background": "ivory", "balls": 3, "radius": 0.25},
    "blur": {"blur": "0.01..0.08", "style": "mix", "balls": 4},
    "grain": {"grain": 0.5, "balls": 3},
    "transparent-effects": {"background": "transparent", "shadow": 0.8, "blur": 0.01, "grain": 0.3, "balls": 2},
    "metal": {"style": "gloss", "metal": 1, "palette": "ice"},
    **{f"finish-{name}": {"finish": name, "color": "ff3d8b"} for name in ("gloss", "clay", "pearl", "glass")},
    "finish-text": {"finish": "gloss", "text": "Hi", "balls": 1, "light": "0..180"},
    "metal-half": {"style": "gloss", "metal": 0.5, "palette": "gold"},
    "text-passing-balls": {"text": "Hi", "balls": 5, "radius": 0.25},
    "text-skirt": {"text": "Hi", "balls": 2, "radius": 0.2, "style": "field"},
    "text-placed-mix": {"text": "ab", "place": [0.05, 0.1, 0.5, 0.6], "style": "mix", "balls": 3, "radius": 0.3},
    "logo": {"shape": logo(), "balls": 3, "radius": 0.25},
    "image-brush": {"brush": wedge(), "angle": 30, "balls": 4},
    "profile-brush": {"brush": [0.2, 1, 0.5, 0], "balls": 3},
    "backdrop-linear": {"background": "linear-gradient(135deg, coral, navy)", "color": "#fff4,#fff9"},
    "backdrop-radial-hole": {"background": "radial-gradient(circle at top, teal, navy)", "color": "gold,transparent"},
    "fill-picture": {"fill": wedge(), "background": "teal"},
    "tile": {"tile": True},
    "region": {"region": [0.4, 0.1, 0.55, 0.7]},
    "trail-hold": {"trail": "hold", "decay": 0.93, "radius": 0.18, "balls": 3, "speed": 3},
    "trail-add": {"trail": "add", "decay": 0.85, "radius": 0.2, "balls": 3, "speed": 3},
    "hard-edges-8-bit": {"edges": "hard", "depth": 8},
    "depth-16": {"depth": 16},
    "transparent": {"background": "transparent", "color": ["#ff000080", "gold"]},
    "transparent-glow": {"background": "transparent", "glow": True, "balls": 2, "radius": 0.3},
    "sweep-colors": {"color": ["red..blue..gold", "white"], "background": "black..teal"},
    "sweep-threshold": {"threshold": "60..180"},
    "sweep-radius": {"radius": "0.15..0.35", "balls": 4},
    "sweep-strength-angle": {"strength": "60..120", "angle": "0..120", "form": "capsule", "balls": 3},
    "no-loop": {"loop": False, "threshold": "60..180"},
    "table-spline": {"path": [[0.2, 0.3], [0.8, 0.2], [0.6, 0.8]], "spline": True, "balls": 2, "radius": 0.3},
    "carving-ball": {"balls": 6, "ball": [{"strength": -120, "radius": 0.3, "path": {"center": [0.5, 0.5]}}]},
    "crowd": {"balls": 300, "size": "128x72"},
}


def every_case():
    """The names come from the product, so a new one fails until it has a golden."""
    cases = {name: CLIP | settings for name, settings in FEATURES.items()}
    for line in printed_by("presets").splitlines():
        preset = line.split()[0]
        cases[f"preset-{preset}"] = {"preset": preset, "size": PRESET_SIZES.get(preset, CLIP["size"])}
        cases[f"preset-{preset}"] |= sound_for_preset(preset)
    keys = json.loads(printed_by("schema"))["properties"]
    names = {key: keys[key]["enum"] for key in ("style", "motion", "form")}
    names["brush"] = keys["brush"]["anyOf"][0]["enum"]
    for key, values in names.items():
        for value in values:
            cases[f"{key}-{value}"] = CLIP | {key: value}
    cases["motion-gather"]["text"] = "Hi"
    cases["preset-pixel"] |= {"size": "48x27", "scale": 2}
    return cases


CASES = every_case()


@pytest.mark.parametrize("name", CASES)
def test_the_picture_is_the_pinned_one(name):
    scene = load_scene(**CASES[name])
    picture = strip(still(scene, int(moment * scene.frames)) for moment in MOMENTS)
    assert_matches_golden(picture, name)


def test_a_true_colour_gif_is_dithered_as_pinned():
    render(load_scene(**CLIP | {"frames": 2, "style": "mix", "palette": "rainbow", "glow": True}), "out.gif")
    assert_matches_golden(strip(decoded("out.gif")), GIF_GOLDEN)


def test_no_golden_is_orphaned():
    assert {file.stem for file in GOLDENS.iterdir()} - {*CASES, GIF_GOLDEN} == set()


def grey_strip():
    return np.full((54, 288, 3), 100, np.uint8)


def test_the_comparison_allows_for_rounding():
    rounded = grey_strip()
    rounded[0, :100] += 1
    rounded[1, :3] = 255
    assert_same_picture(rounded, grey_strip())


@pytest.mark.parametrize(("side", "levels"), [(20, 1), (4, 3)], ids=["wide and faint", "small and stronger"])
def test_a_small_change_fails_and_names_a_diff_picture(side, levels):
    changed = grey_strip()
    changed[:side, :side] += levels
    with pytest.raises(pytest.fail.Exception) as failure:
        assert_same_picture(changed, grey_strip())
    with Image.open(str(failure.value).rpartition(": ")[2]) as diff:
        assert diff.format == "PNG"
