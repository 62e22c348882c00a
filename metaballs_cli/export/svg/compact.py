"""Path data in few bytes: whole numbers on a fine grid, each measured from the point before."""

from metaballs_cli.arrays import Box
from metaballs_cli.vector.drawing import Shape
from metaballs_cli.vector.snapping import snapped
from metaballs_cli.vector.trace import Ring

NOTHING = "M0 0"  # browsers disagree about an empty value in a list


def _numbers(points: list[complex]) -> str:
    return " ".join(f"{int(point.real)} {int(point.imag)}" for point in points)


def _ring_data(ring: Ring, units: int) -> str:
    """Places are rounded before they are subtracted, so that no error adds up along the ring."""
    on_grid = snapped(ring * units)
    steps = on_grid[:, 1:] - on_grid[:, :1]
    return f"M{_numbers([on_grid[0, 0]])}c{_numbers(steps.ravel().tolist())}z"


def _boxes_data(boxes: list[Box], units: int) -> str:
    parts = []
    before = Box()
    for box in boxes:
        width, height = (side * units for side in box.size)
        across = (box.left - before.left) * units
        down = (box.top - before.top) * units
        parts.append(f"m{across} {down}h{width}v{height}h-{width}z")
        before = box
    return "".join(parts)


def path_data(shape: Shape, units: int) -> str:
    """The shape's outline, in `units` to a pixel."""
    data = _boxes_data(list(shape.boxes), units) + "".join(_ring_data(ring, units) for ring in shape.rings)
    return data.replace(" -", "-") or NOTHING
