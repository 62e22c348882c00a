"""One line of letters as glyphs: kerned, joined, and in the order that they are seen."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from metaballs_cli.assets.artwork import Extent
from metaballs_cli.assets.text.faces import UNITS, Typeface
from metaballs_cli.assets.text.letters import Letter

NO_LANGUAGE = "und"  # otherwise HarfBuzz takes the machine's, and some letters change their form


class Glyph(NamedTuple):
    """A drawing from a font, and where its origin lies, in ems with y down."""

    font: Typeface
    number: int
    x: float
    y: float

    def moved(self, x: float, y: float) -> Glyph:
        return self._replace(x=self.x + x, y=self.y + y)

    def extent(self) -> Extent | None:
        """None if it has no ink."""
        box = self.font.font.get_glyph_extents(self.number)
        if not box or box.width <= 0 or box.height >= 0:  # a font's y is up, so heights are negative
            return None
        left = self.x + box.x_bearing / UNITS
        top = self.y - box.y_bearing / UNITS
        return Extent(left, top, left + box.width / UNITS, top - box.height / UNITS)


class Line(NamedTuple):
    glyphs: list[Glyph]
    width: float


@dataclass
class Run:
    """Letters that are shaped together. `start` and `length` count the line's code points."""

    font: Typeface
    level: int
    script: str | None
    start: int
    length: int = 0

    def takes(self, letter: Letter) -> bool:
        same_script = None in (self.script, letter.script) or self.script == letter.script
        return same_script and self.font is letter.font and self.level == letter.level


def _runs(letters: list[Letter]) -> list[Run]:
    runs: list[Run] = []
    position = 0
    for letter in letters:
        if not runs or not runs[-1].takes(letter):
            runs.append(Run(letter.font, letter.level, letter.script, start=position))
        run = runs[-1]
        run.script = run.script or letter.script
        run.length += len(letter.text)
        position += len(letter.text)
    return runs


def _left_to_right(runs: list[Run]) -> list[Run]:
    """Rule L2 of the bidirectional algorithm: from the deepest level up, reverse whatever is at least that deep."""
    deepest = max((run.level for run in runs), default=0)
    for level in range(deepest, 0, -1):
        reordered: list[Run] = []
        for is_deep, group in groupby(runs, lambda run: run.level >= level):  # noqa: B023 (used at once)
            stretch = list(group)
            reordered += reversed(stretch) if is_deep else stretch
        runs = reordered
    return runs


def _shaped(run: Run, code_points: list[int]) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_codepoints(code_points, run.start, run.length)  # the rest of the line tells it what joins
    buffer.direction = "rtl" if run.level % 2 else "ltr"
    buffer.language = NO_LANGUAGE
    buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    buffer.guess_segment_properties()
    hb.shape(run.font.font, buffer)
    return buffer


def shape_line(letters: list[Letter]) -> Line:
    """The line starts at x = 0, on a baseline at y = 0."""
    code_points = [ord(part) for letter in letters for part in letter.text]
    glyphs = []
    pen = 0
    for run in _left_to_right(_runs(letters)):
        buffer = _shaped(run, code_points)
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            x = (pen + position.x_offset) / UNITS
            glyphs.append(Glyph(run.font, info.codepoint, x, -position.y_offset / UNITS))
            pen += position.x_advance
    return Line(glyphs, pen / UNITS)
