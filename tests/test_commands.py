"""The command line, the scene tools and the Python interface."""

import hashlib
import json
import os
import pty
import re
import shutil
import subprocess
import sys
import termios
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SMALL_FLAGS, decoded, ffmpeg, need, pixels, run, small, still

import metaballs_cli
from metaballs_cli import InputError, frames, load_scene
from metaballs_cli.cli.short_help import EXAMPLES
from metaballs_cli.tools.canvas import CURVE_COLOR, LABEL_HEIGHT
from metaballs_cli.tools.plots import AXIS_HEIGHT, PLOT_HEIGHT, changing_curves
from metaballs_cli.tools.sheet import GAP


def test_the_bare_command():
    done = run("render --frames 300 out.gif")
    assert re.fullmatch(r"out.gif: 300 frames, 640x360, [\d.]+ MB, [\d.]+ s\n", done.said)
    assert not done.stdout
    assert decoded("out.gif").shape == (300, 360, 640, 3)


def test_json_is_one_object_on_stdout():
    done = run("render --scene - --json --quiet out.gif", stdin=b"size = 32\nframes = 4\nseed = 'x'\nfps = 12.5")
    facts = json.loads(done.stdout)
    expected = {"output": "out.gif", "frames": 4, "width": 32, "height": 32, "fps": 12.5, "seed": "x", "depth": 8}
    assert facts.pop("seconds") > 0
    assert facts == expected | {"bytes": os.path.getsize("out.gif"), "notes": []}
    assert not done.said


def test_a_repeated_list_flag_adds_to_the_list():
    assert b'color = ["#ff0000", "#0000ff"]' in run("scene --color red --color blue").stdout


def test_an_empty_picture_is_pointed_out():
    assert "the picture is empty" in run("render --strength 5 out.png").said


def test_a_sheet_takes_a_flag_that_only_some_thumbnails_use():
    assert "2 thumbnails" in run("sheet --size 64 --vary style=bands/gloss --metal 1 out.png").said


def test_a_terminal_gets_a_progress_bar():
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(["metaballs", "render", *SMALL_FLAGS.split(), "out.gif"], stderr=terminal, check=True)
    assert re.search(rb"\d+/12 .*out.gif: 12 frames", os.read(reader, 10_000), re.DOTALL)


def test_help_leads_with_examples_and_needs_no_numpy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "metaballs_cli", "render", "--help"], capture_output=True, text=True
    )
    headings = re.findall(r"^ *([A-Z][a-z ]+):$", done.stdout, re.MULTILINE)
    assert headings[:4] == ["Examples", "Starting point", "Clip", "Balls"]
    assert "numpy" not in done.stderr


def test_the_version():
    assert run("--version").stdout.decode() == f"metaballs {metaballs_cli.__version__}\n"


@pytest.mark.parametrize(
    "line, message",
    [
        ("render --treshold 9 out.gif", "--threshold"),
        ("render out.gif --color", "start of a comment"),
        ("render --range 5:2 out.gif", "--range"),
        ("render --range five out.gif", "A:B"),
        ("render --shard 0/2 out.gif", "--shard"),
        ("render --shard 1/2 --seed random x.mp4", "different random seed"),
        ("render --transparent x.gif", "--background transparent"),
        ("render my.toml x.gif", "after --scene"),
        ("sheet --vary style=bands/mix --metal 1 x.png", "--metal: has no effect"),
        ("render --jobs 0 out.gif", "--jobs"),
        ("render --scene missing.toml out.gif", "missing.toml"),
        ("render --scene - out.gif", "nothing is piped in"),
        ("render --scene /dev/null out.gif", "is empty"),
        ("render --max-size 1MB out.svg", "--max-size: has no effect"),
        ("render --overwrite --no-clobber d/", "not both"),
        ("render --color f008 --cutout out.gif", "--matte"),
        ("render --format mp4 out.gif", "does not match"),
        ("render --format mp4 -", "cannot be streamed"),
        ("render --json --format rgb -", "--json"),
        ("render --style gloss out.svg", "SVG holds"),
        ("render --size 16384x2 out.webp", "16,383"),
        ("render --size 1080p --format spritesheet out.png", "do not fit"),
        ("render --text a --font out.gif x.gif", "--font: cannot read"),
        ("render --shape out.gif x.gif", "--shape: cannot read out.gif"),
        ("sheet --vary treshold=1/2 x.png", "'threshold'"),
        ("sheet --seeds 1-9999 x.png", "--seeds"),
        ("brush cone --size 64 x.h", "--radius"),
        ("paths x.txt", ".csv"),
        ("preview", "needs a terminal"),
    ],
)
def test_bad_input_is_status_2_and_writes_nothing(line, message):
    Path("out.gif").write_text("good")
    assert message in run(line, 2).said
    assert os.listdir() == ["out.gif"]
    assert Path("out.gif").read_text() == "good"


@pytest.mark.parametrize(
    "typed, offered",
    [("--preset mer", "mercury"), ("--palette oc", "ocean"), ("--style glo", "gloss"), ("--motion la", "lava")],
)
def test_shell_completion(typed, offered):
    shell = {"_METABALLS_COMPLETE": "bash_complete", "COMP_WORDS": f"metaballs render {typed}", "COMP_CWORD": "3"}
    assert run("", env=os.environ | shell).stdout.decode() == f"plain,{offered}\n"


def test_the_help_lists_every_command():
    listing = run("--help").stdout.decode().partition("Commands:")[2]
    names = [line.split()[0] for line in listing.strip().splitlines()]
    assert " ".join(names) == "batch brush digest join paths presets preview render scene schema sheet"


