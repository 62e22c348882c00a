"""One frame's bands or outlines as SVG paths."""

from collections.abc import Iterable, Iterator

from metaballs_cli.arrays import Box
from metaballs_cli.engine.fields import Field
from metaballs_cli.export.job import Job, writer_of_stills
from metaballs_cli.export.ownership import svg_mark
from metaballs_cli.export.svg.markup import LINE_STYLE, UNMASKED, dimensions, hex_of, opacity_of, opening
from metaballs_cli.scene.color import BLACK
from metaballs_cli.vector.drawing import Drawing, Shape, draw
from metaballs_cli.vector.trace import Ring

STILL_TOLERANCE = 0.07  # pixels; a still gets enlarged and edited, and its bytes hardly count


def _point(point: complex) -> str:
    return f"{point.real:.2f},{point.imag:.2f}"


def _ring_data(ring: Ring) -> str:
    points = " ".join(_point(point) for point in ring[:, 1:].ravel().tolist())
    return f"M{_point(ring[0, 0])}C{points}Z"


def _box_data(box: Box) -> str:
    return f"M{box.left},{box.top}H{box.right}V{box.bottom}H{box.left}Z"


def _path(shape: Shape, paint: str, style: str = "") -> str:
    """`paint` is "fill" or "stroke"."""
    attributes = f'{style}{paint}="{hex_of(shape.color)}"'
    if not shape.is_opaque:
        attributes += f' {paint}-opacity="{opacity_of(shape.color)}"'
    data = "".join([*map(_box_data, shape.boxes), *map(_ring_data, shape.rings)])
    return f'<path {attributes} d="{data}"/>'


def _stroked(lines: Iterable[Shape], width: float) -> list[str]:
    return [_path(line, "stroke", f'{LINE_STYLE} stroke-width="{width:.3g}" ') for line in lines if line.shows]


def _elements(drawing: Drawing) -> list[str]:
    under = [_path(shape, "fill") for shape in (drawing.background, *drawing.fills) if shape.shows]
    holes = _stroked((line._replace(color=BLACK) for line in drawing.lines if not line.is_opaque), drawing.line_width)
    if under and holes:
        under = ['<mask id="lines">', UNMASKED, *holes, "</mask>", '<g mask="url(#lines)">', *under, "</g>"]
    return [*under, *_stroked(drawing.lines, drawing.line_width)]


def _document(job: Job, field: Field) -> bytes:
    scene = job.clip.scene
    record = job.record.text_of_still(scene.output_frame(field.number), scene.output_frames)
    head = opening(scene, record, view=scene.size, mark=svg_mark(job.identity) if job.pattern else "")
    elements = _elements(draw(job.clip, field, STILL_TOLERANCE))
    inner = f"<svg {dimensions(scene.size, scene.size)}>"  # it clips to the picture when a page gives it another shape
    return "\n".join([head, inner, *elements, "</svg>", "</svg>\n"]).encode()


def stills(job: Job, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    def numbered(field: Field) -> tuple[int, bytes]:
        return job.clip.scene.output_frame(field.number), _document(job, field)

    return job.clip.map_fields(numbered, numbers=numbers)


WRITER = writer_of_stills(stills)
