"""Everything about an output that can be settled, or refused, before frame 0."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from metaballs_cli.errors import InputError, suggest
from metaballs_cli.export.formats import FORMATS, SEQUENCE, Can, Format, names_that
from metaballs_cli.export.outlet import STDOUT, is_pipe
from metaballs_cli.export.pattern import Pattern, names_folder
from metaballs_cli.pool import default_jobs
from metaballs_cli.scene import limits
from metaballs_cli.scene.bands import alphas
from metaballs_cli.scene.model import Rank, Scene
from metaballs_cli.scene.rules import without


class Plan(NamedTuple):
    scene: Scene
    format: Format
    span: range
    pattern: Pattern | None
    is_piece: bool  # part of a video, which `join` may be given


def span_of(scene: Scene, span: range | None, shard: tuple[int, int] | None = None) -> range:
    if shard:
        index, count = shard
        if span is not None:
            raise InputError("--shard: give --range or --shard, not both")
        if scene.seed_was_picked:
            raise scene.error("seed", "every shard would pick a different random seed; give them all one number")
        if not 1 <= index <= count <= scene.frames:
            raise InputError(f"--shard: needs 1 <= I <= N <= {scene.frames} (the frames), not {index}/{count}")
        return range((index - 1) * scene.frames // count, index * scene.frames // count)
    if span is not None and not (span.step == 1 and 0 <= span.start < span.stop <= scene.frames):
        raise InputError(f"--range: needs 0 <= A < B <= {scene.frames} (the frames), not {span.start}:{span.stop}")
    return span or range(scene.frames)


def jobs_of(jobs: int | None) -> int:
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= limits.JOBS):
        raise InputError(f"--jobs: must be from 1 to {limits.JOBS}, not {jobs}")
    return jobs or default_jobs()


def _format_of(output: str, name: str | None) -> Format:
    folder = names_folder(output)
    suffix = ".png" if folder else Path(output).suffix.lower()
    by_suffix = next((format for format in FORMATS.values() if format.suffix == suffix), None)
    if name is None:
        if by_suffix:
            return by_suffix
        if output == STDOUT:
            raise InputError(f"writing to - needs --format: {names_that(Can.STREAM)}")
        hint = suggest(suffix, dict.fromkeys(format.suffix for format in FORMATS.values()))
        raise InputError(f"{output}: the suffix picks the format, or a last / makes a PNG sequence. {hint}")
    if not (format := FORMATS.get(name.lower())):
        raise InputError(f"--format: unknown name {name!r}. {suggest(name, FORMATS)}")
    if folder and format.name != "png":
        raise InputError(f"{output} is a folder, and --format {format.name} needs a file name")
    if by_suffix and suffix != format.suffix and (suffix, format.name) != (".png", "apng"):
        raise InputError(f"--format {format.name} does not match the suffix of {output}")
    if output == STDOUT and Can.STREAM not in format.can:
        raise InputError(f"{format.name} cannot be streamed; - takes --format {names_that(Can.STREAM)}")
    return format


def _without_idle_settings(scene: Scene, format: Format) -> Scene:
    """A scene file may serve several formats, so only a flag is refused."""
    for key, useful, why_not in (
        ("plays", Can.PLAYS in format.can, f"only {names_that(Can.PLAYS)} count plays"),
        ("quality", Can.QUALITY in format.can, f"it is for the lossy formats: {names_that(Can.QUALITY)}"),
        ("matte", format.name == "gif" and alphas(scene) != {255}, "it is for a GIF with a transparent background"),
        ("max_size", Can.SHRINK in format.can, f"it is for {names_that(Can.SHRINK)}"),
    ):
        if getattr(scene, key) is not None and not useful:
            if scene.origin(key).rank is Rank.FLAG:
                raise scene.error(key, f"has no effect on this {format.name}: {why_not}")
            scene = without(scene, key)
    return scene


def _check_picture(scene: Scene, format: Format) -> None:
    width, height = scene.size
    if max(scene.size) > format.longest_side:
        raise scene.error("size", f"{format.name} holds at most {format.longest_side:,} px a side")
    if format.even_sides and (width % 2 or height % 2):
        beside = dict.fromkeys(
            f"{max(2, width + s * (width % 2))}x{max(2, height + s * (height % 2))}" for s in (-1, 1)
        )
        raise scene.error("size", f"H.264 needs even sides, not {width}x{height}; use {' or '.join(beside)}")
    used = alphas(scene)
    key = "background" if scene.background and any(color[3] < 255 for color in scene.background) else "color"
    if used != {255} and Can.ALPHA not in format.can:
        raise scene.error(key, f"{format.name} has no transparency; use {names_that(Can.ALPHA)}, or an opaque --{key}")
    if format.name == "gif" and used != {255} and not scene.matte and (used - {0, 255} or scene.glow):
        problem = (
            "a GIF pixel is clear or opaque, never between; add --matte with the page's colour, or use webp or apng"
        )
        raise scene.error(key if used - {0, 255} else "glow", problem)
    if format.name == "svg" and (scene.style not in ("bands", "outline") or scene.glow):
        raise scene.error("glow" if scene.glow else "style", "SVG holds the bands and outline styles, without glow")


def make_plan(scene: Scene, output: str, name: str | None, span: range | None, shard: tuple[int, int] | None) -> Plan:
    format, frames = _format_of(output, name), span_of(scene, span, shard)
    pattern = Pattern.of(output, scene.frames) if format.name == "png" and not is_pipe(output) else None
    format = SEQUENCE if pattern else format
    if Can.STILL in format.can:
        asked = scene.origin("frames").rank is Rank.FLAG
        if shard or (asked and scene.frames > 1 and span is None):
            advice = "for a sequence, write frames/ or frames/f_%04d.png; for one frame, add --range N:N+1"
            raise InputError(f"--{'shard' if shard else 'frames'}: {output} is one still; {advice}")
        frames = frames[:1]
    scene = _without_idle_settings(scene, format)
    _check_picture(scene, format)
    if shard and scene.max_size:
        raise scene.error("max_size", "shards that each shrink to fit could not be joined; use --quality")
    if Can.RAW in format.can and scene.plays == 0 and not is_pipe(output):
        raise scene.error("plays", "an endless stream would fill the disk; write it to - or to a pipe")
    if format.name == "svg" and scene.depth is None:  # vectors are seen enlarged
        scene = replace(scene, depth=16)
    is_piece = Can.JOIN in format.can and bool(shard or span) and not scene.max_size
    return Plan(scene, format, frames, pattern, is_piece)
