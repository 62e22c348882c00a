"""H.264, VP9 and ProRes 4444, through ffmpeg."""

from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.errors import RenderError
from metaballs_cli.export import ffmpeg, keyframes
from metaballs_cli.export.formats import DEFAULT_QUALITY
from metaballs_cli.export.job import Job
from metaballs_cli.export.yuv import BT709, yuv420
from metaballs_cli.look.frames import Frame, unpack

# The pixels are sRGB. Told BT.709's transfer, Safari would lighten them, and they would not match the page.
# ProRes goes to editors, and its frame header has no code for sRGB.
TRANSFERS = {"mp4": "iec61966-2-1", "webm": "iec61966-2-1", "mov": "bt709"}
# Look-ahead and texture tuning double the time and gain nothing on flat colour. What is left is a constant quantizer,
# but `-qp` ignores regions of interest, and so does an `aq-strength` of 0.
X264_FLAT = "psy=0:weightp=0:b-adapt=0:bframes=1:mbtree=0:rc-lookahead=0:qcomp=1:aq-strength=0.01"


class Encoding(NamedTuple):
    format: str
    quality: int
    frames: int
    alpha: bool
    flat: bool
    from_rgb: bool


def _color_flags(format: str) -> list[str]:
    return ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", TRANSFERS[format], "-color_range", "tv"]


def _scaled(quality: int, worst: float, default: float, best: float) -> str:
    return str(round(float(np.interp(quality, (1, DEFAULT_QUALITY, 100), (worst, default, best)))))


def container_arguments(format: str, fps: Fraction) -> list[str]:
    """For encoding and for joining alike."""
    common = ["-fflags", "+bitexact", "-f", format]
    if format == "webm":
        return common
    # A QuickTime comment is cut at 64 KB unless it is stored as a key.
    flags = "+faststart+use_metadata_tags" if format == "mov" else "+faststart"
    timescale = fps.numerator * max(1, 10_000 // fps.numerator)
    return ["-movflags", flags, "-video_track_timescale", str(timescale), *common]


def _encoder(encoding: Encoding) -> tuple[str, str, list[str]]:
    """Its name, its pixel format and its options."""
    quality = encoding.quality
    if encoding.format == "mp4":
        options = ["-preset", "veryfast", "-sc_threshold", "0"]
        if encoding.flat:
            options += ["-crf", _scaled(quality, 51, 26, 8), "-x264-params", X264_FLAT]
        else:
            options += ["-crf", _scaled(quality, 44, 18, 6)]
        return "libx264", "yuv420p", options
    if encoding.format == "webm":
        options = ["-b:v", "0", "-crf", _scaled(quality, 63, 30 if encoding.flat else 24, 4)]
        options += ["-deadline", "realtime", "-cpu-used", "6", "-row-mt", "1", "-auto-alt-ref", "0"]
        options += ["-lag-in-frames", "0"]  # or a region of interest would land on an earlier frame
        if encoding.flat:
            options += ["-tune-content", "screen"]
        return "libvpx-vp9", "yuva420p" if encoding.alpha else "yuv420p", options
    options = ["-profile:v", "4444", "-vendor", "apl0", "-qscale:v", _scaled(quality, 32, 4, 1)]
    return "prores_ks", "yuva444p10le" if encoding.alpha else "yuv444p10le", options


def codec_arguments(encoding: Encoding) -> list[str]:
    encoder, pixels, options = _encoder(encoding)
    filters = []
    if encoding.from_rgb:  # straight from a palette, ffmpeg 7 would use BT.601 whatever it is told
        filters.append("format=rgba" if encoding.alpha else "format=rgb0")
        filters += ["scale=out_color_matrix=bt709:out_range=tv", f"format={pixels}"]
    # ffmpeg 9 takes the tags from the frames, and older ones from the flags.
    filters.append(f"setparams=colorspace=bt709:color_primaries=bt709:color_trc={TRANSFERS[encoding.format]}:range=tv")
    if encoding.format != "mov":  # ProRes has only keyframes, and full chroma
        filters += keyframes.easing_filters(encoder, encoding.frames)
        options += ["-g", str(keyframes.INTERVAL), "-chroma_sample_location", "center"]
    return ["-vf", ",".join(filters), "-c:v", encoder, *options, "-pix_fmt", pixels, *_color_flags(encoding.format)]


def _with_palette(frame: Frame) -> Array:
    """ffmpeg's pal8: the indices, then 256 colours as blue, green, red and alpha. It is a quarter of RGBA's bytes."""
    assert frame.palette is not None
    colors = unpack(np.resize(frame.palette, 256))[:, [2, 1, 0, 3]]
    return np.concatenate([frame.over(frame.whole).ravel(), colors.ravel()])


def write(job: Job) -> None:
    clip, format, alpha = job.clip, job.format.name, job.clip.look.transparent
    from_rgb = format == "mov"
    convert: Callable[[Frame], Array]
    if not from_rgb:
        layout, convert = "yuva420p" if alpha else "yuv420p", lambda frame: yuv420(frame, BT709, alpha)
    elif clip.look.true_color:
        layout, convert = "rgba" if alpha else "rgb0", lambda frame: frame.channels(4)
    else:
        layout, convert = "pal8", _with_palette
    encoding = Encoding(
        format=format,
        quality=job.quality or DEFAULT_QUALITY,
        frames=clip.count,
        alpha=alpha,
        flat=clip.look.flat,
        from_rgb=from_rgb,
    )
    threads = str(clip.jobs)
    arguments = ["-filter_threads", threads, "-f", "rawvideo", "-pix_fmt", layout]
    arguments += ["-s", "{}x{}".format(*clip.size), "-framerate", str(clip.fps)]
    if not from_rgb:  # tagging the input too stops ffmpeg from converting it
        arguments += [*_color_flags(format), "-chroma_sample_location", "center"]
    arguments += ["-i", "pipe:0", *ffmpeg.metadata_arguments(job.record, job.outlet.scratch)]
    arguments += [*codec_arguments(encoding), "-threads", threads]
    arguments += [*container_arguments(format, clip.fps), ffmpeg.address(job.outlet.path)]
    with closing(clip.map(lambda shot: convert(shot.frame))) as frames:
        ffmpeg.run(arguments, (frame.data for frame in frames))
    if not job.outlet.path.exists() or not job.outlet.path.stat().st_size:
        raise RenderError("ffmpeg finished without writing anything")
