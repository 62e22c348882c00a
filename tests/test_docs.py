"""The docs are current, and what they and the examples show works."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import generate
import numpy as np
import pytest
from demo_track import demo_track, sound_for, sound_for_preset
from helpers import ROOT, SMALL_FLAGS, decoded, ffmpeg, need, pixels, run, scene_of, small, still, video
from PIL import Image

from metaballs_cli import load_scene

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = ROOT / "examples"
# Every render that a page shows is run as it stands, but for its length.
BRIEFLY = 'metaballs() { if [ "$1" = render ]; then set -- "$@" --range 0:3; fi; command metaballs "$@"; }\n'


def blocks(language):
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    found = [(page, block) for page in PAGES for block in pattern.findall(page.read_text())]
    return [pytest.param(block, id=f"{page.stem}-{index}") for index, (page, block) in enumerate(found)]


def test_generated_pages_are_current():
    assert (ROOT / "docs/settings.md").read_text() == generate.settings_page(), "run make docs"
    assert (ROOT / "docs/gallery.md").read_text() == generate.gallery_page(), "run make docs"


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text())]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_pictures_are_small():
    assert sum(file.stat().st_size for file in ROOT.glob("docs/images/*")) < 8_000_000


@pytest.mark.parametrize("block", blocks("sh"))
def test_the_commands_in_the_docs(block):
    Image.radial_gradient("L").save("logo.png")
    shutil.copy(EXAMPLES / "logo.svg", ".")
    if "track.mp3" in block:
        ffmpeg("-i", demo_track(), "track.mp3")
    subprocess.run(["bash", "-e", "-o", "pipefail", "-c", BRIEFLY + block], check=True, timeout=300)
    named = set(
        re.findall(
            r"(?<![\w/$.])[\w-]+\.(?:gif|webp|webm|mp4|mov|png|jpg|avif|svg|lottie|tgs|rgb|toml|json|csv|h)\b", block
        )
    )
    assert named
    assert all(os.path.getsize(name) for name in named)


@pytest.mark.parametrize("block", blocks("python"))
def test_the_python_in_the_docs(block):
    done = subprocess.run([sys.executable, "-c", block], capture_output=True, check=True)
    assert done.stdout.startswith(b"(256, 256, 3)")


@pytest.mark.parametrize("block", blocks("toml"))
def test_the_scenes_in_the_docs(block):
    scene = scene_of(block)
    assert len(np.unique(still(scene, scene.frames // 4))) > 3  # more than one colour's channels


def test_the_emoji_recipes_meet_slacks_limits():
    text = "".join(page.read_text() for page in PAGES).replace("\\\n", "")
    recipes = re.findall(r"^metaballs (render .* emoji\.gif)", text, re.MULTILINE)
    assert len(recipes) >= 2
    for recipe in recipes:
        run(recipe)
        assert len(decoded("emoji.gif")) <= 50
        assert os.path.getsize("emoji.gif") <= 128_000


def test_the_presets_that_the_docs_name_exist():
    for name in {name for page in PAGES for name in re.findall(r"--preset ([a-z]+)", page.read_text())}:
        assert load_scene(preset=name, **sound_for_preset(name)).origins


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.toml")), ids=lambda file: file.name)
def test_the_example_scenes(file):
    scene = load_scene(file, **sound_for(file))
    assert len(np.unique(still(scene, scene.frames // 4))) > 3  # more than one colour's channels


def script(name, *arguments, **options):
    return subprocess.run([EXAMPLES / name, *arguments], capture_output=True, timeout=300, **options)


def test_the_seed_sweep():
    script("seed-sweep.sh", "3", "5", "out", *SMALL_FLAGS.split(), check=True)
    assert len(os.listdir("out")) == 3
    assert np.array_equal(decoded("out/seed-4.gif"), pixels(small(seed=4)))


def test_a_while_read_loop_is_not_eaten_by_ffmpeg():
    names = b"ada\r\n\r\nGrace Hopper\n../up"
    script("batch.sh", "out", "--frames", "3", input=names, env=os.environ | {"SUFFIX": "mp4"}, check=True)
    assert sorted(os.listdir("out")) == [".._up.mp4", "Grace Hopper.mp4", "ada.mp4"]


def test_a_sharded_render_with_gnu_parallel():
    need("parallel")
    script("sharded.sh", "5", "out.mp4", *SMALL_FLAGS.split(), "--seed", "two words", check=True)
    source = pixels(small(seed="two words"))
    errors = np.abs(video("out.mp4", source) - source.astype(int)).mean(axis=(1, 2, 3))
    assert errors.max() < 7  # levels: so small a video is mostly edges, whose colours H.264 blurs


def test_the_ci_smoke_render():
    Path("scene.toml").write_text("size = 32\nframes = 5")
    for _ in range(2):
        assert json.loads(script("ci-smoke.sh", "scene.toml", "pin", "out.gif", check=True).stdout)["frames"] == 5
    Path("scene.toml").write_text("size = 32\nframes = 5\nseed = 1")
    assert script("ci-smoke.sh", "scene.toml", "pin", "out.gif").returncode == 1
