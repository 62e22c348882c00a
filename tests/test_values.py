"""Colours, sizes and times, as people type and paste them."""

import contextlib
import random
import subprocess
import sys

import pytest
from helpers import scene_of

from metaballs_cli import InputError, load_scene
from metaballs_cli.delivery.ranges import span_of
from metaballs_cli.scene.color_lists import split_colors
from metaballs_cli.scene.color_syntax import parse_color, to_hex
from metaballs_cli.scene.dump import to_toml


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("0xFF8800", "#ff8800"),
        ('"#ff8800";', "#ff8800"),
        ("Light-Blue", "#add8e6"),
        ("hsl(0.5turn 100% 50%)", "#00ffff"),
        ("hsl(200grad 100% 50%)", "#00ffff"),
        ("rgb(255 none 0 / 20%)", "#ff000033"),
        ("hwb(120 20% 0%)", "#33ff33"),
        ("lab(54.29 80.8 69.89)", "#ff0000"),
        ("lch(54.29 106.84 40.86)", "#ff0000"),
        ("oklab(0.628 0.2249 0.1258)", "#ff0000"),
        ("OKLCH(62.8%, 0.2577, 29.23 / 0.2)", "#ff000033"),
        ("color(srgb 1 0.2 0)", "#ff3300"),
        ("oklch(100% 0.4 30)", "#ffffff"),  # clipping each channel would give a red
    ],
)
def test_a_colour(written, expected):
    assert to_hex(parse_color(written)) == expected


@pytest.mark.parametrize(
    "pasted",
    [
        "ff0000 add8e6 ffd700",
        "ff0000-add8e6-ffd700",
        "#ff0000\r\n#add8e6\r\n#ffd700\r\n",
        "['#ff0000', '#add8e6', '#ffd700'];",
        '("red", "light blue", "gold",)',
        "{0xff0000, 0xadd8e6, 0xffd700}",
        "red light blue gold",
        "rgb (255, 0, 0) - rgb(173 216 230) - gold",
    ],
)
def test_a_pasted_list(pasted):
    assert load_scene(color=pasted) == load_scene(color=["red", "lightblue", "gold"])


@pytest.mark.parametrize(
    "items",
    [
        ["orange red"],
        ["light blue .. dark red", "gold"],
        ["red@0s..gold@40%:cubic-bezier(0.1, 0, 1, 1)", "navy..gold by level"],
        ["linear-gradient(to top, rgb(1, 2, 3) 10%, oklch(70% 0.2 -40))", "red"],
    ],
)
def test_items_that_stay_whole(items):
    assert split_colors(", ".join(items)) == items


def test_neighbours_in_a_list_do_not_merge_into_another_name():
    assert split_colors("red yellow green blue") == ["red", "yellow", "green", "blue"]


def test_common_colours_do_not_load_the_colour_library():
    program = (
        "import sys, metaballs_cli;"
        "metaballs_cli.load_scene(color='red f80 rgb(1,2,3) hsl(1turn 2% 3%)');"
        "print('coloraide' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("written", "size"),
    [
        ("240p", (426, 240)),
        ("480P", (854, 480)),
        ("2160p", (3840, 2160)),
        ("1080, 1920", (1080, 1920)),
        ("9:16", (1080, 1920)),
        ("4:5", (1080, 1350)),
        ("1.91:1", (2062, 1080)),
    ],
)
def test_a_size(written, size):
    assert load_scene(size=written).size == size


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("1m", 60), ("0:03", 3), ("1:30.5", 90.5), ("1m30s", 90), ("1 min 5 sec", 65), ("1:00:01", 3601), ("200ms", 0.2)],
)
def test_a_duration(written, seconds):
    assert load_scene(duration=written).duration == seconds


@pytest.mark.parametrize(
    ("written", "frames"), [("1m:1m0.1s", range(3000, 3005)), ("1m", range(3000, 3001)), ("0:03", range(3))]
)
def test_a_range_takes_minutes_and_its_colon_parts_the_ends(written, frames):
    assert span_of(load_scene(duration="2m"), written) == frames


@pytest.mark.parametrize(
    ("key", "written", "cause"),
    [
        ("color", "0x80ff0000", "alpha first or last"),
        ("color", "255 128 100", r"rgb\(255,128,100\)"),
        ("color", "[[255, 128, 100], [100, 128, 255]]", r"rgb\(255,128,100\)"),
        ("color", "red,,blue", "missing"),
        ("color", "rgb(1, 2, 3", "brackets"),
        ("color", "oklch(0.5)", "expected values as in oklch"),
        ("color", "var(--brand)", r"var\(\) is not a colour"),
        ("size", "1280:720", "for pixels write 1280x720"),
        ("size", "1,080", "1080 for a square"),
        ("size", "1:50", "over the limit"),
        ("size", "0:1", "in a ratio"),
        ("duration", "1:75", "expected a time"),
        ("duration", "1,5s", "with a point"),
        ("duration", "0:00", "must be from"),
    ],
)
def test_a_bad_value_is_told_its_cause(key, written, cause):
    with pytest.raises(InputError, match=cause):
        load_scene(**{key: written})


NUMBERS = ["0", "1", "30", "-5", ".5", "255", "9999", "1e99", "1e999", "9" * 500, "\N{SUPERSCRIPT TWO}", "none"]
MARKS = [*" ,;:-.()[]'#%/@\n\0", "..", "m", "s", "ms", "h", "p", "x", "px", "0x", "red", "light", "ff8800", "rgb("]


@pytest.mark.parametrize("key", ["color", "background", "palette", "size", "duration"])
def test_any_text_loads_the_same_again_or_is_refused(key):
    dice = random.Random(key)
    for _ in range(300):
        text = "".join(dice.choices(NUMBERS + MARKS, k=dice.randint(1, 5)))
        with contextlib.suppress(InputError):
            scene = load_scene(**{key: text})
            assert scene_of(to_toml(scene)) == scene


@pytest.mark.parametrize("start", ["hsl(", "hwb(", "lab(", "lch(", "oklab(", "oklch(", "color(rec2020 ", "color(xyz "])
def test_any_function_gives_a_real_colour_or_is_refused(start):
    dice = random.Random(start)
    for _ in range(80):
        values = [dice.choice(NUMBERS) + dice.choice(["", "", "%"]) for _ in range(4)]
        with contextlib.suppress(InputError):
            color = load_scene(background="{}{} {} {} / {})".format(start, *values)).background.first
            assert all(0 <= level <= 255 for level in color)
