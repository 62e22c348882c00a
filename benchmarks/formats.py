"""Each format's whole command and, where ffmpeg encodes, ffmpeg alone on the same frames with the same flags."""

from pathlib import Path

from measure import BENCH, metaballs, row, side_by_side, table

from metaballs_cli import load_scene, render
from metaballs_cli.export import ffmpeg
from metaballs_cli.export.formats import DEFAULT_QUALITY, FORMATS, Can
from metaballs_cli.export.video import Encoding, codec_arguments, container_arguments


def alone(format: str, source: str, alpha: bool, folder: Path) -> tuple[list[str], Path]:
    """ffmpeg reading the finished frames from a file."""
    scene = load_scene(BENCH, background="transparent" if alpha else None)
    render(scene, raw := folder / f"frames.{source}")
    layout = (
        []
        if source == "y4m"
        else ["-f", "rawvideo", "-pix_fmt", "rgba" if alpha else "rgb0", "-s", "1920x1080", "-r", "50"]
    )
    encoding = Encoding(format, DEFAULT_QUALITY, scene.frames, alpha=alpha, flat=True, from_rgb=source != "y4m")
    arguments = [*codec_arguments(encoding), *container_arguments(format, scene.fps)]
    output = folder / f"alone.{format}"
    return [ffmpeg.executable(), "-v", "error", "-y", *layout, "-i", str(raw), *arguments, str(output)], output


def run(folder: Path) -> None:
    table("Formats: bench.toml", "Format", "Time", "Size", "Memory", "Times ffmpeg alone, given RGB", "given YUV")
    cases = [(name, False) for name in FORMATS] + [(name, True) for name in ("gif", "webp", "webm", "mov")]
    for name, alpha in cases:
        format, flags = FORMATS[name], "--background transparent" * alpha + "--size 128" * (name == "spritesheet")
        output = folder / f"out{format.suffix}"
        runs = [
            (
                metaballs(f"render --scene {BENCH} {flags} --format {name} {'-' if Can.RAW in format.can else output}"),
                output,
            )
        ]
        if Can.JOIN in format.can:
            runs += [
                alone(name, source, alpha, folder) for source in ("rgba", "y4m")[: 1 if alpha or name == "mov" else 2]
            ]
        ours, *floors = side_by_side(*runs, repeats=1 if name == "mov" else 2)
        ratios = [f"{ours.seconds / floor.seconds:.2f}x" for floor in floors] + ["", ""]
        size = f"{ours.bytes / 1e6:.2f} MB" if ours.bytes else ""
        row(f"{name} {flags and f'`{flags}`'}", f"{ours.seconds:.2f} s", size, f"{ours.megabytes:.0f} MB", *ratios[:2])
