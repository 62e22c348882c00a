"""Joining the shards of one video, without encoding them again."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from metaballs_cli.errors import InputError
from metaballs_cli.export import ffmpeg, record
from metaballs_cli.export.formats import FORMATS, Can, names_that
from metaballs_cli.export.outlet import writing
from metaballs_cli.export.video import container_arguments
from metaballs_cli.pipeline.clip import Clip


class Piece(NamedTuple):
    clip: str  # a hash of all that the pieces must share
    format: str
    fps: str
    start: int
    stop: int
    frames: int  # in the whole clip


class Part(NamedTuple):
    piece: Piece
    file: Path
    scene: dict[str, Any] | None


def piece_of(clip: Clip, format: str) -> Piece:
    return Piece(record.identity_of(clip), format, str(clip.fps), clip.span.start, clip.span.stop, clip.scene.frames)


def _read_part(file: Path) -> Part:
    try:
        with file.open("rb") as stream:
            container = record.container_of(stream.read(record.HEAD_BYTES))
            if container not in ("mov", "matroska"):
                raise InputError(f"{file} is not a video; join takes {names_that(Can.JOIN)}")
            contents = record.read(stream, container, str(file), file)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    try:
        piece = Piece(**contents["piece"])
        if [*map(type, piece)] != [str, str, str, int, int, int] or Fraction(piece.fps) <= 0:
            raise ValueError
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        raise InputError(f"{file} is not a shard; make the parts with `metaballs render --shard I/N`") from None
    packets = ffmpeg.run(["-f", container, "-i", ffmpeg.address(file), "-c", "copy", "-f", "framecrc", "pipe:1"])
    if (found := sum(not line.startswith(b"#") for line in packets.splitlines())) != piece.stop - piece.start:
        raise InputError(f"{file} is cut short: it has {found} of its {piece.stop - piece.start} frames")
    return Part(piece, file, contents.get("scene"))


def _check_whole(parts: list[Part]) -> None:
    reached, last = 0, parts[0]
    for part in parts:
        if (part.piece.clip, part.piece.format) != (last.piece.clip, last.piece.format):
            raise InputError(f"{last.file} and {part.file} are from different scenes or settings")
    for part in parts:
        if part.piece.start < reached:
            raise InputError(f"{part.file} repeats frames of {last.file}, from frame {part.piece.start}")
        if part.piece.start > reached:
            raise InputError(f"frames {reached}:{part.piece.start} are missing, before {part.file}")
        reached, last = part.piece.stop, part
    if reached != last.piece.frames:
        raise InputError(f"frames {reached}:{last.piece.frames} are missing, after {last.file}")


def join(output: str, files: Sequence[Path]) -> tuple[int, int]:
    """Returns the frames and the bytes written. The parts may come in any order."""
    parts = sorted(map(_read_part, files), key=lambda part: part.piece.start)
    _check_whole(parts)
    format, fps = parts[0].piece.format, Fraction(parts[0].piece.fps)
    if format not in FORMATS or Path(output).suffix.lower() != FORMATS[format].suffix:
        raise InputError(f"the parts are {format}, and join does not re-encode; name the output NAME.{format}")
    listing, elapsed = [], 0
    for part in parts:
        if set(name := ffmpeg.address(part.file)) & set("\r\n"):
            raise InputError(f"ffmpeg cannot join a file with a line break in its name: {name!r}")
        microseconds = round(part.piece.stop / fps * 10**6) - elapsed
        elapsed += microseconds
        listing.append("file '{}'\nduration {}us\n".format(name.replace("'", r"'\''"), microseconds))
    with writing(output, files) as outlet:
        (outlet.scratch / "parts.txt").write_text("".join(listing), encoding="utf-8", errors="surrogateescape")
        arguments = [
            "-f",
            "concat",
            "-safe",
            "0",
            "-auto_convert",
            "0",
            "-i",
            ffmpeg.address(outlet.scratch / "parts.txt"),
        ]
        arguments += [*ffmpeg.metadata_arguments(record.Record(parts[0].scene).text(), outlet.scratch), "-c", "copy"]
        ffmpeg.run([*arguments, *container_arguments(format, fps), ffmpeg.address(outlet.path)])
    return parts[0].piece.frames, outlet.bytes
