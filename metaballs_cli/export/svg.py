"""One frame's bands or outlines as smooth vector contours."""

from html import escape

import contourpy
import numpy as np

from metaballs_cli.arrays import Array
from metaballs_cli.engine.fields import Field
from metaballs_cli.export.job import Job
from metaballs_cli.export.record import as_xmp
from metaballs_cli.scene.colors import Color, to_hex
from metaballs_cli.shading.outline import line_width
from metaballs_cli.shading.patch import in_steps

KNOT_TOLERANCE = 0.3  # pixels that a chord may stray; the curve through its ends stays far closer


def _knots(ring: Array) -> list[int]:
    """The points that Ramer, Douglas and Peucker's method keeps of a closed line."""
    last = len(ring) - 1
    kept, spans = {0, last // 2, last}, [(0, last // 2), (last // 2, last)]
    while spans:
        start, end = spans.pop()
        if end - start > 1:
            chord = ring[end] - ring[start]
            strays = np.abs(((ring[start + 1 : end] - ring[start]) * chord.conjugate()).imag) / max(abs(chord), 1e-9)
            if strays.max() > min(KNOT_TOLERANCE, 0.04 * abs(chord)):
                kept.add(split := start + 1 + int(strays.argmax()))
                spans += [(start, split), (split, end)]
    return sorted(kept)


def _curve(points: Array) -> str:
    ring = points[:, 0] + 1j * points[:, 1]
    along = np.concatenate([[0], np.abs(np.diff(ring)).cumsum()])
    if along[-1] < 0.1:
        return ""
    knots, step = _knots(ring), min(1, along[-1] / 16)
    ahead, behind = (np.interp((along[knots] + shift) % along[-1], along, ring) for shift in (step, -step))
    tangents = (ahead - behind) / np.maximum(np.abs(ahead - behind), 1e-9)
    ends, thirds = ring[knots], np.diff(along[knots]) / 3
    controls = np.stack([ends[:-1] + tangents[:-1] * thirds, ends[1:] - tangents[1:] * thirds, ends[1:]], axis=1)
    first, *rest = (
        f"{round(at.real, 2):g},{round(at.imag, 2):g}" for at in [ends[0].item(), *controls.ravel().tolist()]
    )
    return f"M{first}C{' '.join(rest)}Z"


def _contours(field: Field, levels: list[float]) -> list[str]:
    """Path data for each level. Holes are rings too, which the even-odd rule leaves empty."""
    values = np.pad(field.values, 1)  # closes the contours that leave the picture, out of sight
    x, y = (np.arange(field.box[axis], field.box[axis + 2] + 2) - 0.5 for axis in (0, 1))
    tracer = contourpy.contour_generator(x, y, values, line_type="Separate")
    return ["".join(_curve(np.asarray(ring)) for ring in tracer.lines(level - 1e-3)) for level in levels]


def _paint(kind: str, color: Color) -> str:
    opacity = f' {kind}-opacity="{color[3] / 255:.3g}"' if color[3] < 255 else ""
    return f'{kind}="{escape(to_hex((*color[:3], 255)))}"{opacity}'


def write(job: Job) -> None:
    renderer, scene, (width, height) = job.clip.renderer, job.clip.scene, job.clip.size
    field, inks = renderer.engine.at(job.clip.span.start), renderer.style.inks(job.clip.span.start)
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
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd"{crisp}>']
    lines += [f"<metadata>{as_xmp(job.record)}</metadata>"] * bool(job.record)
    # The inner <svg> clips to the picture when a page gives it another shape.
    lines += [f"<svg {size}>", *elements, "</svg>", "</svg>\n"]
    job.outlet.write(["\n".join(lines).encode()])
