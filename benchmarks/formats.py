"""Each format's whole command and, where ffmpeg encodes, ffmpeg alone on the same frames with the same flags."""

from pathlib import Path

from measure import BENCH, metaballs, on_one_core, one_on_each_core, row, side_by_side, table

from metaballs_cli import ffmpeg, load_scene, render
from metaballs_cli.export.avif import AV1
from metaballs_cli.export.formats import DEFAULT_QUALITY, FORMATS, Can, Format
from metaballs_cli.export.video import Codec, Encoding, codec_arguments, container_arguments
from metaballs_cli.export.video.h264 import H264
from metaballs_cli.export.video.prores import PRORES
from metaballs_cli.export.video.vp9 import VP9

CODECS = {"mp4": H264, "webm": VP9, "avif": AV1, "mov": PRORES}


def alone(codec: Codec, folder: Path) -> tuple[list[str], Path]:
    """ffmpeg reading the finished frames from a file: YUV, or RGB for a codec whose chroma Y4M cannot hold."""
    scene = load_scene(BENCH)
    from_rgb = codec.full_chroma
    frames = folder / ("frames.rgba" if from_rgb else "frames.y4m")
    render(scene, frames)
    command = [ffmpeg.executable(), "-v", "error", "-y"]
    if from_rgb:
        width, height = scene.size
        command += ["-f", "rawvideo", "-pix_fmt", "rgb0", "-s", f"{width}x{height}", "-r", str(scene.fps)]
    encoding = Encoding(scene, quality=DEFAULT_QUALITY, frames=scene.frames, alpha=False, flat=True, from_rgb=from_rgb)
    output = folder / f"alone.{codec.muxer}"
    command += ["-i", str(frames), *codec_arguments(codec, encoding), *container_arguments(codec, scene.fps)]
    return [*command, str(output)], output


def command_for(format: Format, flags: str, stem: Path) -> tuple[list[str], Path]:
    """The command, and the file or folder that it writes."""
    output = stem.with_suffix(format.suffix)
    target = output
    if Can.RAW in format.can:
        target = Path("-")
    elif Can.STILL in format.can:
        output = stem
        target = output / f"%04d{format.suffix}"
    return metaballs(f"render --scene {BENCH} {flags} --format {format.name} {target}"), output


def separate_parts(format: Format, flags: str, folder: Path) -> tuple[list[str], Path]:
    """A share of the frames on each core, in commands that share nothing. It shows what the cores can give."""

    def part(number: int, count: int) -> list[str]:
        command, _ = command_for(format, f"{flags} --shard {number}/{count}", folder / str(number))
        return command

    return one_on_each_core(part), folder


def measure_format(format: Format, folder: Path) -> None:
    flags = "--size 128" if format.atlas_suffix else ""  # every frame must fit in one picture
    command, output = command_for(format, flags, folder / "out")
    runs = [(command, output), (on_one_core(command), output), separate_parts(format, flags, folder / "parts")]
    if format.name in CODECS:
        runs.append(alone(CODECS[format.name], folder))
    ours, one_core, parts, *encoder = side_by_side(*runs)
    row(
        f"{format.name} `{flags}`" if flags else format.name,
        f"{ours.seconds:.2f} s",
        f"{ours.bytes / 1e6:.2f} MB" if ours.bytes else "",
        f"{ours.megabytes:.0f} MB",
        f"{one_core.seconds / ours.seconds:.2f}x",
        f"{one_core.seconds / parts.seconds:.2f}x",
        f"{ours.seconds / encoder[0].seconds:.2f}x" if encoder else "",
    )


def run(folder: Path) -> None:
    gains = ("Gain from all cores", "Gain from separate parts")
    table("Formats: bench.toml", "Format", "Time", "Size", "Memory", *gains, "Against ffmpeg alone")
    for format in FORMATS.values():
        if not format.sticker:  # which cannot hold this scene
            measure_format(format, folder)
