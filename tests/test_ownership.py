"""We replace or remove only a file that the user named or that we wrote, and publish nothing private."""

import base64
import json
import os
import shutil
import stat
from pathlib import Path

import numpy as np
import pytest
from helpers import CARRIERS, ROOT, SMALL_FLAGS, decoded, pixels, run, small
from PIL import Image

from metaballs_cli import InputError, RenderError, load_scene, render


def contents(folder="."):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def photos(*names):
    Path("d").mkdir(exist_ok=True)
    for name in names:
        Image.linear_gradient("L").save(Path("d", name))


@pytest.mark.parametrize("text", ['{"hp": 10}', '{"meta": {"app": "TexturePacker"}}', "[]", "not JSON"])
def test_an_atlas_never_replaces_somebody_elses_json(text):
    Path("a.json").write_text(text)
    with pytest.raises(InputError, match=r"a\.json, not written by metaballs.*--overwrite"):
        render(small(), "a.png", format="spritesheet")
    assert contents() == {"a.json": text.encode()}


def test_an_atlas_replaces_our_own_or_with_overwrite_any():
    Path("a.json").write_text("{}")
    render(small(), "a.png", format="spritesheet", overwrite=True)
    said = run(f"render {SMALL_FLAGS} --frames 3 --format spritesheet a.png").said
    assert said.startswith("a.png and a.json: 3 frames")
    assert len(json.loads(Path("a.json").read_text())["frames"]) == 3


@pytest.mark.parametrize("names", [["0001.png"], ["2023.png"], ["0001.png", "2023.png"]])
@pytest.mark.parametrize("options", [{}, {"clean": True}, {"range": "3:5"}], ids=str)
def test_a_sequence_leaves_other_peoples_pictures_whole(names, options):
    photos(*names)
    before = contents("d")
    with pytest.raises(InputError, match="not written by metaballs") as refusal:
        render(small(), "d/", **options)
    assert "--clean" not in str(refusal.value)
    assert contents("d") == before


def test_a_retouched_frame_and_a_named_still_are_no_longer_frames_of_ours():
    render(small(), "d/")
    with Image.open("d/0003.png") as frame:
        frame.rotate(90).save("d/0003.png")
    render(small(), "d/2023.png", range=0)
    with pytest.raises(InputError, match=r"0003\.png and 1 more"):
        render(small(), "d/", clean=True)


def test_overwrite_is_the_way_past_the_rule():
    photos("0001.png", "2023.png", "holiday.png")
    result = render(small(), "d/", clean=True, overwrite=True)
    assert set(contents("d")) == {"holiday.png", *(f"{number:04d}.png" for number in range(12))}
    assert result.notes == ("--clean removed 1 old file",)


@pytest.mark.parametrize("output", ["d/", "d/f_%02d.svg"])
def test_frames_without_metadata_are_still_ours(output):
    render(small(), output, metadata=False)
    result = render(small(frames=5, seed=1), output, clean=True)
    assert len(contents("d")) == 5
    assert result.notes == ("--clean removed 7 old files",)


def test_frames_from_the_first_release_are_ours():
    Path("d").mkdir()
    shutil.copy(ROOT / "tests/stored/v1-scene.png", "d/0000.png")
    render(small(), "d/")
    assert np.array_equal(decoded("d/0000.png")[0], pixels(small())[0])


@pytest.mark.parametrize("change", [{"size": 96}, {"seed": "other"}, {"frames": 13}], ids=str)
@pytest.mark.parametrize("options", [{"no_clobber": True}, {"range": "3:6"}, {"shard": (2, 2)}], ids=str)
def test_a_folder_never_mixes_two_scenes(change, options):
    render(small(), "d/", range="0:3", metadata=False)
    before = contents("d")
    with pytest.raises(InputError, match="frames of another scene"):
        render(small(**change), "d/", **options)
    assert contents("d") == before
    assert render(small(**change), "d/").frames == small(**change).frames


def test_a_changed_logo_is_another_scene():
    Image.radial_gradient("L").save("logo.png")
    render(small(shape="logo.png"), "d/", range="0:3")
    Image.linear_gradient("L").save("logo.png")
    with pytest.raises(InputError, match="frames of another scene"):
        render(small(shape="logo.png"), "d/", no_clobber=True)


def test_the_same_scene_resumes_however_it_is_spelled():
    render(small(seed="acme"), "d/", range="0:3")
    assert render(load_scene("d/0000.png", duration=0.24), "d/", no_clobber=True).frames == 9


def test_frames_of_another_padding_are_replaced():
    render(small(frames=10_001), "d/", range="0:9")
    render(small(frames=6), "d/", clean=True)
    assert sorted(contents("d")) == [f"{number:04d}.png" for number in range(6)]


@pytest.mark.parametrize("output, file", [("a.gif", "a.gif"), ("a.mp4", "a.mp4"), ("d/", "d/0002.png")])
def test_a_private_file_stays_private(output, file):
    render(small(), output)
    os.chmod(file, 0o600)
    os.utime(file, (0, 0))
    modes = set()

    def watch(*_):
        modes.update(stat.S_IMODE(folder.stat().st_mode) for folder in Path().rglob(".metaballs-*"))

    render(small(seed=1), output, progress=watch)
    assert stat.S_IMODE(os.stat(file).st_mode) == 0o600
    assert modes == {0o700}
    assert os.stat(file).st_mtime > 0  # or `make` would render it again


def test_every_frame_arrives_when_listings_skip_names(monkeypatch):
    scandir = os.scandir

    class Shifting(list):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    monkeypatch.setattr(os, "scandir", lambda folder: Shifting(list(scandir(folder))[::2]))
    assert render(small(), "d/").frames == 12
    assert len(list(filter(lambda name: name.endswith(".png"), os.listdir("d")))) == 12


def test_a_finished_render_is_kept_when_the_old_file_is_held_open(monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "Access is denied")

    Path("a.gif").write_text("playing")
    monkeypatch.setattr(os, "replace", in_use)
    with pytest.raises(RenderError, match="kept in") as failure:
        render(small(), "a.gif")
    kept = Path(str(failure.value).partition("kept in ")[2], "a.gif")
    assert np.array_equal(decoded(kept), pixels(small()))
    assert Path("a.gif").read_text() == "playing"


@pytest.mark.parametrize("name", CARRIERS)
def test_a_file_holds_no_text_seed_and_no_file_name(name):
    Image.radial_gradient("L").save("secret-client.png")
    scene = small(seed="ann@example.com", shape="secret-client.png")
    render(scene, name, range=range(12))
    again = load_scene(name, shape="secret-client.png")
    Image.linear_gradient("L").save("other.png")
    printed = run(f"scene --scene {name} --shape other.png").stdout
    for place in (Path(name).read_bytes(), printed, again.seed.data, base64.b64encode(again.seed.data)):
        assert b"example" not in place
        assert b"secret" not in place
    assert np.array_equal(pixels(again), pixels(scene))


@pytest.mark.parametrize("change", [{"size": "54x96"}, {"motion": "drift"}, {"balls": 10}], ids=str)
def test_a_stored_text_seed_keeps_its_balls_through_changes(change):
    render(small(seed="acme"), "a.gif")
    render(load_scene("a.gif"), "b.gif")
    assert np.array_equal(pixels(load_scene("b.gif", **change)), pixels(small(seed="acme", **change)))


def test_a_stored_text_seed_holds_any_number_of_balls():
    scene = small(seed="acme", balls=300)
    render(scene, "a.gif")
    assert np.array_equal(pixels(load_scene("a.gif")), pixels(scene))
