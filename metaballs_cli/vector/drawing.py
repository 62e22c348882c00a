"""Frames as flat shapes, in no format's terms. Still SVG, animated SVG and Lottie are all written from these.

Places are in pixels of `scene.size`, before any --scale, and may lie a little outside the picture.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, changes_in
from metaballs_cli.engine.fields import Field
from metaballs_cli.look.coverage import in_steps
from metaballs_cli.look.fills.outline import line_width
from metaballs_cli.look.frames import Frame
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.color import Color
from metaballs_cli.vector.trace import Ring, trace

BLEED = 99  # pixels by which the background passes the picture, and so every contour
FULL_ALPHA = 255
USUAL_TOLERANCE = 0.2  # pixels, which leaves a format 0.1 to round by
USUAL_QUALITY = 80
QUALITY_TO_HALVE = 20  # points of quality that halve the tolerance


class Shape(NamedTuple):
    """Rings and boxes of one colour. Filled by the even-odd rule, those inside others are holes."""

    color: Color
    rings: Sequence[Ring] = ()
    boxes: Sequence[Box] = ()

    @property
    def shows(self) -> bool:
        return self.color.alpha > 0 and bool(self.rings or self.boxes)

    @property
    def is_opaque(self) -> bool:
        return self.color.alpha == FULL_ALPHA

    def as_rings(self) -> list[Ring]:
        """The boxes too, for a format that has only curves."""
        return [*map(_ring_round, self.boxes), *self.rings]

    def is_same(self, other: Shape) -> bool:
        if self.color != other.color or self.boxes != other.boxes or len(self.rings) != len(other.rings):
            return False
        return all(map(np.array_equal, self.rings, other.rings, strict=True))


class Drawing(NamedTuple):
    """One frame, from the bottom up: the background, the fills, and then the lines.

    Every frame of a clip has as many fills and lines, some of which may not show. Pixel art is the exception, with a
    fill for each colour in the frame.
    """

    background: Shape  # a box round the picture, with rings where a see-through band replaces it
    fills: Sequence[Shape] = ()
    lines: Sequence[Shape] = ()  # one that is not opaque takes the place of the background and fills under it
    line_width: float = 0

    @property
    def shapes(self) -> list[Shape]:
        return [self.background, *self.fills, *self.lines]

    def is_same(self, other: Drawing) -> bool:
        if self.line_width != other.line_width or len(self.fills) != len(other.fills):
            return False
        return all(map(Shape.is_same, self.shapes, other.shapes, strict=True))


class Held(NamedTuple):
    """A drawing, and the run of the clip's frames that show it."""

    drawing: Drawing
    start: int  # from 0, of `clip.count`
    frames: int


def tolerance_at(quality: int | None) -> float:
    """How many pixels a curve may stray from its contour."""
    if quality is None:
        return USUAL_TOLERANCE
    return USUAL_TOLERANCE * float(2 ** ((USUAL_QUALITY - quality) / QUALITY_TO_HALVE))


def _ring_round(box: Box) -> Ring:
    """Each side is a cubic with its controls at its ends."""
    across = np.array([box.left, box.right, box.right, box.left])
    down = np.array([box.top, box.top, box.bottom, box.bottom])
    starts = across + 1j * down
    ends = np.roll(starts, -1)
    return np.stack([starts, starts, ends, ends], axis=1)


def _stacked(shapes: list[Shape]) -> Iterator[Shape]:
    """Opaque bands are stacked, which leaves no hairline between them. One that shows through is cut out."""
    for index, shape in enumerate(shapes):
        holes = (above.rings for above in shapes[index + 1 :] if not above.is_opaque)
        yield shape._replace(rings=[*shape.rings, *next(holes, ())])


def _squares(frame: Frame) -> Drawing:
    """Pixel art as it is drawn: a shape for each colour, with a box for each run of it along a row."""
    runs: dict[int, list[Box]] = defaultdict(list)
    for y, row in enumerate(frame.colors(frame.whole)):
        starts = np.flatnonzero(changes_in(row))
        ends = np.append(starts[1:], len(row))
        for left, right, color in zip(starts.tolist(), ends.tolist(), row[starts].tolist(), strict=True):
            runs[color].append(Box(left, y, right, y + 1))
    fills = [Shape(Color(*color.to_bytes(4, "little")), boxes=boxes) for color, boxes in runs.items()]
    return Drawing(background=Shape(Color(0, 0, 0, 0)), fills=fills)


def draw(clip: Clip, field: Field, tolerance: float) -> Drawing:
    """One frame, from any worker."""
    scene = clip.scene
    if scene.is_pixel_art:
        return _squares(clip.look.shade(field))
    bands = clip.look.bands(field.number)
    whole = Shape(bands.background, boxes=[Box(0, 0, *scene.size).grown(BLEED)])
    contours = trace(field, in_steps(bands.levels, field), tolerance)
    shapes = [Shape(color, rings) for color, rings in zip(bands.colors, contours, strict=True)]
    if not scene.style_traits.draws_lines:
        background, *fills = _stacked([whole, *shapes])
        return Drawing(background, fills)
    solid = shapes[-1:] if scene.motion_traits.floods else []  # lines alone would cover nothing
    background, *fills = _stacked([whole, *solid])
    return Drawing(background, fills, lines=shapes, line_width=line_width(scene, field.number))


def drawings(clip: Clip, tolerance: float) -> Iterator[Held]:
    """The clip's frames in order, with each run of equal ones as one."""
    held: Held | None = None
    for index, drawing in enumerate(clip.map_fields(lambda field: draw(clip, field, tolerance))):
        if held and held.drawing.is_same(drawing):
            held = held._replace(frames=held.frames + 1)
            continue
        if held:
            yield held
        held = Held(drawing, start=index, frames=1)
    if held:
        yield held