def test_the_digest_is_the_documented_hash_of_the_pixels():
    parts = b"".join(hashlib.sha256(frame.tobytes()).digest() for frame in pixels(small())[6:])
    expected = hashlib.sha256(b"96x54" + parts).hexdigest()
    assert run(f"digest {SMALL_FLAGS} --shard 2/2").stdout.decode() == expected + "\n"


@pytest.mark.parametrize(
    "flags, columns, rows, second",
    [
        ("", 4, 3, lambda: still(small(), 1)),
        ("--seeds 1-24", 6, 4, lambda: still(small(seed=2))),
        ("--vary style=bands/outline --vary seed=1/2/3 --range 4:5", 3, 2, lambda: still(small(seed=2), 4)),
    ],
)
def test_a_sheet_holds_labelled_frames(flags, columns, rows, second):
    run(f"sheet {SMALL_FLAGS} {flags} out.png")
    sheet = decoded("out.png")[0].astype(int)
    height, width, _ = sheet.shape
    assert height == GAP + rows * (54 + LABEL_HEIGHT + GAP)
    left = GAP + (width - GAP) // columns
    cell = sheet[GAP:, left : left + 96]
    assert np.abs(cell[:54] - second()).mean() < 1  # a thumbnail can differ by the buffer's rounding
    assert cell[54 : 54 + LABEL_HEIGHT].max() > 200  # light letters on dark paper


def test_a_sheet_gives_the_value_of_each_curve_that_changes():
    scene = small(radius="0.1..0.3", background="black..white", threshold="90..90", start="6f")
    assert [curve.label(0) for curve in changing_curves(scene)] == ["radius 0.3", "background #ffffff"]


def test_a_sheet_plots_a_curve_under_its_thumbnails():
    run(f"sheet {SMALL_FLAGS} --palette mono --radius 0.1..0.3@25% out.png")
    plot = (decoded("out.png")[0][-PLOT_HEIGHT - AXIS_HEIGHT - GAP :, GAP:-GAP] == CURVE_COLOR).all(axis=-1)
    top_row = plot[plot.any(axis=1)][0]
    assert np.flatnonzero(top_row).mean() / len(top_row) == pytest.approx(0.25, abs=1 / 12)  # within a frame


def test_a_sheet_varies_curves():
    said = run(f"sheet {SMALL_FLAGS} --vary 'color=red..rgb(0 0 255 / 50%)@40%:linear/gold' out.png").said
    assert "2 thumbnails" in said


def test_a_brush_as_a_picture_and_as_tables():
    for suffix in ("png", "bin", "csv"):
        run(f"brush cone out.{suffix}")
    table = np.loadtxt("out.csv", np.uint8, delimiter=",")
    expected = np.rint(255 * np.maximum(1 - np.hypot(*(np.indices((64, 64)) - 31.5)) / 32, 0))
    assert np.array_equal(table, expected)
    assert Path("out.bin").read_bytes() == table.tobytes()
    picture = decoded("out.png")[0]
    assert picture[164, 164].min() > 250  # the middle of the left panel is next to the peak
    curve = (picture[:, 328:] == (245, 72, 127)).all(axis=-1)
    assert curve.sum() > 100  # the rest of its length is blended with the paper


def test_paths_as_csv():
    run(
        "paths --scene - out.csv",
        stdin=b"size = 100\nframes = 2\n[[ball]]\npath.points = [[0.1, 0.2], [0.3, 0.4]]\n[[ball]]",
    )
    assert Path("out.csv").read_text() == "frame,ball,x,y\n0,0,10,20\n0,1,50,50\n1,0,30,40\n1,1,50,50\n"


@pytest.mark.parametrize("flags", ["", "--decay 0.7 --frames 700 --no-loop", "--decay 0 --scene hole.toml --balls 4"])
def test_a_few_lines_of_c_reproduce_a_render(flags):
    Path("hole.toml").write_text("[[ball]]\nstrength = -90\npath.kind = 'orbit'")
    flags += " --size 80x48 --radius 13.5px --strength 90 --threshold 70,140 --color 010101,020202 --background black"
    run(f"brush cosine {flags} brush.h")
    run(f"paths {flags} paths.h")
    subprocess.run([need("gcc"), "-Wall", "-Werror", "-I.", ROOT / "examples/player.c", "-o", "player"], check=True)
    expected = run(f"render {flags} --edges hard --depth 8 --format gray -").stdout
    assert subprocess.run(["./player"], capture_output=True).stdout == expected
    assert set(expected) == {0, 1, 2}


def test_the_api_yields_arrays_to_keep_and_never_prints(capfd):
    scene = small(size="700x500")
    kept = list(frames(scene))
    kept[0][:] = 0
    assert np.array_equal(kept[1:], pixels(scene)[1:])
    assert kept[1].dtype == np.uint8
    assert metaballs_cli.render(small(fps=60), Path("out.gif")).frames == 10
    with pytest.raises(InputError):
        load_scene(sise=3)
    assert capfd.readouterr() == ("", "")


def test_the_package_is_marked_as_typed():
    assert (ROOT / "metaballs_cli/py.typed").exists()


@pytest.mark.parametrize("command", ["render", "batch"])
def test_the_short_help_fits_one_screen(command):
    lines = run(f"{command} -h").stdout.decode().splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_in_the_short_help_works(example):
    shutil.copy(ROOT / "examples/logo.svg", ".")
    ffmpeg("-f", "lavfi", "-i", "sine=duration=1", "track.mp3")
    needed = "--text HI" if "gather" in example else ""
    run(f"render {example} {needed} --range 0:2 out.webp")
    assert os.path.getsize("out.webp")
