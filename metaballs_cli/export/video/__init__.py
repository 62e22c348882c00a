"""Video through ffmpeg. A format is one `Codec`, which `writer_of` turns into a writer."""

from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from metaballs_cli import ffmpeg
from metaballs_cli.arrays import Bytes
from metaballs_cli.errors import RenderError
from metaballs_cli.export.formats import BEST_QUALITY, DEFAULT_QUALITY
from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.video import keyframes
from metaballs_cli.export.video.sound import Track
from metaballs_cli.export.yuv import BT601, BT709, yuv420
from metaballs_cli.look.chain import Look
from metaballs_cli.look.frames import Frame, PaletteFrame, unpack
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.schedule import Results
from metaballs_cli.scene.model import Scene

# The pixels are sRGB. Told BT.709's transfer, Safari would lighten them, and they would not match the page.
SRGB_TRANSFER = "iec61966-2-1"
CENTERED_CHROMA = ["-chroma_sample_location", "center"]
ROUGH_TIMESCALE = 10_000  # ticks a second
PAL8_COLORS = 256
BGRA = [2, 1, 0, 3]
MATRICES = {"bt709": BT709, "smpte170m": BT601}  # by ffmpeg's names


class Encoding(NamedTuple):
    """What a codec needs to know of a clip."""

    scene: Scene
    quality: int
    frames: int
    alpha: bool
    flat: bool
    from_rgb: bool  # ffmpeg converts the frames to YUV, which otherwise we have done


class Codec(NamedTuple):
    encoder: str
    options: Callable[[Encoding], list[str]]
    muxer: str
    muxer_options: Callable[[Fraction], list[str]] | None  # at a frame rate
    pixels: str
    pixels_with_alpha: str | None = None
    matrix: str = "bt709"
    transfer: str = SRGB_TRANSFER
    full_chroma: bool = False  # otherwise 4:2:0
    keyframe_ramp: tuple[keyframes.Refinement, ...] = ()  # for an encoder whose keyframes would show


class Feed(NamedTuple):
    """How frames are handed to ffmpeg."""

    pixel_format: str
    convert: Callable[[Frame], Bytes]


def on_scale(quality: int, *, worst: float, default: float, best: float) -> str:
    """Our quality as a number on an encoder's own scale."""
    number = np.interp(quality, (1, DEFAULT_QUALITY, BEST_QUALITY), (worst, default, best))
    return str(round(float(number)))


