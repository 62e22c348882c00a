"""Animated AVIF, through ffmpeg. libaom is the one AV1 encoder that the bundled ffmpeg has on every platform.

Alpha is a second, grey stream. The record is a box of our own at the end, since ffmpeg's muxer writes no metadata.
"""

from metaballs_cli import ffmpeg
from metaballs_cli.errors import RenderError
from metaballs_cli.export import video
from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.metadata import as_xmp
from metaballs_cli.export.record import BOX_HEADER, XMP_UUID
from metaballs_cli.export.video import keyframes
from metaballs_cli.scene.model import Scene

ENCODER = "libaom-av1"
MUXER = "avif"
MOVING = ["-usage", "realtime", "-cpu-used", "6", "-lag-in-frames", "0", "-g", str(keyframes.INTERVAL)]
STILL = ["-usage", "allintra", "-cpu-used", "6", "-still-picture", "1"]
LEAST_TILED_WIDTH = 1280


def _options(encoding: video.Encoding) -> list[str]:
    is_still = encoding.frames == 1
    default_crf = 12 if is_still else 24  # a still is looked at for longer
    crf = video.on_scale(encoding.quality, worst=63, default=default_crf, best=2)
    options = [*(STILL if is_still else MOVING), "-b:v", "0", "-crf", crf, "-row-mt", "1"]
    if encoding.scene.output_size[0] >= LEAST_TILED_WIDTH:
        options += ["-tile-columns", "1"]  # two halves, which threads share better than rows
    return options


AV1 = video.Codec(
    encoder=ENCODER,
    options=_options,
    muxer=MUXER,
    muxer_options=lambda fps: ["-movie_timescale", str(video.timescale_for(fps))],
    pixels="yuv420p",
    matrix="smpte170m",  # BT.601. With BT.709, libavif shows a strong blue 7 levels too dark
)


def _stream_arguments(encoding: video.Encoding) -> list[str]:
    color = f"format={AV1.pixels},{video.tagging_filter(AV1)}"
    if not encoding.alpha:
        return ["-vf", color]
    # Alpha has the full range, and no colours to describe.
    alpha = "alphaextract,setparams=colorspace=unknown:color_primaries=unknown:color_trc=unknown:range=pc"
    graph = f"[0:v]split[for_color][for_alpha];[for_color]{color}[color];[for_alpha]{alpha}[alpha]"
    return ["-filter_complex", graph, "-map", "[color]", "-map", "[alpha]"]


def _record_box(record: str) -> bytes:
    contents = XMP_UUID + as_xmp(record).encode()
    return BOX_HEADER.pack(BOX_HEADER.size + len(contents), b"uuid") + contents


def write(job: Job) -> None:
    encoding = video.encoding_of(AV1, job)
    arguments = [*_stream_arguments(encoding), "-c:v", ENCODER, *_options(encoding), "-loop", str(job.plays)]
    video.encode(AV1, job, arguments)
    if job.record.text:
        with job.outlet.path.open("ab") as file:
            file.write(_record_box(job.record.text))


def _check_ffmpeg(scene: Scene) -> list[str]:
    for listing, name in (("-encoders", ENCODER), ("-muxers", MUXER)):
        if name.encode() not in ffmpeg.run([listing]).split():
            raise RenderError(
                f"AVIF needs ffmpeg 6 or later with libaom, and {ffmpeg.executable()} lacks {name}. "
                "Set IMAGEIO_FFMPEG_EXE to one that has it, or write .webp or .webm"
            )
    return []


WRITER = Writer(write, check=_check_ffmpeg)
