"""Running the product, and reading what it wrote with other people's decoders."""

import io
import os
import shlex
import shutil
import struct
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image, ImageSequence

from metaballs_cli import frames, load_scene, render

ROOT = Path(__file__).parent.parent
BENCH = ROOT / "benchmarks/scenes/bench.toml"
SMALL = {"size": "96x54", "frames": 12, "speed": 8}
SMALL_FLAGS = "--size 96x54 --frames 12 --speed 8"


def run(line, status=0, stdin=b"", **options):
    done = subprocess.run(["metaballs", *shlex.split(line)], input=stdin, capture_output=True, timeout=120, **options)
    done.said = done.stderr.decode()
    assert "Traceback" not in done.said
    assert done.returncode == status, done.said
    return done


def need(program):
    found = shutil.which(program)
    if not found and not os.environ.get("CI"):
        pytest.skip(f"needs {program}")
    assert found, f"{program} is not installed"
    return found


def scene_of(toml="", **settings):
    return load_scene(io.BytesIO(toml.encode()), **settings)


def pixels(scene, **options):
    return np.array(list(frames(scene, **options)))


def still(scene, number=0):
    return pixels(scene, range=range(number, number + 1))[0]


def field(scene, number=0):
    """The buffer of a scene in the field style."""
    return still(scene, number)[..., 0].astype(int)


def small(**settings):
    return load_scene(**SMALL | settings)


def written(name, **settings):
    """Render a small clip, and return its source frames."""
    render(scene := small(**settings), name)
    return pixels(scene)


def inked(clip):
    """Where frames on a black background show something."""
    return clip[..., :3].any(axis=-1)


def decoded(name, mode="RGB"):
    with Image.open(name) as image:
        return np.array([np.asarray(frame.convert(mode)) for frame in ImageSequence.Iterator(image)])


def visible(rgba):
    """A clear pixel's colour means nothing."""
    return np.where(rgba[..., 3:] > 0, rgba, 0) if rgba.shape[-1] == 4 else rgba


def ffmpeg(*arguments, stdin=b""):
    return subprocess.run([get_ffmpeg_exe(), *map(str, arguments)], input=stdin, capture_output=True, check=True)


def video(name, like):
    """A video's frames, shaped like the frames `like`."""
    decoder = ["-c:v", "libvpx-vp9"] if str(name).endswith(".webm") else []
    layout = ["-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba" if like.shape[-1] == 4 else "rgb24"]
    data = ffmpeg(*decoder, "-i", f"file:{name}", *layout, "-f", "rawvideo", "-").stdout
    return np.frombuffer(data, np.uint8).reshape(-1, *like.shape[1:])


def flat_areas(clip, reach=4):
    """Pixels far from any edge."""
    flat = np.ones(clip.shape[:3], bool)
    for down in range(-reach, reach + 1, 2):
        for across in range(-reach, reach + 1, 2):
            flat &= (np.roll(clip, (down, across), (1, 2)) == clip).all(axis=-1)
    return flat


def strict_gif(name):
    """Walk every block, and fail on anything that is out of place."""
    stream = io.BytesIO(Path(name).read_bytes())
    signature, width, height, flags = struct.unpack("<6sHHB2x", stream.read(13))
    assert signature == b"GIF89a" and flags & 0x80
    stream.read(3 << (flags & 7) + 1)
    gif, control = SimpleNamespace(repeats=None, delays=[], disposals=[], local_palettes=0, boxes=[]), None

    def blocks():
        return b"".join(iter(lambda: stream.read(stream.read(1)[0]), b""))

    while (kind := stream.read(1)) != b";":
        if kind == b"!":
            label, data = stream.read(1), blocks()
            control = struct.unpack("<BHB", data) if label == b"\xf9" else control
            if data.startswith(b"NETSCAPE2.0"):
                gif.repeats = struct.unpack("<H", data[-2:])[0]
            continue
        assert kind == b"," and control
        x, y, w, h, local = struct.unpack("<4HB", stream.read(9))
        assert 0 < w <= width - x and 0 < h <= height - y
        stream.read(3 << (local & 7) + 1 if local & 0x80 else 0)
        assert 2 <= stream.read(1)[0] <= 8 and blocks()
        gif.delays.append(control[1])
        gif.disposals.append(control[0] >> 2 & 7)
        gif.boxes.append((x, y, w, h))
        gif.local_palettes += local >> 7
        control = None
    assert not stream.read()
    return gif


def fake_ffmpeg(script):
    """An environment whose ffmpeg is this shell script."""
    (file := Path("../fake-ffmpeg-" + Path.cwd().name).resolve()).write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return os.environ | {"IMAGEIO_FFMPEG_EXE": str(file)}
