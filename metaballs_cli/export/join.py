"""Joining the shards of one video, without encoding their picture again."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from metaballs_cli import ffmpeg
from metaballs_cli.errors import InputError
from metaballs_cli.export import record
from metaballs_cli.export.formats import FORMATS, Can, names_that
from metaballs_cli.export.metadata import Record, identity_of
from metaballs_cli.export.outlet import writing
from metaballs_cli.export.video import beside_the_picture
from metaballs_cli.export.video.seams import append_part, seams_of
from metaballs_cli.export.video.sound import Track, samples_of
from metaballs_cli.pipeline.clip import Clip

MICROSECONDS_A_SECOND = 10**6
REORDERED_FRAMES = 2  # by which H.264 is decoded ahead of its showing


class Piece(NamedTuple):
    """What a shard's record says of its place in the clip."""

    clip: str  # a hash of all that the pieces must share
    format: str
    fps: str
    start: int
    stop: int
    frames: int  # in the whole clip
    has_sound: bool = False
    seams: str = ""  # the ends of its sound


class Part(NamedTuple):
    piece: Piece
    file: Path
    container: str
    scene: dict[str, Any] | None


def piece_of(clip: Clip, format: str, sound: Track | None) -> Piece:
    return Piece(
        clip=identity_of(clip),
        format=format,
        fps=str(clip.fps),
        start=clip.span.start,
        stop=clip.span.stop,
        frames=clip.scene.output_frames,
        has_sound=sound is not None,
        seams=seams_of(sound.file) if sound else "",
    )


def _piece_in(contents: dict[str, Any]) -> Piece | None:
    """None unless the record holds a piece that makes sense."""
    try:
        piece = Piece(**contents["piece"])
        has_right_types = [type(value) for value in piece] == list(Piece.__annotations__.values())
        if has_right_types and Fraction(piece.fps) > 0:
            return piece
    except KeyError, TypeError, ValueError, ZeroDivisionError:
        pass
    return None


def _count_frames(file: Path, container: str) -> int:
    source = ["-f", container, "-i", ffmpeg.address(file)]
    listing = ffmpeg.run([*source, "-an", "-c", "copy", "-f", "framecrc", "pipe:1"])
    return len([line for line in listing.splitlines() if not line.startswith(b"#")])


def _read_part(file: Path) -> Part:
    try:
        with file.open("rb") as stream:
            container = record.container_of(stream.read(record.HEAD_BYTES))
            if container is None or container not in record.VIDEO_CONTAINERS:
                raise InputError(f"{file} is not a video; join takes {names_that(Can.JOIN)}")
            contents = record.read(stream, container, name=str(file), file=file)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    piece = _piece_in(contents)
    if piece is None:
        raise InputError(f"{file} is not a shard; make the parts with `metaballs render --shard I/N`")
    found = _count_frames(file, container)
    expected = piece.stop - piece.start
    if found != expected:
        raise InputError(f"{file} is cut short: it has {found} of its {expected} frames")
    return Part(piece, file, container, contents.get("scene"))


def _check_one_clip(parts: list[Part]) -> None:
    first = parts[0]
    for part in parts:
        if part.piece.clip != first.piece.clip or part.piece.format != first.piece.format:
            raise InputError(f"{first.file} and {part.file} are from different scenes or settings")


def _check_whole(parts: list[Part]) -> None:
    reached = 0
    last = parts[0]
    for part in parts:
        if part.piece.start < reached:
            raise InputError(f"{part.file} repeats frames of {last.file}, from frame {part.piece.start}")
        if part.piece.start > reached:
            raise InputError(f"frames {reached}:{part.piece.start} are missing, before {part.file}")
        reached = part.piece.stop
        last = part
    if reached != last.piece.frames:
        raise InputError(f"frames {reached}:{last.piece.frames} are missing, after {last.file}")


def _container_arguments(piece: Piece, output: str) -> list[str]:
    format = FORMATS.get(piece.format)
    if format and Path(output).suffix.lower() == format.suffix:
        arguments_at = format.load().container_arguments
        if arguments_at:
            return arguments_at(Fraction(piece.fps))
    raise InputError(f"the parts are {piece.format}, and join does not re-encode; name the output NAME.{piece.format}")


def _playlist(parts: list[Part]) -> str:
    """For ffmpeg's concat. Durations are rounded on the running total, so that the errors never add up."""
    fps = Fraction(parts[0].piece.fps)
    entries = []
    for part in parts:
        name = ffmpeg.address(part.file)
        if "\r" in name or "\n" in name:
            raise InputError(f"ffmpeg cannot join a file with a line break in its name: {name!r}")
        escaped = name.replace("'", r"'\''")
        start = round(part.piece.start / fps * MICROSECONDS_A_SECOND)
        stop = round(part.piece.stop / fps * MICROSECONDS_A_SECOND)
        # Without the inpoint and -copyts, the lead-in of lossy sound would delay the picture.
        entries.append(f"file '{escaped}'\ninpoint 0\nduration {stop - start}us\n")
    return "".join(entries)


def _decoding_times(parts: list[Part]) -> list[str]:
    """A part too short to reorder is not decoded ahead, so its times would collide with the next part's."""
    if all(part.piece.stop - part.piece.start > REORDERED_FRAMES for part in parts):
        return []
    frame = f"({1 / Fraction(parts[0].piece.fps)})/TB"
    return ["-bsf:v", f"setts=pts=PTS:dts=(N-{REORDERED_FRAMES})*{frame}:duration={frame}"]


def _joined_sound(parts: list[Part], folder: Path) -> Track | None:
    """Packets of lossy sound do not end where frames do, so it is decoded, to be encoded again as one track."""
    first = parts[0].piece
    codec = FORMATS[first.format].sound
    if not (first.has_sound and codec):
        return None
    file = folder / "sound.raw"
    for part in parts:
        samples = samples_of(range(part.piece.start, part.piece.stop), Fraction(first.fps))
        try:
            append_part(part.file, part.container, file, samples=len(samples), seams=part.piece.seams)
        except ValueError, ffmpeg.Failure:
            raise InputError(f"the sound of {part.file} is missing or damaged; render that part again") from None
    return Track(file, codec)


def join(output: str, files: Sequence[Path]) -> tuple[int, int]:
    """Returns the frames and the bytes written. The parts may come in any order."""
    parts = sorted(map(_read_part, files), key=lambda part: part.piece.start)
    _check_one_clip(parts)
    _check_whole(parts)
    first = parts[0]
    container = _container_arguments(first.piece, output)
    playlist = _playlist(parts)
    with writing(output, files) as outlet:
        playlist_file = outlet.scratch / "parts.txt"
        playlist_file.write_text(playlist, encoding="utf-8", errors="surrogateescape")
        source = ["-copyts", "-f", "concat", "-safe", "0", "-auto_convert", "0", "-i", ffmpeg.address(playlist_file)]
        others = beside_the_picture(Record(first.scene).text, _joined_sound(parts, outlet.scratch), outlet.scratch)
        picture = ["-c:v", "copy", *_decoding_times(parts)]
        ffmpeg.run([*source, *others, *picture, *container, ffmpeg.address(outlet.path)])
    return first.piece.frames, outlet.bytes
