"""Lottie, dotLottie and Telegram stickers, as rlottie plays them."""

import gzip
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import pixels, run, small
from lottie_looks import LOOKS, PAGE, errors, most_astray, scene_with, worst_share_astray

from metaballs_cli import InputError, RenderError, load_scene, render

SUFFIXES = [".json", ".lottie", ".tgs"]
SHORT = {"frames": 6, "balls": 2}


def animation_in(name):
    if name.endswith(".lottie"):
        with zipfile.ZipFile(name) as archive:
            (entry,) = json.loads(archive.read("manifest.json"))["animations"]
            return json.loads(archive.read(f"animations/{entry['id']}.json"))
    data = Path(name).read_bytes()
    return json.loads(gzip.decompress(data) if name.endswith(".tgs") else data)


def played(name):
    """Every frame that rlottie counts, over the page."""
    rlottie = pytest.importorskip("rlottie_python")
    data = animation_in(name)
    frames = []
    with rlottie.LottieAnimation.from_data(json.dumps(data)) as player:
        for number in range(player.lottie_animation_get_totalframe()):
            buffer = player.lottie_animation_render(frame_num=number)
            premultiplied = np.frombuffer(buffer, np.uint8).reshape(data["h"], data["w"], 4)
            frames.append(premultiplied[..., 2::-1] + np.multiply(PAGE, 1 - premultiplied[..., 3:] / 255))
    return np.array(frames)


@pytest.mark.parametrize("look", LOOKS)
def test_rlottie_shows_every_frame(look):
    scene = scene_with(look)
    render(scene, "a.json")
    error = errors(played("a.json")[: scene.frames], pixels(scene))
    assert worst_share_astray(error) < most_astray(look)
    assert np.median(error, axis=(1, 2)).max() <= 3  # colour, opacity and matte each round


def test_the_frame_that_rlottie_adds_at_the_end_is_not_empty():
    render(scene_with("bands"), "a.json")
    frames = played("a.json")
    assert np.array_equal(frames[-1], frames[23])


def test_a_range_of_a_rotated_loop_begins_at_time_0():
    scene = scene_with("bands", start="5f")
    render(scene, "a.lottie", range="3:9")
    assert worst_share_astray(errors(played("a.lottie")[:6], pixels(scene)[3:9])) < most_astray("bands")


def test_a_held_pose_costs_nothing_for_each_frame():
    sizes = [
        render(load_scene(text="Hi", balls=0, size=96, frames=count), "a.json", metadata=False).bytes
        for count in (10, 90)
    ]
    assert sizes[0] == sizes[1]


def test_a_lower_quality_is_smaller():
    scene = scene_with("bands")
    assert render(load_scene(scene, quality=40), "a.json").bytes < render(scene, "b.json").bytes


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_max_size_is_met(suffix):
    limit = render(load_scene(frames=24, balls=2), f"a{suffix}").bytes * 3 // 4
    render(load_scene(frames=24, balls=2, max_size=limit), f"b{suffix}")
    assert Path(f"b{suffix}").stat().st_size <= limit


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_stored_scene_makes_the_same_bytes(suffix):
    render(load_scene(seed=7, **SHORT), f"a{suffix}", jobs=1)
    render(load_scene(f"a{suffix}"), f"b{suffix}", jobs=2)
    assert Path(f"a{suffix}").read_bytes() == Path(f"b{suffix}").read_bytes()


def test_the_containers_hold_no_time():
    render(load_scene(**SHORT), "a.tgs")
    render(load_scene(**SHORT), "a.lottie")
    assert Path("a.tgs").read_bytes()[4:8] == bytes(4)
    with zipfile.ZipFile("a.lottie") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_a_file_that_an_editor_indented_keeps_its_scene():
    render(small(seed=7), "a.json")
    Path("b.json").write_text(json.dumps(animation_in("a.json"), indent=2), encoding="utf-8-sig")
    assert load_scene("b.json").seed == 7


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_without_a_scene_says_so(suffix):
    render(load_scene(**SHORT), f"a{suffix}", metadata=False)
    with pytest.raises(InputError, match="carries no scene"):
        load_scene(f"a{suffix}")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_is_cut_short_is_called_damaged(suffix):
    render(load_scene(**SHORT), f"a{suffix}")
    Path("cut").write_bytes(Path(f"a{suffix}").read_bytes()[:130])
    with pytest.raises(InputError, match="damaged"):
        load_scene("cut")


