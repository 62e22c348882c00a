"""Each format's whole command and, where ffmpeg encodes, ffmpeg alone on the same frames with the same flags."""

from pathlib import Path

from measure import BENCH, metaballs, row, side_by_side, table

from metaballs_cli import ffmpeg, load_scene, render
from metaballs_cli.export.formats import DEFAULT_QUALITY, FORMATS, Can, Format
from metaballs_cli.export.video import Codec, Encoding, codec_arguments, container_arguments
from metaballs_cli.export.video.h264 import H264
from metaballs_cli.export.video.prores import PRORES
from metaballs_cli.export.video.vp9 import VP9

CODECS = {"mp4": H264, "webm": VP9, "mov": PRORES}
ALSO_WITH_ALPHA = ("gif", "webp", "webm", "mov")


def alone(codec: Codec, folder: Path, *, from_rgb: bool, alpha: bool) -> tuple[list[str], Path]:
    """ffmpeg reading the finished frames from a file."""
    scene = load_scene(BENCH, background="transparent" if alpha else None)
    frames = folder / ("frames.rgba" if from_rgb else "frames.y4m")
    render(scene, frames)
    command = [ffmpeg.executable(), "-v", "error", "-y"]
    if from_rgb:
        width, height = scene.size
        pixels = "rgba" if alpha else "rgb0"
        command += ["-f", "rawvideo", "-pix_fmt", pixels, "-s", f"{width}x{height}", "-r", str(scene.fps)]
    encoding = Encoding(quality=DEFAULT_QUALITY, frames=scene.frames, alpha=alpha, flat=True, from_rgb=from_rgb)
    output = folder / f"alone.{codec.muxer}"
    command += ["-i", str(frames), *codec_arguments(codec, encoding), *container_arguments(codec, scene.fps)]
    return [*command, str(output)], output


def measure_format(format: Format, folder: Path, alpha: bool) -> None:
    flags = ""
    if alpha:
        flags = "--background transparent"
    elif format.atlas_suffix:  # every frame must fit in one picture
        flags = "--size 128"
    output = folder / f"out{format.suffix}"
    target = "-" if Can.RAW in format.can else output
    runs = [(metaballs(f"render --scene {BENCH} {flags} --format {format.name} {target}"), output)]
    codec = CODECS.get(format.name)
    if codec:
        runs.append(alone(codec, folder, from_rgb=True, alpha=alpha))
        if not alpha and not codec.full_chroma:  # which Y4M cannot hold
            runs.append(alone(codec, folder, from_rgb=False, alpha=False))
    ours, *floors = side_by_side(*runs, repeats=1 if codec is PRORES else 2)  # ProRes is slow
    ratios = ["", ""]
    for column, floor in enumerate(floors):
        ratios[column] = f"{ours.seconds / floor.seconds:.2f}x"
    title = f"{format.name} `{flags}`" if flags else format.name
    size = f"{ours.bytes / 1e6:.2f} MB" if ours.bytes else ""
    row(title, f"{ours.seconds:.2f} s", size, f"{ours.megabytes:.0f} MB", *ratios)


def run(folder: Path) -> None:
    table("Formats: bench.toml", "Format", "Time", "Size", "Memory", "Times ffmpeg alone, given RGB", "given YUV")
    for format in FORMATS.values():
        if not format.sticker:  # which cannot hold this scene
            measure_format(format, folder, alpha=False)
    for name in ALSO_WITH_ALPHA:
        measure_format(FORMATS[name], folder, alpha=True)
