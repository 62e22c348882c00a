"""H.264, VP9 and ProRes 4444, through ffmpeg."""

from collections.abc import Callable
from contextlib import closing
from fractions import Fraction

import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.errors import RenderError
from metaballs_cli.export import ffmpeg
from metaballs_cli.export.formats import DEFAULT_QUALITY
from metaballs_cli.export.job import Job
from metaballs_cli.export.yuv import yuv420
from metaballs_cli.shading.frame import Frame, unpack

COLOR_TAGS = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"]
# ffmpeg 9 takes the tags from the frames, and older ones from the flags.
TAG_FILTER = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"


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


def codec_arguments(format: str, quality: int, alpha: bool, flat: bool, from_rgb: bool) -> list[str]:
    if format == "mp4":
        pixels, codec = "yuv420p", ["libx264", "-preset", "veryfast"]
        if flat:  # look-ahead and texture tuning double the time and gain nothing on flat colour
            codec += [
                "-qp",
                _scaled(quality, 51, 26, 8),
                "-x264-params",
                "psy=0:weightp=0:scenecut=0:b-adapt=0:bframes=1",
            ]
        else:
            codec += ["-crf", _scaled(quality, 44, 18, 6)]
    elif format == "webm":
        pixels = "yuva420p" if alpha else "yuv420p"
        codec = ["libvpx-vp9", "-b:v", "0", "-crf", _scaled(quality, 63, 30 if flat else 24, 4)]
        codec += ["-deadline", "realtime", "-cpu-used", "6", "-row-mt", "1", "-auto-alt-ref", "0"]
        codec += ["-tune-content", "screen"] * flat
    else:
        pixels = "yuva444p10le" if alpha else "yuv444p10le"
        codec = ["prores_ks", "-profile:v", "4444", "-vendor", "apl0", "-qscale:v", _scaled(quality, 32, 4, 1)]
    convert = f"scale=out_color_matrix=bt709:out_range=tv,format={pixels}," if from_rgb else ""
    siting = [] if format == "mov" else ["-chroma_sample_location", "center"]
    return ["-vf", convert + TAG_FILTER, "-c:v", *codec, "-pix_fmt", pixels, *siting, *COLOR_TAGS]


def _with_palette(frame: Frame) -> Array:
    """ffmpeg's pal8: the indices, then 256 colours as blue, green, red and alpha. It is a quarter of RGBA's bytes."""
    assert frame.palette is not None
    colors = unpack(np.resize(frame.palette, 256))[:, [2, 1, 0, 3]]
    return np.concatenate([frame.over(frame.whole).ravel(), colors.ravel()])


def write(job: Job) -> None:
    clip, format, alpha = job.clip, job.format.name, job.clip.renderer.transparent
    from_rgb = format == "mov"
    convert: Callable[[Frame], Array]
    if not from_rgb:
        layout, convert = "yuva420p" if alpha else "yuv420p", lambda frame: yuv420(frame, alpha)
    elif clip.renderer.true_color:
        layout, convert = "rgba" if alpha else "rgb0", lambda frame: frame.channels(4)
    else:
        layout, convert = "pal8", _with_palette
    arguments = ["-f", "rawvideo", "-pix_fmt", layout, "-s", "{}x{}".format(*clip.size), "-framerate", str(clip.fps)]
    # Tagging the input too stops ffmpeg from converting it.
    arguments += [*([] if from_rgb else [*COLOR_TAGS, "-chroma_sample_location", "center"]), "-i", "pipe:0"]
    arguments += ffmpeg.metadata_arguments(job.record, job.outlet.scratch)
    arguments += codec_arguments(format, job.quality or DEFAULT_QUALITY, alpha, clip.renderer.flat, from_rgb)
    arguments += [*container_arguments(format, clip.fps), ffmpeg.address(job.outlet.path)]
    with closing(clip.map(lambda shot: convert(shot.frame))) as frames:
        ffmpeg.run(arguments, (frame.data for frame in frames))
    if not job.outlet.path.exists() or not job.outlet.path.stat().st_size:
        raise RenderError("ffmpeg finished without writing anything")
