"""One frame's bands or outlines as SVG paths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Size
from metaballs_cli.engine.fields import Field
from metaballs_cli.export.job import Job, writer_of_stills
from metaballs_cli.export.metadata import as_xmp
from metaballs_cli.export.ownership import svg_mark
from metaballs_cli.look.coverage import in_steps
from metaballs_cli.look.fills.outline import line_width
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.color import BLACK, Color
from metaballs_cli.scene.color_syntax import to_hex
from metaballs_cli.vector.trace import Ring, trace

BLEED = 99  # pixels by which the background passes the picture, and so every contour
FULL_ALPHA = 255
STILL_TOLERANCE = 0.07  # pixels; a still gets enlarged and edited, and its bytes hardly count


class Shape(NamedTuple):
    path_data: str
    color: Color


def _point(point: complex) -> str:
    return f"{point.real:.2f},{point.imag:.2f}"


def _path_data(ring: Ring) -> str:
    points = " ".join(_point(point) for point in ring[:, 1:].ravel().tolist())
    return f"M{_point(ring[0, 0])}C{points}Z"


def _paint(attribute: str, color: Color) -> str:
    paint = f'{attribute}="{to_hex(color.with_alpha(FULL_ALPHA))}"'
    if color.alpha < FULL_ALPHA:
        paint += f' {attribute}-opacity="{color.alpha / FULL_ALPHA:.3g}"'
    return paint


def _shows(shape: Shape) -> bool:
    return shape.path_data != "" and shape.color.alpha > 0


def _filled(shapes: list[Shape]) -> Iterator[str]:
    """Opaque bands are stacked, which leaves no hairline between them. One that shows through is cut out."""
    for index, shape in enumerate(shapes):
        if _shows(shape):
            holes = (above.path_data for above in shapes[index + 1 :] if above.color.alpha < FULL_ALPHA)
            yield f'<path {_paint("fill", shape.color)} d="{shape.path_data}{next(holes, "")}"/>'


def _stroked(shapes: list[Shape], width: float) -> Iterator[str]:
    for shape in filter(_shows, shapes):
        yield f'<path fill="none" {_paint("stroke", shape.color)} stroke-width="{width:.3g}" d="{shape.path_data}"/>'


def _with_lines_cut_out(elements: Iterable[str], lines: list[Shape], width: float) -> list[str]:
    """A line that is not opaque takes the place of what is under it, as it does in a picture."""
    holes = [line._replace(color=BLACK) for line in lines if line.color.alpha < FULL_ALPHA]
    under = list(elements)
    if not holes or not under:
        return under
    everything = '<rect width="100%" height="100%" fill="#ffffff"/>'
    return [
        '<mask id="lines">',
        everything,
        *_stroked(holes, width),
        "</mask>",
        '<g mask="url(#lines)">',
        *under,
        "</g>",
    ]


def _elements(clip: Clip, field: Field) -> list[str]:
    width, height = clip.size
    bands = clip.look.bands(field.number)
    background = Shape(f"M{-BLEED},{-BLEED}H{width + BLEED}V{height + BLEED}H{-BLEED}Z", bands.background)
    contours = trace(field, in_steps(bands.levels, field), STILL_TOLERANCE)
    shapes = [
        Shape("".join(map(_path_data, rings)), color) for rings, color in zip(contours, bands.colors, strict=True)
    ]
    if clip.scene.style_traits.draws_lines:
        solid = shapes[-1:] if clip.scene.motion_traits.floods else []  # lines alone would cover nothing
        line = line_width(clip.scene, field.number)
        return [*_with_lines_cut_out(_filled([background, *solid]), shapes, line), *_stroked(shapes, line)]
    return list(_filled([background, *shapes]))


def _squares(frame: Frame) -> list[str]:
    """Pixel art as it is drawn: a path for each colour, with a rectangle for each run of it along a row."""
    runs: dict[int, list[str]] = defaultdict(list)
    for y, row in enumerate(frame.colors(frame.whole)):
        starts = np.flatnonzero(np.append(True, row[1:] != row[:-1]))
        lengths = np.diff(starts, append=len(row))
        for x, length, color in zip(starts.tolist(), lengths.tolist(), row[starts].tolist(), strict=True):
            runs[color].append(f"M{x},{y}h{length}v1H{x}Z")
    shapes = [Shape("".join(parts), Color(*color.to_bytes(4, "little"))) for color, parts in runs.items()]
    return [f'<path {_paint("fill", shape.color)} d="{shape.path_data}"/>' for shape in filter(_shows, shapes)]


def _size(size: Size, view: Size) -> str:
    return 'width="{}" height="{}" viewBox="0 0 {} {}"'.format(*size, *view)


def _document(job: Job, field: Field) -> bytes:
    scene = job.clip.scene
    size = _size(scene.output_size, view=scene.size)
    crisp = ' shape-rendering="crispEdges"' if scene.edges == "hard" or scene.is_pixel_art else ""
    mark = svg_mark(job.identity) if job.pattern else ""
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd"{crisp}>{mark}']
    record = job.record.text_of_still(scene.output_frame(field.number), scene.output_frames)
    if record:
        lines.append(f"<metadata>{as_xmp(record)}</metadata>")
    elements = _squares(job.clip.look.shade(field)) if scene.is_pixel_art else _elements(job.clip, field)
    # The inner <svg> clips to the picture when a page gives it another shape.
    lines += [f"<svg {_size(scene.size, view=scene.size)}>", *elements, "</svg>", "</svg>\n"]
    return "\n".join(lines).encode()


def stills(job: Job, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    def numbered(field: Field) -> tuple[int, bytes]:
        return job.clip.scene.output_frame(field.number), _document(job, field)

    return job.clip.map_fields(numbered, numbers=numbers)


WRITER = writer_of_stills(stills)
