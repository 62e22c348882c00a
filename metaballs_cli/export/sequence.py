"""One file for each frame, numbered from 0. A folder holds one clip, whole or in part, and never a mix of two."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from metaballs_cli.errors import InputError, counted
from metaballs_cli.export import ownership
from metaballs_cli.export.job import Job, Stills
from metaballs_cli.export.outlet import refuse_inputs, refuse_unwritable
from metaballs_cli.export.pattern import Pattern


class OldFiles(NamedTuple):
    """The files that match the pattern already, by what would become of them."""

    leftovers: list[Path]  # past the clip's last frame
    replaced: list[Path]
    staying: list[Path]


def _sort_out(job: Job, folder: Path, existing: dict[str, int]) -> OldFiles:
    old = OldFiles(leftovers=[], replaced=[], staying=[])
    for name, number in existing.items():
        if number >= job.clip.scene.output_frames:
            old.leftovers.append(folder / name)
        elif number in job.clip.span and not job.options.no_clobber:
            old.replaced.append(folder / name)
        else:
            old.staying.append(folder / name)
    return old


def _check_owners(job: Job, folder: Path, old: OldFiles) -> None:
    """Refuse to lose files that are not ours, or to mix two clips."""
    options = job.options
    going = old.leftovers + old.replaced
    clips = {file: ownership.clip_of_frame(file) for file in going + old.staying}
    in_the_way = going if options.no_clobber else going + old.staying
    ownership.refuse_strangers([file for file in in_the_way if clips[file] is None], options.overwrite)
    of_other_clips = [file for file in old.staying if clips[file] not in (None, job.identity)]
    if of_other_clips and not options.overwrite:
        raise InputError(
            f"{folder} holds frames of another scene ({ownership.listed(of_other_clips)}), and the two would "
            "mix. Choose another folder, render the whole clip without --no-clobber, or add --overwrite"
        )
    strangers = [file for file in old.staying if clips[file] is None]
    if strangers:
        job.notes.append(f"kept {ownership.listed(strangers)} in the sequence, not written by metaballs")


def _check_leftovers(job: Job, folder: Path, leftovers: list[Path]) -> None:
    if not leftovers:
        return
    if not job.options.clean:
        raise InputError(
            f"{folder} holds {counted(len(leftovers), 'file')} past this clip's last frame, "
            f"from {min(leftovers).name}; --clean removes them"
        )
    job.notes.append(f"--clean removed {counted(len(leftovers), 'old file')}")


def _make_room(job: Job, pattern: Pattern, existing: dict[str, int]) -> list[Path]:
    """Refuse a folder that the sequence does not fit in. Returns the old frames to remove."""
    old = _sort_out(job, pattern.folder, existing)
    refuse_inputs(old.leftovers + old.replaced, job.clip.scene.inputs)
    refuse_unwritable(old.leftovers + old.replaced)
    _check_owners(job, pattern.folder, old)
    _check_leftovers(job, pattern.folder, old.leftovers)
    padded_otherwise = [file for file in old.replaced if file.name != pattern.name(existing[file.name])]
    return old.leftovers + padded_otherwise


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
