"""One frame's bands or outlines as smooth vector contours."""

from collections.abc import Iterable, Iterator

import contourpy
import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.engine.fields import Field
from metaballs_cli.export.job import Job
from metaballs_cli.export.ownership import svg_mark
from metaballs_cli.export.record import as_xmp
from metaballs_cli.look.coverage import in_steps
from metaballs_cli.look.fills.outline import line_width
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.colors import to_hex

TOLERANCE = 0.07  # pixels that a curve may stray from the traced line


def _beziers(ring: Array) -> Iterator[tuple[complex, ...]]:
    """Cubic pieces along a closed line of complex points. A piece that strays is split, and tangents are shared."""
    along = np.concatenate([[0], np.abs(np.diff(ring)).cumsum()])
    if along[-1] < 0.1:
        return
    step = min(1, along[-1] / 16)
    ahead, behind = (np.interp((along + shift) % along[-1], along, ring) for shift in (step, -step))
    tangents, last = (ahead - behind) / np.maximum(np.abs(ahead - behind), 1e-9), len(ring) - 1
    spans = [(last // 2, last), (0, last // 2)]
    while spans:
        start, end = spans.pop()
        length = max(along[end] - along[start], 1e-9)
        a, d = ring[start], ring[end]
        b, c = a + tangents[start] * length / 3, d - tangents[end] * length / 3
        t = (along[start:end] - along[start]) / length
        curve = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
        if end - start > 1 and np.abs(curve - ring[start:end]).max() > TOLERANCE:
            spans += [((start + end) // 2, end), (start, (start + end) // 2)]
        else:
            yield b, c, d


def _curve(points: Array) -> str:
    ring = points[:, 0] + 1j * points[:, 1]
    controls = [ring[0], *(control for piece in _beziers(ring) for control in piece)]
    first, *rest = (f"{at.real:.2f},{at.imag:.2f}" for at in controls)
    return f"M{first}C{' '.join(rest)}Z" if rest else ""


def _contours(field: Field, levels: list[float]) -> list[str]:
    """Path data for each level. Holes are rings too, which the even-odd rule leaves empty."""
    values = np.pad(field.values, 1)  # closes the contours that leave the picture, out of sight
    x, y = (np.arange(field.box[axis], field.box[axis + 2] + 2) - 0.5 for axis in (0, 1))
    tracer = contourpy.contour_generator(x, y, values, line_type="Separate")
    return ["".join(_curve(np.asarray(ring)) for ring in tracer.lines(level - 1e-3)) for level in levels]


def _paint(kind: str, color: Color) -> str:
    opacity = f' {kind}-opacity="{color[3] / 255:.3g}"' if color[3] < 255 else ""
    return f'{kind}="{to_hex(color.with_alpha(255))}"{opacity}'


def _document(job: Job, field: Field) -> bytes:
    scene, (width, height) = job.clip.scene, job.clip.size
    inks = job.clip.look.bands(field.number)
    outlines = [f"M-99,-99H{width + 99}V{height + 99}H-99Z", *_contours(field, in_steps(inks.levels, field))]
    colors, elements = [inks.background, *inks.colors], []
    for index, (outline, color) in enumerate(zip(outlines, colors, strict=True)):
        if not (outline and color[3]):
            continue
        if index and scene.style == "outline":
            elements.append(
                f'<path fill="none" {_paint("stroke", color)} stroke-width="{line_width(scene):.3g}" d="{outline}"/>'
            )
            continue
        # Opaque bands are stacked, which leaves no hairline between them. One that shows through is cut out.
        sheer = (outlines[i] for i in range(index + 1, len(colors)) if colors[i][3] < 255 and scene.style == "bands")
        elements.append(f'<path {_paint("fill", color)} d="{outline}{next(sheer, "")}"/>')
    crisp = ' shape-rendering="crispEdges"' if scene.edges == "hard" else ""
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    mark = svg_mark(job.identity) if job.pattern else ""
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd"{crisp}>{mark}']
    if record := job.contents.text((field.number, scene.frames)):
        lines.append(f"<metadata>{as_xmp(record)}</metadata>")
    # The inner <svg> clips to the picture when a page gives it another shape.
    lines += [f"<svg {size}>", *elements, "</svg>", "</svg>\n"]
    return "\n".join(lines).encode()


def stills(job: Job, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    return job.clip.map_fields(lambda field: (field.number, _document(job, field)), numbers=numbers)


def write(job: Job) -> None:
    job.outlet.write(data for _, data in stills(job, job.clip.span))
