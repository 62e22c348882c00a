"""The output formats and what each can hold. Importing this does not import numpy."""

from enum import Flag, auto
from typing import NamedTuple

from metaballs_cli import limits


class Can(Flag):
    ALPHA = auto()
    PLAYS = auto()  # counts its plays
    QUALITY = auto()
    SHRINK = auto()  # takes --max-size
    STREAM = auto()  # is written from start to end, so it can go to a pipe
    RAW = auto()  # has no timing of its own
    STILL = auto()
    JOIN = auto()


class Format(NamedTuple):
    name: str
    suffix: str
    writer: str  # "module.function" in this package
    can: Can
    most_fps: int | None = None
    longest_side: int = limits.SIDE
    even_sides: bool = False


_IMAGE = Can.ALPHA | Can.PLAYS | Can.SHRINK
_VIDEO = Can.QUALITY | Can.SHRINK | Can.JOIN
_RAW = Can.RAW | Can.STREAM | Can.PLAYS

# Browsers slow down any animated image whose delay is 10 ms or less, hence `most_fps`.
FORMATS = {
    format.name: format
    for format in (
        Format("gif", ".gif", "gif.write", _IMAGE | Can.STREAM, most_fps=50),
        Format("webp", ".webp", "webp.write", _IMAGE | Can.QUALITY, most_fps=90, longest_side=16_383),
        Format("apng", ".apng", "apng.write", _IMAGE | Can.STREAM, most_fps=90),
        Format("mp4", ".mp4", "video.write", _VIDEO, even_sides=True),
        Format("webm", ".webm", "video.write", _VIDEO | Can.ALPHA),
        Format("mov", ".mov", "video.write", _VIDEO | Can.ALPHA),
        Format("png", ".png", "png.write_still", Can.ALPHA | Can.STILL | Can.STREAM | Can.SHRINK),
        Format("spritesheet", ".png", "spritesheet.write", Can.ALPHA),
        Format("svg", ".svg", "svg.write", Can.ALPHA | Can.STILL | Can.STREAM),
        Format("nut", ".nut", "raw.write", _RAW | Can.ALPHA),
        Format("y4m", ".y4m", "raw.write", _RAW),
        Format("gray", ".gray", "raw.write", _RAW),
        Format("rgb", ".rgb", "raw.write", _RAW),
        Format("rgba", ".rgba", "raw.write", _RAW | Can.ALPHA),
    )
}
DEFAULT_QUALITY = 80


def names_that(can: Can) -> str:
    return ", ".join(format.name for format in FORMATS.values() if can in format.can)
