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
CARRIERS = [f"out.{suffix}" for suffix in ("gif", "png", "apng", "webp", "avif", "jpg", "svg", "mp4", "webm", "mov")]
SMALL_FLAGS = "--size 96x54 --frames 12 --speed 8"
GIF_EXTENSION = b"!"
GIF_IMAGE = b","
GIF_END = b";"
GIF_CONTROL = b"\xf9"
GIF_HAS_PALETTE = 0x80


def run(line, status=0, stdin=b"", **options):
    """Run `metaballs` and check its exit status. The result's `said` is its stderr as text."""
    done = subprocess.run(["metaballs", *shlex.split(line)], input=stdin, capture_output=True, timeout=120, **options)
    done.said = done.stderr.decode()
    assert "Traceback" not in done.said
    assert done.returncode == status, done.said
    return done


def need(program):
    """Where a program is. Without it the test is skipped or, in CI, fails."""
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


def demanded_by(format):
    """The settings that `small` must be given for this format."""
    return {"size": format.sticker.side} if format.sticker else {}


def written(name, **settings):
    """Render a small clip, and return its source frames."""
    scene = small(**settings)
    render(scene, name)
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
    decoder = ["-c:v", "libvpx-vp9"] if str(name).endswith(".webm") else []  # the one that reads alpha
    pixel_format = "rgba" if like.shape[-1] == 4 else "rgb24"
    layout = ["-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", pixel_format]
    data = ffmpeg(*decoder, "-i", f"file:{name}", *layout, "-f", "rawvideo", "-").stdout
    return np.frombuffer(data, np.uint8).reshape(-1, *like.shape[1:])


def flat_areas(clip, reach=4):
    """Pixels far from any edge."""
    flat = np.ones(clip.shape[:3], bool)
    for down in range(-reach, reach + 1, 2):
        for across in range(-reach, reach + 1, 2):
            flat &= (np.roll(clip, (down, across), (1, 2)) == clip).all(axis=-1)
    return flat


def _gif_blocks(stream):
    """The data of a run of blocks, each of which starts with its length. An empty one ends the run."""
    data = b""
    while length := stream.read(1)[0]:
        data += stream.read(length)
    return data


def _skip_gif_palette(stream, flags):
    colors = 2 << (flags & 0b111)
    stream.read(3 * colors)


def _read_gif_extension(stream, gif):
    label = stream.read(1)
    data = _gif_blocks(stream)
    if label == GIF_CONTROL:
        flags, delay, _clear_index = struct.unpack("<BHB", data)
        gif.control = SimpleNamespace(delay=delay, disposal=(flags >> 2) & 0b111)
    if data.startswith(b"NETSCAPE2.0"):
        gif.repeats = int.from_bytes(data[-2:], "little")


def _read_gif_image(stream, gif):
    assert gif.control, "each image has its own control block"
    x, y, width, height, flags = struct.unpack("<4HB", stream.read(9))
    assert 0 < width <= gif.width - x
    assert 0 < height <= gif.height - y
    if flags & GIF_HAS_PALETTE:
        _skip_gif_palette(stream, flags)
        gif.local_palettes += 1
    code_bits = stream.read(1)[0]
    assert 2 <= code_bits <= 8
    assert _gif_blocks(stream)
    gif.delays.append(gif.control.delay)
    gif.disposals.append(gif.control.disposal)
    gif.boxes.append((x, y, width, height))
    gif.control = None


def strict_gif(name):
    """Walk every block, and fail on anything that is out of place."""
    stream = io.BytesIO(Path(name).read_bytes())
    signature, width, height, flags = struct.unpack("<6sHHB2x", stream.read(13))
    assert signature == b"GIF89a"
    assert flags & GIF_HAS_PALETTE
    _skip_gif_palette(stream, flags)
    gif = SimpleNamespace(
        width=width, height=height, repeats=None, control=None, delays=[], disposals=[], boxes=[], local_palettes=0
    )
    while (kind := stream.read(1)) != GIF_END:
        if kind == GIF_EXTENSION:
            _read_gif_extension(stream, gif)
        else:
            assert kind == GIF_IMAGE
            _read_gif_image(stream, gif)
    assert not stream.read()
    return gif


def fake_ffmpeg(script):
    """An environment whose ffmpeg is this shell script."""
    folder = Path.cwd()
    file = folder.with_name(f"fake-ffmpeg-{folder.name}")  # outside the folder, which tests expect to be empty
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return os.environ | {"IMAGEIO_FFMPEG_EXE": str(file)}
