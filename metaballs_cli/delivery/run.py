"""Carrying out a plan, and gathering every note about it."""

import os
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from metaballs_cli.delivery.plan import Plan, Rung
from metaballs_cli.export.formats import Can
from metaballs_cli.export.job import Job
from metaballs_cli.export.metadata import Record, stored_scene
from metaballs_cli.export.outlet import Outlet, is_pipe, writing
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.pipeline.clip import Clip, Progress
from metaballs_cli.pipeline.renderer import Renderer
lazy from metaballs_cli.delivery.fit import fit
lazy from metaballs_cli.export.join import piece_of
lazy from metaballs_cli.export.video.sound import track_of

if TYPE_CHECKING:
    from metaballs_cli.export.video.sound import Track

COLORS_A_SHADE = 32  # a palette for a smooth look shrinks with the shades of an edge
EMPTY_FLOOD = "the picture is empty, as a flood is at both ends; pick another time, such as --start 20%"
EMPTY_PICTURE = "the picture is empty: nothing in view reaches a threshold; check strength, threshold and paths"


class Delivered(NamedTuple):
    clip: Clip
    frames: int  # 0 when the output was left as it was
    bytes: int
    notes: tuple[str, ...]
    atlas: str | None


class Run:
    """One delivery. A `stream` takes the place of the file called `output`."""

    def __init__(self, plan: Plan, output: str, stream: BinaryIO | None, jobs: int, progress: Progress | None) -> None:
        self._plan = plan
        self._output = output
        self._stream = stream
        self._jobs = jobs
        self._progress = progress
        self._renderer = Renderer(plan.scene)
        stores_scene = plan.options.metadata and Can.RAW not in plan.format.can
        self._stored = stored_scene(self._renderer.layout) if stores_scene else None

    def deliver(self) -> Delivered:
        plan = self._plan
        if self._is_skipped():
            return Delivered(self._clip(plan.top), frames=0, bytes=0, notes=(), atlas=self._atlas())
        is_sequence = plan.pattern is not None
        with writing(self._first_file(), plan.scene.inputs, among_many=is_sequence, stream=self._stream) as outlet:
            job = self._write(outlet)
        frames = _frames_written(job)
        return Delivered(job.clip, frames=frames, bytes=outlet.bytes, notes=self._notes(job), atlas=self._atlas())

    def _first_file(self) -> str:
        pattern = self._plan.pattern
        if pattern:
            return str(pattern.folder / pattern.name(self._plan.span.start))
        return self._output

    def _atlas(self) -> str | None:
        suffix = self._plan.format.atlas_suffix
        if suffix is None:
            return None
        image = os.path.realpath(self._output) if os.path.islink(self._output) else self._output
        stem, _ = os.path.splitext(image)
        return stem + suffix

    def _is_skipped(self) -> bool:
        """Whether --no-clobber keeps the whole output. A sequence skips frame by frame instead."""
        if not self._plan.options.no_clobber or self._plan.pattern or self._stream or is_pipe(self._output):
            return False
        return any(os.path.lexists(name) for name in (self._output, self._atlas()) if name)

    def _sound(self, outlet: Outlet) -> Track | None:
        plan = self._plan
        if not (plan.scene.audio and plan.format.sound):
            return None
        return track_of(plan.scene, plan.span, plan.format.sound, outlet.scratch, is_piece=plan.is_piece)

    def _write(self, outlet: Outlet) -> Job:
        plan = self._plan
        sound = self._sound(outlet)
        if plan.scene.max_size:
            encode = partial(self._encode, outlet=outlet, sound=sound)
            sound_bytes = sound.expected_bytes if sound else 0
            return fit(
                plan, self._renderer.look, outlet, limit=plan.scene.max_size, sound_bytes=sound_bytes, encode=encode
            )
        outlet.streaming = Can.STREAM in plan.format.can
        return self._encode(plan.top, outlet, sound)

    def _encode(self, rung: Rung, outlet: Outlet, sound: Track | None) -> Job:
        clip = self._clip(rung)
        job = Job(
            clip=clip,
            format=self._plan.format,
            outlet=outlet,
            options=self._plan.options,
            record=self._record(clip, sound),
            sound=sound,
            notes=[],
            quality=rung.quality,
            most_colors=rung.shades * COLORS_A_SHADE if rung.shades < EDGE_STEPS else None,
            pattern=self._plan.pattern,
        )
        job.run()
        return job

    def _clip(self, rung: Rung) -> Clip:
        scene = self._plan.scene
        renderer = self._renderer
        if rung.output_size != scene.output_size or rung.shades != EDGE_STEPS:
            renderer = Renderer(scene.unchecked(size=rung.size, scale=rung.scale, designed_at=scene.size), rung.shades)
        return Clip(renderer, self._plan.span, jobs=self._jobs, most_fps=rung.fps, progress=self._progress)

    def _record(self, clip: Clip, sound: Track | None) -> Record:
        if not self._plan.is_piece:
            return Record(self._stored)
        return Record(self._stored, piece_of(clip, self._plan.format.name, sound)._asdict())

    def _notes(self, job: Job) -> tuple[str, ...]:
        plan = self._plan
        notes = [*plan.notes, *job.clip.renderer.layout.notes]
        if plan.top.fps < plan.scene.fps:
            rate = f"{plan.format.name} plays at most {plan.format.most_fps} fps"
            notes.append(f"{rate}, so it has fewer frames and the same duration")
        if job.clip.blank:
            notes.append(EMPTY_FLOOD if plan.scene.motion_traits.floods else EMPTY_PICTURE)
        return (*notes, *job.notes)


def _frames_written(job: Job) -> int:
    if job.pattern:
        return job.outlet.files
    if Can.RAW in job.format.can:
        return job.clip.count * job.plays
    return job.clip.count
