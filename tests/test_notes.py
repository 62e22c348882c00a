"""What gives way, and what the user is told."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL_FLAGS, decoded, demanded_by, need, pixels, run, small, still

from metaballs_cli import InputError, RenderError, load_scene, render
from metaballs_cli.export import outlet
from metaballs_cli.export.formats import FORMATS


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_picture_is_noted_in_every_format(format):
    result = render(
        small(strength=1, **demanded_by(FORMATS[format])), f"a{FORMATS[format].suffix}", format=format, range="0:2"
    )
    assert [note[:20] for note in result.notes] == ["the picture is empty"]


def test_json_has_the_notes_even_when_quiet():
    done = run(f"render {SMALL_FLAGS} --strength 1 --json -q a.gif")
    assert "the picture is empty" in json.loads(done.stdout)["notes"][0]
    assert not done.said


@pytest.mark.parametrize(
    "flags", ["--plays 2 a.mp4", "--quality 50 a.apng", "--matte white a.webp", "--realtime a.gif", "--clean a.gif"]
)
def test_a_flag_that_a_format_has_no_use_for_is_a_note(flags):
    assert f"{flags.split()[0]}: has no effect" in run(f"render {SMALL_FLAGS} {flags}").said


@pytest.mark.parametrize(
    "preset, name, key",
    [("overlay", "a.mp4", "background"), ("neon", "a.svg", "glow"), ("mercury", "a.svg", "style")],
)
def test_what_a_preset_brought_gives_way_to_the_format(preset, name, key):
    result = render(load_scene(preset=preset, size=64), name, range="0:2")
    assert result.notes[0].startswith(f"preset {preset}: {key}: gave way")
    assert getattr(load_scene(name), key) == getattr(load_scene(), key)


def test_a_transparent_file_can_be_drawn_again_as_mp4():
    render(small(background="transparent"), "a.gif")
    assert "gave way" in render(load_scene("a.gif"), "a.mp4").notes[0]


def test_a_flag_that_asks_for_the_impossible_is_refused():
    with pytest.raises(InputError, match="--glow: SVG holds"):
        render(load_scene(preset="neon", glow=True), "a.svg")


def test_sizes_that_players_and_gpus_refuse_are_noted():
    assert "refuse H.264" in render(load_scene(size="4400x2400", balls=1, decay=0), "a.mp4", range=0).notes[0]
    assert "GPUs refuse" in render(load_scene(size="4200x8", frames=2), "a.png", format="spritesheet").notes[0]


@pytest.mark.parametrize("flags", ["", "--preset lava"])
def test_a_printed_scene_fits_a_cap_as_its_flags_do(flags):
    Path("my.toml").write_bytes(run(f"scene {flags}").stdout)
    run("render --scene my.toml --frames 20 --max-size 20KB a.gif")
    run(f"render {flags} --frames 20 --max-size 20KB b.gif")
    assert np.array_equal(decoded("a.gif"), decoded("b.gif"))


def test_a_size_edited_in_a_printed_scene_is_kept():
    Path("my.toml").write_text(run("scene").stdout.decode().replace('size = "640x360"', 'size = "600x300"', 1))
    with pytest.raises(RenderError, match=r"what you gave \(my.toml: size\)"):
        render(load_scene("my.toml", frames=10, max_size="5KB"), "a.gif")


@pytest.mark.parametrize("span, count", [("150", 1), ("3s:4s", 50), ("50%:", 150), (":10", 10)])
def test_a_range_of_one_frame_or_of_times(span, count):
    run(f"render --size 32 --range {span} a.apng")
    found = decoded("a.apng")
    start = 0 if span == ":10" else 150
    assert np.array_equal(found, pixels(load_scene(size=32))[start : start + count])


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
def test_a_still_is_drawn_again_at_its_own_moment(name):
    render(load_scene(size=64, depth=16), name, range="150:151")
    render(load_scene(name), "b.png")
    assert np.array_equal(decoded("b.png")[0], still(load_scene(size=64, depth=16), 150))


def test_a_scene_survives_imagemagick():
    render(small(), "a.png", range=0)
    subprocess.run([need("convert"), "a.png", "b.png"], check=True)
    assert load_scene("b.png") == load_scene("a.png")


def test_a_percent_sign_in_a_word_is_not_a_frame_number():
    render(load_scene(size=32), "logo_50%done.png")
    assert os.listdir() == ["logo_50%done.png"]


@pytest.mark.parametrize("output, name", [("f_%03d.svg", "f_005.svg"), ("./", "0005.svg")])
def test_a_sequence_of_svgs(output, name):
    render(small(frames=6), output, format="svg")
    assert len(os.listdir()) == 6
    render(small(frames=6), "still.svg", range=5)
    assert Path(name).read_text().partition("\n")[2] == Path("still.svg").read_text().partition("\n")[2]


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--glow 0.5", "--glow is a switch"),
        ("--volume 3", "No such option --volume.\n"),
        ("--tempo 3", "No such option --tempo.\n"),
        ("--background red,blue", "takes one colour"),
        ("--color mushroom", "Use a CSS name"),
        ("--size 33 --style outline --line 2px", "to 1.65, not"),
    ],
)
def test_a_message_names_the_real_cause(flags, cause):
    assert cause in run(f"render {flags} x.png", 2).said


def test_windows_leaves_users_text_alone(monkeypatch, capsysbinary):
    """click expands variables in the arguments where `os.name` is "nt"."""
    import click.core

    from metaballs_cli.cli import commands

    monkeypatch.setattr(click.core, "os", type("Windows", (), {"name": "nt", "environ": os.environ, "path": os.path}))
    monkeypatch.setattr("sys.argv", shlex.split("metaballs scene --text $HOME"))
    with pytest.raises(SystemExit):
        commands.run()
    assert b'text = "$HOME"' in capsysbinary.readouterr().out


def test_windows_nul_is_no_terminal():
    class CharacterDevice:
        def isatty(self):
            return True

    assert not outlet._is_terminal("NUL", CharacterDevice())
    assert not outlet._is_terminal("-", CharacterDevice())  # pytest's stdout is no console either
    assert outlet._is_terminal("CON", CharacterDevice())


def test_join_expands_wildcards_that_the_shell_left():
    for index in (1, 2):
        render(small(), f"part{index}.mp4", shard=(index, 2))
    assert "12 frames from 2 parts" in run("join out.mp4 part*.mp4").said
