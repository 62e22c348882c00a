"""Reading, layering and writing scenes."""

import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from helpers import BENCH, ROOT, SMALL_FLAGS, pixels, run, scene_of, small
from PIL import Image

from metaballs_cli import InputError, load_scene
from metaballs_cli.catalog.presets import PRESET_FOLDER
from metaballs_cli.scene.color import CLEAR
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.dump import to_toml
from metaballs_cli.scene.model import VERSION


def test_each_layer_beats_the_ones_below():
    scene = scene_of("fps = 12\nballs = 3", preset="lava", balls=5)
    assert scene.edges == "smooth"  # the default
    assert scene.size == (360, 640)  # the preset's
    assert scene.fps == 12  # the file's
    assert scene.balls == 5  # the flag's


def test_a_palette_replaces_lower_colours_but_not_transparency():
    recoloured = load_scene(preset="lava", palette="ice")
    assert recoloured.color is None
    assert recoloured.background is None
    assert load_scene(preset="overlay", palette="ice").background == constant(CLEAR)


def test_fewer_colours_than_a_presets_thresholds_all_show():
    assert load_scene(preset="wallpaper", color="blue,gold").threshold == (constant(14), constant(108))
    assert len(load_scene(preset="contour", color="red,blue").threshold) == 15


def test_frames_or_duration_whichever_is_higher():
    assert scene_of("frames = 10", duration=2).frames == 100
    assert scene_of("duration = 2", frames=10).frames == 10
    assert scene_of("duration = 2", fps="30000/1001").frames == 60


def test_pixels_become_shares_by_the_size_where_they_are_written():
    ball = '[[ball]]\npath = { units = "pixels", center = [50, 50], y = [{ amplitude = 10, cycles = 1 }] }'
    scene = scene_of(f'radius = "16px"\nsize = "200x100"\n{ball}', size="4k")
    path = scene.ball[0].path
    assert scene.radius == constant(0.16)
    assert path.center == (0.25, 0.5)
    assert path.y[0].amplitude == 0.1
    assert scene_of("size = 100", size=200, radius="20px").radius == constant(0.1)


def test_written_balls_replace_a_presets_and_generated_ones_add():
    assert len(scene_of("[[ball]]", preset="spinner").ball) == 1
    assert scene_of("[[ball]]").generated == 0
    assert scene_of("[[ball]]", balls=3).generated == 3


def test_a_table_with_a_step_sets_the_length():
    closes_in_six = {"path": {"points": [[0, 0]] * 6, "step": 1}}
    closes_in_eight = {"path": {"points": [[0, 0]] * 4, "step": 0.5}}
    assert load_scene(ball=[closes_in_six, closes_in_eight]).frames == 24


@pytest.mark.parametrize(
    "toml, flags, dropped",
    [
        ('motion = "orbit"', {"path": [[0, 0], [1, 1]]}, "motion"),
        ("path = [[0, 0], [1, 1]]\nspline = true", {"motion": "orbit"}, "spline"),
        ("tile = true", {"region": "0,0,1,1"}, "tile"),
        ('region = "0,0,1,1"', {"tile": True}, "region"),
        ("tile = true", {"motion": "bounce"}, "tile"),
        ('color = "red"\nbackground = "blue"\npalette = "ice"', {"style": "field"}, "palette"),
    ],
)
def test_a_flag_drops_what_it_makes_pointless_in_a_file(toml, flags, dropped):
    assert getattr(scene_of(toml, **flags), dropped) == getattr(load_scene(), dropped)


def test_a_scene_as_people_save_it():
    Path("saved.toml").write_bytes(
        b'\xef\xbb\xbfSize = "720P"\r\n\r\nMax-Size = "2 MB"\r\n[[Ball]]\r\nBrush = "Square_Cone"\r\n'
    )
    assert load_scene("saved.toml") == scene_of('size = "720p"\nmax_size = 2000000\n[[ball]]\nbrush = "square-cone"')


def test_path_names_the_scene_or_the_table():
    assert load_scene(path=BENCH) == load_scene(BENCH)
    assert len(load_scene(BENCH, balls=2, path=ROOT / "examples/route.csv").path.points) == 5