def test_only_the_beginning_is_unpacked():
    Path("a.tgs").write_bytes(gzip.compress(b" " * 2**20) * 64 + b"never reached")
    with pytest.raises(InputError, match="carries no scene"):
        load_scene("a.tgs")


def test_a_lottie_never_replaces_its_own_scene():
    render(small(), "a.json")
    with pytest.raises(InputError, match="one of the inputs"):
        render(load_scene("a.json"), "a.json")


def test_an_atlas_never_replaces_a_lottie():
    render(small(), "a.json")
    with pytest.raises(InputError, match=r"a\.json"):
        render(small(), "a.png", format="spritesheet")


@pytest.mark.parametrize("settings, loop", [({}, True), ({"loop": False}, False), ({"plays": 3}, 2)])
def test_dotlottie_counts_repeats(settings, loop):
    render(small(**settings), "a.lottie")
    with zipfile.ZipFile("a.lottie") as archive:
        assert json.loads(archive.read("manifest.json"))["animations"][0]["loop"] == loop


@pytest.mark.parametrize("settings", [{"plays": 3}, {"loop": False}])
def test_plain_lottie_says_that_it_cannot_count_plays(settings):
    assert "play" in " ".join(render(small(**settings), "a.json").notes)


def test_the_default_sticker_meets_every_rule():
    render(load_scene(), "a.tgs")
    sticker = animation_in("a.tgs")
    assert Path("a.tgs").stat().st_size <= 64_000
    assert [sticker[key] for key in ("tgs", "w", "h", "fr", "ip", "op")] == [1, 512, 512, 60, 0, 180]
    assert {layer["ty"] for layer in sticker["layers"]} == {4}
    assert set(re.findall(r'"ty": "(\w+)"', json.dumps(sticker))) == {"gr", "sh", "fl", "tr"}


@pytest.mark.parametrize("background, corner", [(None, PAGE), ("navy", (0, 0, 128))])
def test_a_sticker_is_clear_unless_it_is_given_a_background(background, corner):
    render(load_scene(background=background, **SHORT), "a.tgs")
    assert tuple(played("a.tgs")[0, 0, 0]) == corner


@pytest.mark.parametrize(
    "settings, rule",
    [
        ({"size": 256}, "--size: a Telegram sticker is 512x512"),
        ({"scale": 3}, "--scale: a Telegram sticker is 512x512"),
        ({"fps": 30}, "--fps: .* 60 fps"),
        ({"duration": 4}, "--duration: .* at most 3 seconds"),
        ({"frames": 181}, "--frames: .* at most 3 seconds"),
        ({"loop": False}, "loop: .* loops for ever"),
        ({"plays": 2}, "--plays: .* loops for ever"),
        ({"max_size": "1MB"}, "--max-size: .* at most 64 KB"),
        ({"style": "outline", "color": "red,transparent", "background": "navy"}, "no masks"),
    ],
)
def test_a_choice_that_breaks_a_rule_is_refused_with_it(settings, rule):
    with pytest.raises(InputError, match=rule):
        render(load_scene(**settings), "a.tgs")


def test_a_sticker_that_cannot_fit_keeps_its_size_and_fails():
    with pytest.raises(RenderError, match=r"nothing usable fits.*at most 64 KB"):
        render(load_scene(max_size=500, **SHORT), "a.tgs")


def test_pixels_on_the_command_line_are_the_stickers():
    run("render --frames 2 --radius 64px a.tgs")
    assert load_scene("a.tgs").radius.first == 64 / 512


def test_a_stickers_balls_keep_off_its_edges():
    render(load_scene(frames=20, speed=9), "a.tgs")
    frames = played("a.tgs")
    assert (np.concatenate([frames[:, [0, -1]], frames[:, :, [0, -1]].swapaxes(1, 2)]) == PAGE).all()