def timescale_for(fps: Fraction) -> int:
    """Ticks a second, such that every frame lasts a whole number of them."""
    return fps.numerator * max(1, ROUGH_TIMESCALE // fps.numerator)


def quicktime_options(fps: Fraction, flags: str) -> list[str]:
    return ["-movflags", flags, "-video_track_timescale", str(timescale_for(fps))]


def container_arguments(codec: Codec, fps: Fraction) -> list[str]:
    """For encoding and for joining alike."""
    options = codec.muxer_options(fps) if codec.muxer_options else []
    return [*options, "-fflags", "+bitexact", "-f", codec.muxer]


def beside_the_picture(record: str, sound: Track | None, folder: Path) -> list[str]:
    """The other inputs, which follow the picture's, and what the output takes from each."""
    arguments = ffmpeg.metadata_input(record, folder)
    if sound:
        arguments += sound.input_arguments()
    arguments += ["-map", "0:v", "-map_metadata", "1"]
    return [*arguments, *sound.output_arguments()] if sound else arguments


def _color_flags(codec: Codec) -> list[str]:
    return [
        "-colorspace",
        codec.matrix,
        "-color_primaries",
        "bt709",
        "-color_trc",
        codec.transfer,
        "-color_range",
        "tv",
    ]


def tagging_filter(codec: Codec) -> str:
    """ffmpeg 9 takes the colour tags from the frames, and older ones from the flags."""
    return f"setparams=colorspace={codec.matrix}:color_primaries=bt709:color_trc={codec.transfer}:range=tv"


def codec_arguments(codec: Codec, encoding: Encoding) -> list[str]:
    pixels = codec.pixels
    if encoding.alpha and codec.pixels_with_alpha:
        pixels = codec.pixels_with_alpha
    options = codec.options(encoding)
    filters = []
    if encoding.from_rgb:  # straight from a palette, ffmpeg 7 would use BT.601 whatever it is told
        filters.append("format=rgba" if encoding.alpha else "format=rgb0")
        filters += [f"scale=out_color_matrix={codec.matrix}:out_range=tv", f"format={pixels}"]
    filters.append(tagging_filter(codec))
    if codec.keyframe_ramp:
        filters += keyframes.easing_filters(codec.keyframe_ramp, encoding.frames)
        options += ["-g", str(keyframes.INTERVAL)]
    if not codec.full_chroma:
        options += CENTERED_CHROMA
    return ["-vf", ",".join(filters), "-c:v", codec.encoder, *options, "-pix_fmt", pixels, *_color_flags(codec)]


def _pal8(frame: Frame) -> Bytes:
    """The indices, then a full palette. It is a quarter of RGBA's bytes."""
    if not isinstance(frame, PaletteFrame):
        raise TypeError("only a palette frame can be sent as pal8")
    colors = unpack(np.resize(frame.palette, PAL8_COLORS))[:, BGRA]
    return np.concatenate([frame.over(frame.whole).ravel(), colors.ravel()])


def _feed_for(codec: Codec, look: Look) -> Feed:
    alpha = look.transparent
    if not codec.full_chroma:
        return Feed(
            "yuva420p" if alpha else "yuv420p", lambda frame: yuv420(frame, MATRICES[codec.matrix], alpha=alpha)
        )
    if look.true_color:
        return Feed("rgba" if alpha else "rgb0", lambda frame: frame.channels(4))
    return Feed("pal8", _pal8)


def encoding_of(codec: Codec, job: Job) -> Encoding:
    return Encoding(
        scene=job.clip.scene,
        quality=job.quality or DEFAULT_QUALITY,
        frames=job.clip.count,
        alpha=job.clip.look.transparent,
        flat=job.clip.look.flat,
        from_rgb=codec.full_chroma,
    )


def _input_arguments(codec: Codec, clip: Clip, feed: Feed) -> list[str]:
    width, height = clip.size
    arguments = ["-filter_threads", str(clip.jobs), "-f", "rawvideo", "-pix_fmt", feed.pixel_format]
    arguments += ["-s", f"{width}x{height}", "-framerate", str(clip.fps)]
    if not codec.full_chroma:  # tagging the input too stops ffmpeg from converting it
        arguments += [*_color_flags(codec), *CENTERED_CHROMA]
    return [*arguments, "-i", "pipe:0"]


def encode(codec: Codec, job: Job, stream_arguments: list[str]) -> None:
    """Feed the clip to ffmpeg. `stream_arguments` come between the picture's input and the container."""
    clip = job.clip
    feed = _feed_for(codec, clip.look)
    arguments = [*_input_arguments(codec, clip, feed), *stream_arguments, "-threads", str(clip.jobs)]
    arguments += [*container_arguments(codec, clip.fps), ffmpeg.address(job.outlet.path)]
    with closing(clip.map(lambda shot: feed.convert(shot.frame), results=Results.RAW)) as frames:
        ffmpeg.run(arguments, (frame.data for frame in frames))
    if not job.outlet.path.exists() or not job.outlet.path.stat().st_size:
        raise RenderError("ffmpeg finished without writing anything")


def _write(codec: Codec, job: Job) -> None:
    other_inputs = beside_the_picture(job.record.text, job.sound, job.outlet.scratch)
    encode(codec, job, [*other_inputs, *codec_arguments(codec, encoding_of(codec, job))])


def writer_of(codec: Codec, check: Callable[[Scene], list[str]] | None = None) -> Writer:
    return Writer(partial(_write, codec), container_arguments=partial(container_arguments, codec), check=check)
