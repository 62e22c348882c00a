"""Everything about an output that can be settled, or refused, before frame 0."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.arrays import Size
from metaballs_cli.delivery.ranges import Range, span_of, still_of
from metaballs_cli.delivery.sticker import as_sticker
from metaballs_cli.delivery.suit import suited
from metaballs_cli.errors import InputError, shown, suggest
from metaballs_cli.export.formats import FOLDER_FORMAT, FORMATS, Can, Format, names_that
from metaballs_cli.export.job import FOR_EVER, Options
from metaballs_cli.export.outlet import STDOUT, is_pipe
from metaballs_cli.export.pattern import Pattern, names_folder
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.pipeline.cores import default_jobs
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.origins import Rank


class Rung(NamedTuple):
    """The settings of one encode, which may be lowered to fit a size."""

    size: Size
    fps: Fraction
    quality: int | None
    shades: int = EDGE_STEPS  # across an edge
    scale: int = 1

    @property
    def output_size(self) -> tuple[int, int]:
        width, height = self.size
        return width * self.scale, height * self.scale


class Plan(NamedTuple):
    scene: Scene
    format: Format
    span: range
    pattern: Pattern | None
    is_piece: bool  # part of a video, which `join` may be given
    options: Options
    notes: tuple[str, ...]

    @property
    def top(self) -> Rung:
        """The scene as it was asked for, as far as the format can play it."""
        fps = self.scene.fps
        if self.format.most_fps:
            fps = min(fps, Fraction(self.format.most_fps))
        return Rung(self.scene.size, fps, self.scene.quality, scale=self.scene.scale)


def jobs_of(jobs: int | None) -> int:
    if jobs is None:
        return default_jobs()
    if not isinstance(jobs, int) or not 1 <= jobs <= limits.JOBS:
        raise InputError(f"--jobs: must be a whole number from 1 to {limits.JOBS}, not {shown(jobs)}")
    return jobs


def _with_suffix(suffix: str) -> Format | None:
    return next((format for format in FORMATS.values() if suffix in (format.suffix, *format.spellings)), None)


def _implied_format(output: str) -> Format:
    if names_folder(output):
        return FOLDER_FORMAT
    if output == STDOUT:
        raise InputError(f"writing to - needs --format: {names_that(Can.STREAM)}")
    suffix = Path(output).suffix.lower()
    format = _with_suffix(suffix)
    if format is None:
        hint = suggest(suffix, dict.fromkeys(known.suffix for known in FORMATS.values()))
        raise InputError(f"{output}: the suffix picks the format, or a last / makes a PNG sequence. {hint}")
    return format


def _named_format(name: str, output: str) -> Format:
    format = FORMATS.get(str(name).lower())
    if format is None:
        raise InputError(f"--format: unknown name {name!r}. {suggest(str(name), FORMATS)}")
    if names_folder(output):
        if Can.STILL not in format.can:
            raise InputError(f"{output} is a folder, and --format {format.name} needs a file name")
        return format
    suffix = Path(output).suffix.lower()
    if _with_suffix(suffix) and suffix not in (format.suffix, *format.spellings, *format.other_suffixes):
        raise InputError(f"--format {format.name} does not match the suffix of {output}")
    if output == STDOUT and Can.STREAM not in format.can:
        raise InputError(f"{format.name} cannot be streamed; - takes --format {names_that(Can.STREAM)}")
    return format


def format_of(output: str, name: str | None) -> Format:
    return _implied_format(output) if name is None else _named_format(name, output)


def _still(scene: Scene, output: str, format: Format, *, span: Range | None, shard: tuple[int, int] | None) -> range:
    names_a_moment = span is not None or scene.start is not None
    asked_for_many = scene.origin("frames").rank is Rank.FLAG and scene.frames > 1 and not names_a_moment
    if shard or asked_for_many:
        sequence = f"frames/f_%04d{format.suffix}"
        if format is FOLDER_FORMAT:
            sequence = f"frames/ or {sequence}"
        advice = f"for a sequence, write {sequence}; for one frame, add --range N or --start TIME"
        flag = "--shard" if shard else "--frames"
        raise InputError(f"{flag}: {output} is one still; {advice}")
    number = still_of(scene, span)
    return range(number, number + 1)


def _asks_for_length(scene: Scene) -> bool:
    return scene.frames > 1 and any(scene.origin(key).rank is Rank.FLAG for key in ("frames", "duration"))


def _lost_animation(scene: Scene, format: Format) -> list[str]:
    """A note for a still that the suffix chose, when a preset or a file gave the scene a length."""
    has_length = scene.frames > 1 and scene.origins.keys() & {"frames", "duration"}
    if format.animated and has_length and scene.start is None:
        return [f"this {format.name} is one frame; for the animation, add --format {format.animated}"]
    return []


def _idle_options(options: Options, format: Format, pattern: Pattern | None) -> list[str]:
    if options.overwrite and options.no_clobber:
        raise InputError("--overwrite: give --overwrite or --no-clobber, not both")
    notes = []
    if options.realtime and Can.RAW not in format.can:
        notes.append(f"--realtime: has no effect on this {format.name}: it paces {names_that(Can.RAW)}")
    if options.clean and not pattern:
        notes.append(f"--clean: has no effect on this {format.name}: it is for sequences")
    return notes


def make_plan(
    scene: Scene,
    output: str,
    options: Options,
    *,
    name: str | None,
    span: Range | None,
    shard: tuple[int, int] | None,
    to_stream: bool,
) -> Plan:
    format = format_of(output, name)
    sticker_notes: list[str] = []
    if format.sticker:  # before the frames are counted, since it may change them
        scene = as_sticker(scene, format.sticker, sticker_notes)
    frames = span_of(scene, span, shard)
    pattern = None
    if Can.STILL in format.can and not to_stream and not is_pipe(output):
        pattern = Pattern.of(output, scene.output_frames, format.suffix)
    if pattern:
        format = format._replace(can=format.can & (Can.ALPHA | Can.QUALITY))  # the rest is about one file
    elif format.animated and name is None and span is None and _asks_for_length(scene):
        format = FORMATS[format.animated]
    elif Can.STILL in format.can:
        frames = _still(scene, output, format, span=span, shard=shard)

    notes = [*scene.notes, *sticker_notes, *_idle_options(options, format, pattern)]
    if name is None and span is None and not pattern:
        notes += _lost_animation(scene, format)
    scene = suited(scene, format, notes)
    if shard and scene.max_size:
        raise scene.error("max_size", "shards that each shrink to fit could not be joined; use --quality")
    is_endless = Can.RAW in format.can and scene.plays == FOR_EVER
    if is_endless and (to_stream or not is_pipe(output)):
        raise scene.error("plays", "an endless stream would fill the disk; write it to - or to a pipe")
    is_part = shard is not None or span is not None
    return Plan(
        scene=scene,
        format=format,
        span=frames,
        pattern=pattern,
        is_piece=is_part and Can.JOIN in format.can and not scene.max_size,
        options=options,
        notes=tuple(notes),
    )
