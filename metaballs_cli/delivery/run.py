"""Carrying out a plan."""

import os
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from metaballs_cli.clip import Clip, Progress
from metaballs_cli.delivery.fit import Rung, fixed_by_user, ladder, search
from metaballs_cli.delivery.plan import Plan
from metaballs_cli.errors import InputError, RenderError
from metaballs_cli.export import record
from metaballs_cli.export.formats import DEFAULT_QUALITY, Can, names_that
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import Outlet, is_pipe, writing
from metaballs_cli.renderer import Renderer
from metaballs_cli.scene.dump import to_stored
from metaballs_cli.shading.style import EDGE_STEPS


class Delivered(NamedTuple):
    clip: Clip
    frames: int  # 0 when the output was left as it was
    bytes: int
    notes: tuple[str, ...]


@dataclass
class Run:
    plan: Plan
    output: str
    jobs: int
    metadata: bool
    realtime: bool
    clean: bool
    no_clobber: bool
    progress: Progress | None

    def __post_init__(self) -> None:
        scene, format, _, pattern, _ = self.plan
        if self.realtime and Can.RAW not in format.can:
            raise InputError(f"--realtime: has no effect on {format.name}; it paces {names_that(Can.RAW)}")
        if self.clean and not pattern:
            raise InputError("--clean: has no effect here; it is for PNG sequences")
        self._renderer = Renderer(scene)
        self._top = Rung(scene.size, min(scene.fps, Fraction(format.most_fps or scene.fps)), scene.quality)
        self._stored = to_stored(scene) if self.metadata and Can.RAW not in format.can else None

    def _clip(self, rung: Rung) -> Clip:
        renderer = self._renderer
        if (rung.size, rung.shades) != (self._top.size, self._top.shades):
            renderer = Renderer(replace(self.plan.scene, size=rung.size, designed_at=self._top.size), rung.shades)
        return Clip(renderer, self.plan.span, self.jobs, rung.fps, self.progress)

    def _encode(self, rung: Rung, outlet: Outlet) -> Clip:
        clip, format, piece = self._clip(rung), self.plan.format, None
        if self.plan.is_piece:
            from metaballs_cli.export.join import piece_of

            piece = piece_of(clip, format.name)._asdict()
        colors = rung.shades * 32 if rung.shades < EDGE_STEPS else None
        options = (self.plan.pattern, self.realtime, self.clean, self.no_clobber)
        Job(clip, format, outlet, record.make(self._stored, piece), rung.quality, colors, *options).run()
        return clip

    def _fit(self, limit: int, outlet: Outlet) -> tuple[Clip, str]:
        from metaballs_cli.export.webp import is_lossless

        scene, format, renderer = self.plan.scene, self.plan.format, self._renderer
        lossy = Can.QUALITY in format.can and not (format.name == "webp" and is_lossless(renderer, scene.quality))
        top = self._top._replace(quality=(scene.quality or DEFAULT_QUALITY) if lossy else scene.quality)
        has_shades = not lossy and (scene.edges == "smooth" if renderer.flat else format.name == "gif")
        best, fitting = outlet.scratch / "best", list[Clip]()

        def attempt(rung: Rung) -> int:
            clip = self._encode(rung, outlet)
            if (size := outlet.path.stat().st_size) <= limit:
                os.replace(outlet.path, best)
                fitting[:] = [clip]
            return size

        rung, size = search(ladder(scene, format, top, has_shades), limit, attempt)
        changes = rung.changes_from(top)
        if size > limit:
            kept = " and ".join(scene.origin(key).name(key) for key in fixed_by_user(scene))
            given = f" It may not change what you gave ({kept})." if kept else ""
            smallest = f"the smallest was {size:,} bytes" + (f" ({changes})" if changes else "")
            raise RenderError(f"nothing usable fits in {limit:,} bytes: {smallest}.{given} Try a shorter clip.")
        os.replace(best, outlet.path)
        return fitting[0], changes and f"to fit in {limit:,} bytes: {changes}"

    def deliver(self) -> Delivered:
        scene, format, span, pattern, _ = self.plan
        target = str(pattern.folder / pattern.name(span.start)) if pattern else self.output
        beside = [os.path.splitext(target)[0] + ".json"] if format.name == "spritesheet" else []
        if self.no_clobber and not pattern and not is_pipe(target) and any(map(os.path.lexists, [target, *beside])):
            return Delivered(self._clip(self._top), 0, 0, ())
        notes = []
        if self._top.fps < scene.fps:
            notes.append(
                f"{format.name} plays at most {format.most_fps} fps, so it has fewer frames and the same duration"
            )
        with writing(target, scene.inputs, among_many=bool(pattern)) as outlet:
            outlet.streaming = Can.STREAM in format.can and not scene.max_size
            clip, note = self._fit(scene.max_size, outlet) if scene.max_size else (self._encode(self._top, outlet), "")
        if clip.blank:
            notes.append(
                "the picture is empty: nothing in view reaches a threshold; check strength, threshold and paths"
            )
        plays = (scene.plays or 1) if Can.RAW in format.can else 1
        return Delivered(
            clip, outlet.files if pattern else clip.count * plays, outlet.bytes, tuple(filter(None, [*notes, note]))
        )
