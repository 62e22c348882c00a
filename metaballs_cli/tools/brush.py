"""One brush, as a picture beside its profile or as the 8-bit table that a hard-edged render adds."""

import math
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from metaballs_cli import limits
from metaballs_cli.arrays import Array
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.stamps import whole_pixel_brush
from metaballs_cli.errors import InputError
from metaballs_cli.export.outlet import writing
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.canvas import FAINT, FONT, INK, PAPER, save
from metaballs_cli.tools.tables import as_lines, c_array, c_header, csv_row, suffix_of

BARE = {"radius": "32px", "strength": 255}
PANEL, MARGIN, CURVE = 256, 36, (245, 72, 127)
OVERSAMPLING = 4  # Pillow draws lines without smoothing


def _plot(heights: Array) -> Image.Image:
    side = PANEL * OVERSAMPLING
    plot = Image.new("RGB", (side, side), PAPER)
    draw = ImageDraw.Draw(plot)
    for at in np.linspace(2, side - 3, 5).tolist():
        draw.line([(at, 0), (at, side)], FAINT, OVERSAMPLING)
        draw.line([(0, at), (side, at)], FAINT, OVERSAMPLING)
    points = zip(np.linspace(0, side, len(heights)).tolist(), (4 + (1 - heights) * (side - 9)).tolist(), strict=True)
    draw.line(list(points), CURVE, 2 * OVERSAMPLING, joint="curve")
    return plot.reduce(OVERSAMPLING)


def _picture(body: Body, name: str, peak: float) -> Image.Image:
    axis = (np.arange(PANEL, dtype=np.float32) + 0.5 - PANEL / 2) * (2 * max(body.extent()) / PANEL)
    across = np.linspace(-1.001, 1.001, PANEL, dtype=np.float32) * body.radius
    picture = Image.new("RGB", (2 * PANEL + 3 * MARGIN, PANEL + 2 * MARGIN), PAPER)
    picture.paste(Image.fromarray(np.rint(255 * body.heights(axis, axis[:, None])).astype(np.uint8)), (MARGIN, MARGIN))
    left, bottom = PANEL + 2 * MARGIN, MARGIN + PANEL
    picture.paste(_plot(body._replace(angle=0).heights(across, 0 * across)), (left, MARGIN))
    draw = ImageDraw.Draw(picture)
    for at, text, anchor in (
        ((MARGIN, MARGIN - 8), " ".join(name.split())[-36:], "ls"),
        ((left, MARGIN - 8), "profile through the centre", "ls"),
        ((left - 4, MARGIN), f"{peak:.3g}", "rt"),
        ((left - 4, bottom), "0", "rs"),
        ((left, bottom + 6), "rim", "lt"),
        ((left + PANEL / 2, bottom + 6), "centre", "mt"),
        ((left + PANEL, bottom + 6), "rim", "rt"),
    ):
        draw.text(at, text, INK, FONT, anchor)
    return picture


def write_brush(load: Callable[..., Scene], name: str, output: str, bare: bool) -> str:
    """Returns a line that says what was written. `bare` says that no options were given."""
    suffix = suffix_of(output, ".png", ".bin", ".csv", ".h")
    scene = load(brush=name, **BARE if bare else {})
    specs = [spec for spec, _ in Layout(scene).groups if spec.brush == scene.brush]
    if not specs:
        raise InputError("--balls: there is no ball to take the brush from")
    bodies = [spec.at(scene, 0, min(scene.size)) for spec in specs]
    body, peak = bodies[0][0], abs(bodies[0][1])
    if suffix == ".png":
        save(_picture(body._replace(radius=1), name, peak), output, scene.inputs)
        return f"{output}: the brush and its profile"
    if len({(each, abs(strength)) for each, strength in bodies}) > 1 or not all(spec.is_fixed for spec in specs):
        raise InputError("a table holds one brush, and these balls differ; give one --radius and one --strength")
    if not 0 < 4 * math.prod(body.extent()) <= limits.PIXELS:
        raise scene.error("radius", f"a table holds at most {limits.PIXELS:,} entries")
    table = whole_pixel_brush(body, peak)
    height, width = table.shape
    lines = (csv_row(row.tolist()) for row in table)
    if suffix == ".h":
        comment = "A ball at (x, y) adds this with its top left corner at (x - WIDTH / 2, y - HEIGHT / 2)."
        array = c_array(
            "uint8_t metaballs_brush[METABALLS_BRUSH_HEIGHT][METABALLS_BRUSH_WIDTH]", (f"{{{line}}}" for line in lines)
        )
        lines = (line for line in c_header("BRUSH", comment, {"BRUSH_WIDTH": width, "BRUSH_HEIGHT": height}, array))
    with writing(output, scene.inputs) as outlet:
        outlet.write([table.tobytes()] if suffix == ".bin" else as_lines(lines))
    return f"{output}: {width}x{height} bytes, row by row, strength {peak:g}"
