"""Carrying out a plan, and gathering every note about it."""

import os
from dataclasses import dataclass
from fractions import Fraction
from typing import BinaryIO, NamedTuple

from metaballs_cli.delivery.fit import Rung, fixed_by_user, ladder, search
from metaballs_cli.delivery.plan import Plan
from metaballs_cli.errors import RenderError
from metaballs_cli.export.formats import DEFAULT_QUALITY, Can
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import Outlet, is_pipe, writing
from metaballs_cli.export.record import Record, stored_scene
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.pipeline.clip import Clip, Progress
from metaballs_cli.pipeline.renderer import Renderer

EMPTY_PICTURE = "the picture is empty: nothing in view reaches a threshold; check strength, threshold and paths"


class Delivered(NamedTuple):
    clip: Clip
    frames: int  # 0 when the output was left as it was
    bytes: int
    notes: tuple[str, ...]
    atlas: str | None


@dataclass
class Run:
    plan: Plan
    output: str
    stream: BinaryIO | None  # takes the place of the file
    jobs: int
    progress: Progress | None

    def __post_init__(self) -> None:
        scene, format = self.plan.scene, self.plan.format
        self._renderer = Renderer(scene)
        self._top = Rung(scene.size, min(scene.fps, Fraction(format.most_fps or scene.fps)), scene.quality)
        stores_scene = self.plan.options.metadata and Can.RAW not in format.can
        self._stored = stored_scene(self._renderer.layout) if stores_scene else None

    def _clip(self, rung: Rung) -> Clip:
        renderer = self._renderer
        if (rung.size, rung.shades) != (self._top.size, self._top.shades):
            renderer = Renderer(self.plan.scene.unchecked(size=rung.size, designed_at=self._top.size), rung.shades)
        return Clip(renderer, self.plan.span, self.jobs, rung.fps, self.progress)

    def _encode(self, rung: Rung, outlet: Outlet) -> Job:
        plan, clip, piece = self.plan, self._clip(rung), None
        if plan.is_piece:
            from metaballs_cli.export.join import piece_of

            piece = piece_of(clip, plan.format.name)._asdict()
        job = Job(
            clip=clip,
            format=plan.format,
            outlet=outlet,
            options=plan.options,
            contents=Record(self._stored, piece),
            notes=[],
            quality=rung.quality,
            gif_colors=rung.shades * 32 if rung.shades < EDGE_STEPS else None,
            pattern=plan.pattern,
        )
        job.run()
        return job

    def _fit(self, limit: int, outlet: Outlet) -> Job:
        from metaballs_cli.export.webp import is_lossless

        scene, format, renderer = self.plan.scene, self.plan.format, self._renderer
        lossy = Can.QUALITY in format.can and not (format.name == "webp" and is_lossless(renderer.look, scene.quality))
        top = self._top._replace(quality=(scene.quality or DEFAULT_QUALITY) if lossy else scene.quality)
        has_shades = not lossy and (scene.edges == "smooth" if renderer.look.flat else format.name == "gif")
        best, fitting = outlet.scratch / "best", list[Job]()

        def attempt(rung: Rung) -> int:
            job = self._encode(rung, outlet)
            if (size := outlet.path.stat().st_size) <= limit:
                os.replace(outlet.path, best)
                fitting[:] = [job]
            return size

        rung, size = search(ladder(scene, format, top, has_shades), limit, attempt)
        changes = rung.changes_from(top)
        if size > limit:
            kept = " and ".join(scene.origin(key).name(key) for key in fixed_by_user(scene))
            given = f" It may not change what you gave ({kept})." if kept else ""
            smallest = f"the smallest was {size:,} bytes" + (f" ({changes})" if changes else "")
            raise RenderError(f"nothing usable fits in {limit:,} bytes: {smallest}.{given} Try a shorter clip.")
        os.replace(best, outlet.path)
        if changes:
            fitting[0].notes.append(f"to fit in {limit:,} bytes: {changes}")
        return fitting[0]

    def _atlas(self) -> str | None:
        if self.plan.format.name != "spritesheet":
            return None
        image = os.path.realpath(self.output) if os.path.islink(self.output) else self.output
        return os.path.splitext(image)[0] + ".json"

    def _is_skipped(self) -> bool:
        if not self.plan.options.no_clobber or self.plan.pattern or self.stream or is_pipe(self.output):
            return False
        return any(os.path.lexists(name) for name in (self.output, self._atlas()) if name)

    def _notes(self, job: Job) -> tuple[str, ...]:
        notes, format = list(self.plan.notes), self.plan.format
        if self._top.fps < self.plan.scene.fps:
            rate = f"{format.name} plays at most {format.most_fps} fps"
            notes.append(f"{rate}, so it has fewer frames and the same duration")
        if job.clip.blank:
            notes.append(EMPTY_PICTURE)
        return (*notes, *job.notes)

    def deliver(self) -> Delivered:
        scene, format, pattern = self.plan.scene, self.plan.format, self.plan.pattern
        if self._is_skipped():
            return Delivered(self._clip(self._top), frames=0, bytes=0, notes=(), atlas=self._atlas())
        target = str(pattern.folder / pattern.name(self.plan.span.start)) if pattern else self.output
        with writing(target, scene.inputs, among_many=bool(pattern), stream=self.stream) as outlet:
            outlet.streaming = Can.STREAM in format.can and not scene.max_size
            job = self._fit(scene.max_size, outlet) if scene.max_size else self._encode(self._top, outlet)
        if pattern:
            frames = outlet.files
        elif Can.RAW in format.can:
            frames = job.clip.count * job.plays
        else:
            frames = job.clip.count
        return Delivered(job.clip, frames, outlet.bytes, self._notes(job), self._atlas())
