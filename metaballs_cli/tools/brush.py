"""One brush, as a picture beside its profile or as the 8-bit table that a hard-edged render adds."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.arrays import Steps
from metaballs_cli.engine.brushes import Body
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.tables import whole_pixel_brush
from metaballs_cli.errors import InputError
from metaballs_cli.export.outlet import writing
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.brush_picture import brush_picture
from metaballs_cli.tools.canvas import save
from metaballs_cli.tools.tables import as_lines, c_array, c_braces, c_header, csv_row, suffix_of

BARE = {"radius": "32px", "strength": 255}


class Stamp(NamedTuple):
    """What a ball adds in the first frame, whichever its sign."""

    body: Body
    peak: float


def _stamps(scene: Scene) -> tuple[list[Stamp], bool]:
    """Those of the balls that have the scene's brush, and whether they stay the same throughout the clip."""
    specs = [spec for spec, _ in Layout(scene).groups if spec.brush == scene.brush]
    if not specs:
        raise InputError("--balls: there is no ball to take the brush from")
    stamps = []
    for spec in specs:
        body, strength = spec.at(scene, 0, min(scene.size))
        stamps.append(Stamp(body, abs(strength)))
    return stamps, all(spec.is_fixed for spec in specs)


def _table(scene: Scene, stamp: Stamp) -> Steps:
    half_width, half_height = stamp.body.extent()
    entries = (2 * half_width) * (2 * half_height)
    if not 0 < entries <= limits.PIXELS:
        raise scene.error("radius", f"a table holds at most {limits.PIXELS:,} entries")
    return whole_pixel_brush(stamp.body, stamp.peak)


def _as_bytes(table: Steps) -> Iterable[bytes]:
    return [table.tobytes()]


def _as_csv(table: Steps) -> Iterable[bytes]:
    return as_lines(csv_row(row.tolist()) for row in table)


def _as_header(table: Steps) -> Iterable[bytes]:
    height, width = table.shape
    rows = (c_braces(row.tolist()) for row in table)
    header = c_header(
        "BRUSH",
        comment="A ball at (x, y) adds this with its top left corner at (x - WIDTH / 2, y - HEIGHT / 2).",
        constants={"BRUSH_WIDTH": width, "BRUSH_HEIGHT": height},
        arrays=[c_array("uint8_t metaballs_brush[METABALLS_BRUSH_HEIGHT][METABALLS_BRUSH_WIDTH]", rows)],
    )
    return as_lines(header)


TABLE_WRITERS = {".bin": _as_bytes, ".csv": _as_csv, ".h": _as_header}


def write_brush(load: Callable[..., Scene], name: str, output: str, *, bare: bool) -> str:
    """Returns a line that says what was written. `bare` says that no options were given."""
    suffix = suffix_of(output, ".png", *TABLE_WRITERS)
    defaults = BARE if bare else {}
    scene = load(brush=name, **defaults)
    stamps, are_fixed = _stamps(scene)
    stamp = stamps[0]
    if suffix not in TABLE_WRITERS:
        save(brush_picture(stamp.body, name, stamp.peak), output, scene.inputs)
        return f"{output}: the brush and its profile"
    if len(set(stamps)) > 1 or not are_fixed:
        raise InputError("a table holds one brush, and these balls differ; give one --radius and one --strength")
    table = _table(scene, stamp)
    with writing(output, scene.inputs) as outlet:
        outlet.write(TABLE_WRITERS[suffix](table))
    height, width = table.shape
    return f"{output}: {width}x{height} bytes, row by row, strength {stamp.peak:g}"
