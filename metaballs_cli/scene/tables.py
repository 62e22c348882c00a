"""A path's points from a CSV file, as shares of the picture."""

from pathlib import Path

from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext
from metaballs_cli.scene.units import ACROSS, DOWN, PIXELS_ADVICE, Point


def _read_points(file: Path, context: ReadContext) -> tuple[Point, ...]:
    from metaballs_cli.assets.tables import read_points

    table = read_points(file, in_pixels=context.in_pixels)
    context.notes.extend(table.notes)
    points = []
    for cells in table.points:
        try:
            points.append((ACROSS.read(cells.x, context), DOWN.read(cells.y, context)))
        except Invalid as error:
            problem = error.problem
            if problem.endswith(PIXELS_ADVICE):
                problem += ', as in { file = "NAME.csv", units = "pixels" }'
            raise Invalid(f"line {cells.line}: {problem}") from None
    return tuple(points)


def read_table(file: Path, context: ReadContext) -> tuple[Point, ...]:
    purpose = "points in pixels" if context.in_pixels else "points"
    try:
        return context.read_once(file, purpose, lambda: _read_points(file, context))
    except Invalid as error:
        raise Invalid(f"{file.name}: {error.problem}") from None
