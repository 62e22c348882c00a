"""Everything about an output that can be settled, or refused, before frame 0."""

from pathlib import Path
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.delivery.ranges import Range, span_of, still_of
from metaballs_cli.delivery.suit import suited
from metaballs_cli.errors import InputError, shown, suggest
from metaballs_cli.export.formats import FORMATS, Can, Format, names_that
from metaballs_cli.export.job import Options
from metaballs_cli.export.outlet import STDOUT, is_pipe
from metaballs_cli.export.pattern import Pattern, names_folder
from metaballs_cli.pipeline.pool import default_jobs
from metaballs_cli.scene.model import Rank, Scene


class Plan(NamedTuple):
    scene: Scene
    format: Format
    span: range
    pattern: Pattern | None
    is_piece: bool  # part of a video, which `join` may be given
    options: Options
    notes: tuple[str, ...]


def jobs_of(jobs: int | None) -> int:
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= limits.JOBS):
        raise InputError(f"--jobs: must be a whole number from 1 to {limits.JOBS}, not {shown(jobs)}")
    return jobs or default_jobs()


def _format_of(output: str, name: str | None) -> Format:
    folder = names_folder(output)
    suffix = "" if folder else Path(output).suffix.lower()
    by_suffix = next((format for format in FORMATS.values() if format.suffix == suffix), None)
    if name is None:
        if folder or by_suffix:
            return by_suffix or FORMATS["png"]
        if output == STDOUT:
            raise InputError(f"writing to - needs --format: {names_that(Can.STREAM)}")
        hint = suggest(suffix, dict.fromkeys(format.suffix for format in FORMATS.values()))
        raise InputError(f"{output}: the suffix picks the format, or a last / makes a PNG sequence. {hint}")
    if not (format := FORMATS.get(str(name).lower())):
        raise InputError(f"--format: unknown name {name!r}. {suggest(str(name), FORMATS)}")
    if folder and Can.STILL not in format.can:
        raise InputError(f"{output} is a folder, and --format {format.name} needs a file name")
    if by_suffix and suffix != format.suffix and (suffix, format.name) != (".png", "apng"):
        raise InputError(f"--format {format.name} does not match the suffix of {output}")
    if output == STDOUT and Can.STREAM not in format.can:
        raise InputError(f"{format.name} cannot be streamed; - takes --format {names_that(Can.STREAM)}")
    return format


def _still(scene: Scene, output: str, span: Range | None, shard: tuple[int, int] | None) -> range:
    asked_for_many = scene.origin("frames").rank is Rank.FLAG and scene.frames > 1 and span is None
    if shard or asked_for_many:
        advice = "for a sequence, write frames/ or frames/f_%04d.png; for one frame, add --range N"
        raise InputError(f"--{'shard' if shard else 'frames'}: {output} is one still; {advice}")
    number = still_of(scene, span)
    return range(number, number + 1)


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
    format, frames = _format_of(output, name), span_of(scene, span, shard)
    piped = to_stream or is_pipe(output)
    pattern = Pattern.of(output, scene.frames, format.suffix) if Can.STILL in format.can and not piped else None
    if pattern:
        format = format._replace(can=format.can & Can.ALPHA)
    elif Can.STILL in format.can:
        frames = _still(scene, output, span, shard)
    notes = [*scene.notes, *_idle_options(options, format, pattern)]
    scene = suited(scene, format, notes)
    if shard and scene.max_size:
        raise scene.error("max_size", "shards that each shrink to fit could not be joined; use --quality")
    if Can.RAW in format.can and scene.plays == 0 and (to_stream or not piped):
        raise scene.error("plays", "an endless stream would fill the disk; write it to - or to a pipe")
    is_piece = Can.JOIN in format.can and (shard is not None or span is not None) and not scene.max_size
    return Plan(scene, format, frames, pattern, is_piece, options, tuple(notes))
