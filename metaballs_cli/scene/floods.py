"""Where a flood comes from, and when it covers the picture."""

import math

from metaballs_cli import limits
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.values import NUMBER, NUMBER_OR_TEXT, plain, to_name, to_number

type Direction = str | float  # a name, or degrees clockwise from the top

CENTER = "center"
SIDES = {"left": 270.0, "right": 90.0, "up": 0.0, "down": 180.0}
OTHER_NAMES = {"top": "up", "bottom": "down", "centre": CENTER}
FEWEST_FRAMES = 3  # clear, covered and clear
COVERED_SHARE = 0.12  # a tenth is promised, also of the frames that a slower format keeps


def _read_direction(value: object, _: ReadContext) -> Direction:
    if isinstance(value, str) and not NUMBER.fullmatch(value.strip()):
        return to_name(OTHER_NAMES.get(value.strip().lower(), value), (*SIDES, CENTER))
    return to_number(value, -limits.DEGREES, limits.DEGREES)


def _write_direction(direction: Direction) -> Direction:
    return direction if isinstance(direction, str) else plain(direction)


DIRECTION = ValueKind(read=_read_direction, write=_write_direction, schema=NUMBER_OR_TEXT, metavar="SIDE")


def covered_frames(frames: int) -> range:
    """The frames in the middle of a clip that its flood is sure to cover wholly."""
    arriving = (frames - math.ceil(frames * COVERED_SHARE)) // 2
    return range(arriving, frames - arriving)