@pytest.mark.parametrize(
    "toml, flags, message",
    [
        ("treshold = 9", {}, "treshold: unknown key. Did you mean 'threshold'"),
        ("[[ball]]\n[[ball]]\npath.x = [{ amplitude = 0.1 }]", {}, r"ball\[2\].path.x\[1\].cycles: is missing"),
        ("[[ball]]\npath.x = [{ amplitude = 0.1, cycles = 1.4 }]", {}, "Use 1, or --no-loop"),
        ("frames = 10\n[[ball]]\npath = { points = [[0, 0], [1, 1], [0, 1]], step = 1 }", {}, "--frames 9, step = 0.9"),
        ("version = 99\nwings = 2", {}, "version: 99 is newer.*upgrade"),
        ("decay = nan", {}, "decay: must be from 0 to 0.99"),
        ("decay = 0,5", {}, "not valid TOML.*line 1"),
        ("frames = true", {}, "expected a number"),
        ("frames = 5\nduration = 1", {}, "not both"),
        ("color = 123456", {}, "in quotes"),
        ("line = 0.01", {}, "line: has no effect: it needs --style outline"),
        ("[[ball]]\ncolor = 'red'", {}, r"ball\[1\].color: has no effect"),
        ("[[ball]]", {"seed": 3}, "--seed: has no effect"),
        ("[[ball]]\nradius = 0.2", {"radius": 0.3}, "--radius: has no effect"),
        ("", {"motion": "lavva"}, "--motion: .*Did you mean 'lava'"),
        ("", {"preset": "neno"}, "--preset: .*Did you mean 'neon'"),
        ("", {"color": "rgb(300,0,0)"}, "--color: .*from 0 to 255"),
        ("", {"color": "255,128,100"}, r"write rgb\(255,128,100\)"),
        ("", {"color": "red,bleu"}, "--color, value 2: .*Did you mean 'blue'"),
        ("", {"color": "red,blue", "threshold": "1,2,3"}, "one colour for each threshold"),
        ("", {"color": "red", "background": "red", "palette": "ice"}, "--palette: has no effect"),
        ("", {"style": "field", "color": "red"}, "--color: has no effect"),
        ("", {"style": "gloss", "threshold": "60,90"}, "takes one threshold"),
        ("", {"tile": True, "region": "0,0,1,1"}, "--region: has no effect"),
        ("", {"angle": 10}, "--angle: has no effect"),
        ("", {"motion": "gather"}, "needs --text or --shape"),
        ("", {"decay": "5s"}, "longest half-life at 50 fps is 1.379s"),
        ("", {"radius": 16}, '--radius: .*"16px"'),
        ("", {"brush": "data:image/png;base64,é"}, "--brush: the image data is not base64"),
        ("", {"radius": 0}, "--radius: must be above 0"),
        ("", {"size": "20000x10"}, "--size: must be from 1 to 16,384"),
        ("", {"size": 9000}, "--size: .*over the limit"),
        ("", {"frames": 10**9}, "--frames: must be from 1 to 10,000,000"),
        ("", {"duration": 10**6}, "--duration: .*the limit"),
        ("", {"balls": 10**6}, "--balls: must be from 0 to 50,000"),
    ],
)
def test_a_mistake_is_named_with_its_fix(toml, flags, message):
    with pytest.raises(InputError, match=message):
        scene_of(toml, **flags)


def test_an_endless_file_is_refused():
    for settings in ({"path": "/dev/zero"}, {"shape": "/dev/zero"}):
        with pytest.raises(InputError, match="000 bytes"):
            load_scene(**settings)
    assert "over the limit" in run("render --scene /dev/zero out.gif", 2).said


@pytest.mark.parametrize("expand", ["", "--expand"])
@pytest.mark.parametrize(
    "flags",
    [
        *(f"--preset {name}" for name in ("lava", "comet", "spinner", "overlay", "cells", "ink")),
        "--preset neon --color red,blue --form capsule --no-loop",
        "--text 'a\"b\\' --motion gather --style mix",
        "--brush brush.png --angle 0..90 --threshold 40..90",
        f"--path {ROOT}/examples/route.csv --spline --balls 3",
        f"--scene {BENCH} --balls 2 --seed héllo",
    ],
)
def test_the_printed_scene_renders_the_same_pixels(flags, expand):
    Image.linear_gradient("L").save("brush.png")
    flags += " --size 96x54 --frames 9"
    toml = run(f"scene {flags} {expand}").stdout
    assert run("digest --scene -", stdin=toml).stdout == run(f"digest {flags}").stdout
    assert toml.startswith(f"version = {VERSION}\n".encode())
    if expand:
        assert b"balls = 0" in toml


def test_a_printed_scene_gives_each_setting_one_line():
    wave = {"amplitude": 0.25, "cycles": 2}
    lines = to_toml(load_scene(threshold="90,130", ball=[{"path": {"x": [wave]}}])).splitlines()
    assert "threshold = [90, 130]" in lines
    assert "path.x = [{ amplitude = 0.25, cycles = 2, phase = 0 }]" in lines
    assert "# brush is automatic: cosine" in lines


@pytest.mark.parametrize("text", ["[\na,\n]", "value = [[a]]\n", 'a\tb\x7f\r\n\\"', "é\u2028"])
def test_printed_text_reads_back_whole(text):
    assert tomllib.loads(to_toml(load_scene(text=text)))["text"] == text


def test_automatic_values_stay_automatic():
    printed = tomllib.loads(run("scene").stdout.decode())
    assert printed.keys().isdisjoint({"radius", "strength", "depth", "threshold", "balls"})


def test_a_random_seed_is_printed_and_repeatable():
    picked = run(f"digest {SMALL_FLAGS} --seed random")
    seed = picked.said.split()[1]
    assert run(f"digest {SMALL_FLAGS} --seed {seed}").stdout == picked.stdout


def test_the_schema_accepts_our_scenes_and_refuses_mistakes():
    validator = jsonschema.Draft202012Validator(json.loads(run("schema").stdout))
    validator.check_schema(validator.schema)
    files = [BENCH, *PRESET_FOLDER.glob("*.toml"), *ROOT.glob("examples/*.toml")]
    for text in [*(file.read_text() for file in files), run("scene --motion drift --expand").stdout.decode()]:
        validator.validate(tomllib.loads(text))
    assert not validator.is_valid({"sise": 3})
    assert not validator.is_valid({"style": "wet"})
    assert not validator.is_valid({"ball": [{"path": {"kind": "loop"}}]})


@pytest.mark.parametrize("file", sorted(ROOT.glob("tests/stored/v1-*")), ids=lambda file: file.name)
def test_what_version_1_stored_still_opens(file):
    """These files were written by the first release, and are never regenerated."""
    expected = small(
        seed=5, style="outline", color="red..blue,gold", decay="0.02s", path=[[0.2, 0.3], [0.8, 0.6]], speed=1
    )
    assert (pixels(load_scene(file)) == pixels(expected)).all()
