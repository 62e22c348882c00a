"""The package as users get it: installed outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, need

pytestmark = pytest.mark.install


def wheel():
    subprocess.run([sys.executable, "-m", "build", "--outdir", "dist", ROOT], check=True)
    return next(Path("dist").glob("*.whl"))


def git_url():
    need("git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_renders_every_kind_of_output(source):
    subprocess.run([sys.executable, "-m", "venv", "fresh"], check=True)
    subprocess.run(["fresh/bin/pip", "install", "-q", source()], check=True)
    for output in ("out.gif", "out.mp4", "frames/", "out.webp", "out.svg"):
        flags = ["--preset", "ink", "--size", "96x54", "--text", "Hi", "--range", "0:5"]
        subprocess.run(["fresh/bin/metaballs", "render", *flags, output], check=True)
        assert os.path.getsize(output) > 500  # bytes: more than a header
    assert len(os.listdir("frames")) == 5
    assert list(Path("fresh").rglob("metaballs_cli/py.typed"))
