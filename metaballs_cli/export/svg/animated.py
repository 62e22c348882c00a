"""A clip as one SVG with no script. Each band is one path, whose attributes step from frame to frame by SMIL.

No frame is ever hidden or shown, so there is no moment between two frames at which neither is there.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.svg.compact import NOTHING, path_data
from metaballs_cli.export.svg.markup import LINE_STYLE, UNMASKED, hex_of, opacity_of, opening
from metaballs_cli.export.svg.tracks import Timing, Track
from metaballs_cli.scene.color import BLACK
from metaballs_cli.vector.drawing import Shape, drawings, tolerance_at

OPAQUE = "1"
ID_DIGITS = 8
UNITS_A_TOLERANCE = 0.8  # on a finer grid the curves come out no truer, and only the numbers grow


def _element(tag: str, tracks: Sequence[Track], timing: Timing, style: str = "") -> Iterator[str]:
    """An element, left open. A program that plays nothing shows frame 0."""
    attributes = [style] if style else []
    attributes += [f'{track.name}="{track.first}"' for track in tracks]
    yield f"<{tag} {' '.join(attributes)}>"
    for track in tracks:
        if not track.is_constant:
            yield from track.animation(timing)


class _Path:
    """One shape through the clip. `paint` is "fill" or "stroke"."""

    def __init__(self, paint: str, stem: Path) -> None:
        self._color = Track(paint, hex_of(BLACK), stem.with_suffix(".color"))
        self._opacity = Track(f"{paint}-opacity", OPAQUE, stem.with_suffix(".opacity"))
        self._outline = Track("d", NOTHING, stem.with_suffix(".outline"))
        self.shows = False

    @property
    def is_opaque(self) -> bool:
        return self._opacity.is_constant and self._opacity.first == OPAQUE

    def set(self, frame: int, shape: Shape | None, units: int) -> None:
        if shape is None:
            self._outline.set(frame, NOTHING)
            return
        self.shows |= shape.shows
        self._color.set(frame, hex_of(shape.color))
        self._opacity.set(frame, opacity_of(shape.color))
        self._outline.set(frame, path_data(shape, units))

    def painted(self, timing: Timing) -> Iterator[str]:
        if self.shows:
            paint = [self._color] if self.is_opaque else [self._color, self._opacity]
            yield from _element("path", [*paint, self._outline], timing)
            yield "</path>\n"

    def as_hole(self, timing: Timing) -> Iterator[str]:
        yield from _element("path", [self._outline], timing, style=f'stroke="{hex_of(BLACK)}"')
        yield "</path>\n"


class _Stack:
    """The fills or the lines, from the bottom up."""

    def __init__(self, paint: str, folder: Path, units: int) -> None:
        self._paint = paint
        self._folder = folder
        self._units = units
        self.paths: list[_Path] = []

    def set(self, frame: int, shapes: Sequence[Shape]) -> None:
        for index in range(len(self.paths), len(shapes)):  # pixel art may gain colours
            self.paths.append(_Path(self._paint, self._folder / f"{self._paint}{index}"))
        for path, shape in zip_longest(self.paths, shapes):
            path.set(frame, shape, self._units)

    def painted(self, timing: Timing) -> Iterator[str]:
        for path in self.paths:
            yield from path.painted(timing)


def _mask_name(job: Job) -> str:
    """Unlike that of any other clip, since SVGs that are pasted into one page share their names."""
    return f"lines-{job.identity[:ID_DIGITS]}-{job.clip.span.start}-{job.clip.count}"


def _clipping(width: int, height: int) -> str:
    """Opens a group that ends at the picture's sides. An inner <svg> would keep a time of its own."""
    name = f"picture-{width}x{height}"
    rectangle = f'<rect width="{width}" height="{height}"/>'
    return f'\n<clipPath id="{name}">{rectangle}</clipPath>\n<g clip-path="url(#{name})">\n'


def _shapes(job: Job, fills: _Stack, lines: _Stack, width: Track) -> Iterator[str]:
    timing = Timing(job.clip.count, job.clip.fps, job.plays)
    holes = [line for line in lines.paths if not line.is_opaque]
    if holes and any(fill.shows for fill in fills.paths):
        name = _mask_name(job)
        yield f'<mask id="{name}">{UNMASKED}'
        yield from _element("g", [width], timing, style=LINE_STYLE)
        for line in holes:
            yield from line.as_hole(timing)
        yield f'</g></mask>\n<g mask="url(#{name})">'
        yield from fills.painted(timing)
        yield "</g>\n"
    else:
        yield from fills.painted(timing)
    if lines.paths:
        yield from _element("g", [width], timing, style=LINE_STYLE)
        yield from lines.painted(timing)
        yield "</g>\n"


def _pieces(job: Job, folder: Path) -> Iterator[str]:
    scene = job.clip.scene
    tolerance = tolerance_at(job.quality)
    units = 1 if scene.is_pixel_art else max(1, round(UNITS_A_TOLERANCE / tolerance))
    fills = _Stack("fill", folder, units)
    lines = _Stack("stroke", folder, units)
    width = Track("stroke-width", "0", folder / "width")
    for drawing, frame, _ in drawings(job.clip, tolerance):
        fills.set(frame, [drawing.background, *drawing.fills])
        lines.set(frame, drawing.lines)
        width.set(frame, f"{drawing.line_width * units:.4g}")
    view = scene.size[0] * units, scene.size[1] * units
    yield opening(scene, job.record.text, view=view)
    yield _clipping(*view)
    yield from _shapes(job, fills, lines, width)
    yield "</g>\n</svg>\n"


def write(job: Job) -> None:
    with TemporaryDirectory(dir=job.outlet.scratch) as folder:
        job.outlet.write(piece.encode() for piece in _pieces(job, Path(folder)))


WRITER = Writer(write)
