"""One file for each frame, numbered from 0. A folder holds one clip, whole or in part, and never a mix of two."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from metaballs_cli.errors import InputError, counted
from metaballs_cli.export import ownership
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import refuse_inputs, refuse_unwritable
from metaballs_cli.export.pattern import Pattern

Stills = Callable[[Job, Iterable[int]], Iterator[tuple[int, bytes]]]  # each frame's number and its file


def _make_room(job: Job, pattern: Pattern, existing: dict[str, int]) -> list[Path]:
    """Refuse a folder that the sequence does not fit in. Returns the old frames to remove."""
    scene, options = job.clip.scene, job.options
    leftovers: list[Path] = []
    replaced: list[Path] = []
    staying: list[Path] = []
    for name, number in existing.items():
        if number >= scene.frames:
            leftovers.append(pattern.folder / name)
        elif number in job.clip.span and not options.no_clobber:
            replaced.append(pattern.folder / name)
        else:
            staying.append(pattern.folder / name)
    refuse_inputs(leftovers + replaced, scene.inputs)
    refuse_unwritable(leftovers + replaced)

    clips = {file: ownership.clip_of_frame(file) for file in leftovers + replaced + staying}
    in_the_way = leftovers + replaced if options.no_clobber else list(clips)
    ownership.refuse_strangers([file for file in in_the_way if clips[file] is None], options.overwrite)
    of_other_clips = [file for file in staying if clips[file] not in (None, job.identity)]
    if of_other_clips and not options.overwrite:
        raise InputError(
            f"{pattern.folder} holds frames of another scene ({ownership.listed(of_other_clips)}), and the two would "
            "mix. Choose another folder, render the whole clip without --no-clobber, or add --overwrite"
        )
    if leftovers and not options.clean:
        raise InputError(
            f"{pattern.folder} holds {counted(len(leftovers), 'file')} past this clip's last frame, "
            f"from {min(leftovers).name}; --clean removes them"
        )
    if strangers := [file for file in staying if clips[file] is None]:
        job.notes.append(f"kept {ownership.listed(strangers)} in the sequence, not written by metaballs")
    if leftovers:
        job.notes.append(f"--clean removed {counted(len(leftovers), 'old file')}")
    padded_otherwise = [file for file in replaced if file.name != pattern.name(existing[file.name])]
    return leftovers + padded_otherwise


def write(job: Job, pattern: Pattern, stills: Stills) -> None:
    existing = pattern.existing()
    job.outlet.leftovers = _make_room(job, pattern, existing)

    def wanted() -> Iterator[int]:
        for number in job.clip.numbers():
            if not (job.options.no_clobber and pattern.name(number) in existing):
                yield number

    for number, data in stills(job, wanted()):
        (job.outlet.folder / pattern.name(number)).write_bytes(data)
    job.outlet.names = lambda: map(pattern.name, wanted())
