"""Videos and animated images, behind the blobs and in them."""

import os
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import ffmpeg, pixels, still
from PIL import Image

from metaballs_cli import InputError, frames, load_scene, render
from metaballs_cli.pipeline.renderer import Renderer

ORANGE = [230, 120, 30]
H264 = ("-c:v", "libx264", "-pix_fmt", "yuv420p", "-preset", "veryfast")


def pattern(name, *options, seconds=1, rate=25):
    ffmpeg("-f", "lavfi", "-i", f"testsrc2=s=64x36:r={rate}:d={seconds}", *options, name)
    return name


def encoded(name, picture, *options):
    Image.fromarray(np.asarray(picture, np.uint8)).save("source.png")
    ffmpeg("-loop", 1, "-i", "source.png", "-frames:v", 2, *options, name)
    return name


def bare(background, **settings):
    return load_scene(**{"size": "64x36", "fps": 25, "strength": 0, "decay": 0, "background": background} | settings)


def children():
    return Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()


def counter(name):
    """Five frames of a tenth of a second, whose greys are 0, 50, 100 and so on."""
    greys = [Image.new("RGB", (64, 36), (50 * index,) * 3) for index in range(5)]
    greys[0].save("count.apng", save_all=True, append_images=greys[1:], duration=100)
    if name.endswith((".gif", ".webp")):
        greys[0].save(name, save_all=True, append_images=greys[1:], duration=100, lossless=True)
    elif name != "count.apng":
        ffmpeg("-i", "count.apng", "-r", 10, "-pix_fmt", "yuv420p", name)
    return name


@pytest.mark.parametrize("name", ["count.apng", "a.gif", "a.webp", "a.mp4", "a.webm", "a.ts"])
@pytest.mark.parametrize(("loop", "ending"), [(True, [0, 0, 1, 1]), (False, [4, 4, 4, 4])])
def test_a_short_video_plays_at_its_own_speed_and_then_loops_or_holds(name, loop, ending):
    clip = pixels(bare(counter(name), fps=20, frames=14, loop=loop))
    assert np.rint(clip[:, 0, 0, 0] / 50).tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, *ending]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", (*H264, "-x264-params", "keyint=20:open-gop=1")),
        ("a.mkv", (*H264, "-g", 30, "-output_ts_offset", 3)),
        ("a.ts", (*H264, "-g", 30)),
    ],
)
def test_a_frame_is_the_same_however_it_is_reached(name, options):
    scene = bare(pattern(name, *options, seconds=7, rate="30000/1001"), frames=200)
    whole = pixels(scene, jobs=1)
    assert np.array_equal(pixels(scene, jobs=4), whole)
    renderer = Renderer(scene)
    for number in [174, *random.Random(0).sample(range(200), 8)]:
        assert np.array_equal(still(scene, number), whole[number])
        assert np.array_equal(renderer.glimpse(number).channels(3), whole[number])


@pytest.mark.parametrize(
    ("size", "conversion", "tags"),
    [
        ((36, 64), "bt709:out_range=tv", "colorspace=bt709"),
        ((36, 64), "bt601:out_range=pc", "colorspace=smpte170m"),
        ((36, 64), "bt601", "colorspace=unknown"),
        ((720, 1280), "bt709", "colorspace=unknown"),
    ],
)
def test_a_videos_colours_are_true(size, conversion, tags):
    filters = f"scale=out_color_matrix={conversion}:flags=accurate_rnd,format=yuv420p,setparams={tags}"
    name = encoded("a.mp4", np.full((*size, 3), ORANGE), "-vf", filters, "-qp", 1)
    assert still(bare(name))[9, 9].tolist() == pytest.approx(ORANGE, abs=2)  # 8-bit YUV; a wrong matrix is out by 10


def test_an_hdr_video_is_tone_mapped():
    to_hlg = "zscale=tin=iec61966-2-1:pin=bt709:t=arib-std-b67:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le"
    name = encoded("a.mkv", np.full((36, 64, 3), [180, 90, 40]), "-vf", f"format=gbrp,{to_hlg}", "-c:v", "ffv1")
    assert still(bare(name))[9, 9].tolist() == pytest.approx([180, 90, 40], abs=6)  # two conversions


def test_a_phones_video_is_turned_upright():
    picture = np.zeros((36, 64, 3))
    picture[:, 32:] = 255
    ffmpeg("-display_rotation", 90, "-i", encoded("a.mp4", picture, *H264), "-c", "copy", "turned.mp4")
    assert np.rint(still(bare("turned.mp4", size="36x64"))[[5, 58], 18, 0] / 255).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("name", "codec", "layout"), [("a.webm", "libvpx-vp9", "yuva420p"), ("a.mov", "prores_ks", "yuva444p10le")]
)
def test_a_videos_alpha_is_kept(name, codec, layout):
    encoded(name, np.full((36, 64, 4), [*ORANGE, 128]), "-c:v", codec, "-pix_fmt", layout)
    assert int(still(bare(name))[9, 9, 3]) == pytest.approx(128, abs=2)  # lossy


def test_a_video_shows_through_the_blobs():
    name = pattern("a.mp4", *H264)
    filled = load_scene(size="64x36", fps=25, frames=25, threshold=0, fill=name)
    assert np.array_equal(pixels(filled), pixels(bare(name, frames=25)))


def test_a_loop_that_cuts_a_video_off_gets_a_note():
    result = render(bare(pattern("a.mp4", *H264), frames=10), "out.gif")
    assert "--frames 25" in "".join(result.notes)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.gif"])
def test_a_video_that_is_cut_short_is_refused(name):
    data = Path(pattern(name, *(("-movflags", "faststart") if name == "a.mp4" else ()), seconds=3)).read_bytes()
    Path(name).write_bytes(data[: len(data) * 2 // 3])
    with pytest.raises(InputError, match=f"--background: .*{name}"):
        bare(name)


def test_a_sound_is_not_a_video():
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", "a.wav")
    with pytest.raises(InputError, match="has no video"):
        bare("a.wav")


def test_a_playlist_is_not_followed():
    Path("list.mp4").write_text(f"ffconcat version 1.0\nfile {pattern('a.mp4', *H264)}\n")
    with pytest.raises(InputError, match="playlist is not followed"):
        bare("list.mp4")


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux's process list")
class TestNoDecoderIsLeftRunning:
    @pytest.fixture
    def scene(self):
        return bare(pattern("a.mp4", *H264, seconds=20), frames=5)

    def test_after_a_render(self, scene):
        before = children()
        render(scene, "out.gif", jobs=1)
        assert children() == before

    def test_after_an_interruption(self, scene):
        def interrupt(done, total):
            raise KeyboardInterrupt

        before = children()
        with pytest.raises(KeyboardInterrupt):
            render(scene, "out.gif", jobs=1, progress=interrupt)
        assert children() == before

    def test_after_frames_are_dropped(self, scene):
        before = children()
        next(iter(frames(scene, jobs=1)))
        assert children() == before
