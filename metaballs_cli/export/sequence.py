"""One PNG for each frame, numbered from 0."""

from collections.abc import Iterator
from pathlib import Path

from metaballs_cli.errors import InputError
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import refuse_inputs
from metaballs_cli.export.pattern import Pattern
from metaballs_cli.export.png import files


def write(job: Job) -> None:
    scene, pattern = job.clip.scene, job.pattern
    assert isinstance(pattern, Pattern)
    existing = pattern.existing()
    stale = sorted(name for name, number in existing.items() if number >= scene.frames)
    if stale and not job.clean:
        found = f"{len(stale)} files past this clip's last frame, from {stale[0]}"
        raise InputError(f"{pattern.folder} holds {found}; --clean removes them")

    def touched() -> Iterator[Path]:
        return (pattern.folder / name for name, n in existing.items() if n in job.clip.span or n >= scene.frames)

    refuse_inputs(touched(), scene.inputs)
    if folder := next((path for path in touched() if path.is_dir()), None):
        raise InputError(f"{folder} is a folder, and a frame needs that name")
    job.outlet.stale = [pattern.folder / name for name in stale]
    wanted = (number for number in job.clip.numbers() if not (job.no_clobber and pattern.name(number) in existing))
    for number, data in files(job, wanted):
        (job.outlet.folder / pattern.name(number)).write_bytes(data)
