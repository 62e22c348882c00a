"""Finding the best file under a size, in a few trial encodes.

The ways to save bytes form one ladder, with what shows least at the top. Each rung has a guess at its size, and every
trial corrects the guesses.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Size
from metaballs_cli.export.formats import Can, Format
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.scene.model import FLEXIBLE, Rank, Scene

MOST_TRIALS = 5
SMALLEST_SIDE = 48


class Rung(NamedTuple):
    size: Size
    fps: Fraction
    quality: int | None
    shades: int = EDGE_STEPS  # across an edge; a GIF of a smooth style gets 32 colours for each

    def log_bytes(self) -> float:
        """A guess, up to a constant. Bytes follow the contours' length more than the area."""
        frames = math.log(self.fps) * (0.5 if self.quality else 0.95)
        return 0.62 * math.log(math.prod(self.size)) + frames + 0.03 * (self.quality or 0) + 0.2 * math.log(self.shades)

    def changes_from(self, top: "Rung") -> str:
        changes = (
            (self.shades != top.shades, "fewer shades"),
            (self.quality != top.quality, f"quality {top.quality} -> {self.quality}"),
            (self.fps != top.fps, f"fps {float(top.fps):.4g} -> {float(self.fps):.4g}"),
            (self.size != top.size, "size {}x{} -> {}x{}".format(*top.size, *self.size)),
        )
        return ", ".join(text for changed, text in changes if changed)


def fixed_by_user(scene: Scene) -> list[str]:
    return [key for key in FLEXIBLE if scene.origin(key).rank >= Rank.FILE]


def ladder(scene: Scene, format: Format, top: Rung, has_shades: bool) -> list[Rung]:
    keep_size, keep_rate = (key in fixed_by_user(scene) for key in ("size", "fps"))
    rungs = [top]

    def quality(floor: int) -> Iterator[Rung]:
        while (now := rungs[-1].quality) and now > floor:
            yield rungs[-1]._replace(quality=max(floor, now - 4))

    def shades(floor: int) -> Iterator[Rung]:
        while has_shades and rungs[-1].shades > floor:
            yield rungs[-1]._replace(shades=rungs[-1].shades * 3 // 4)

    def rate(floor: int) -> Iterator[Rung]:
        # Only every second or third frame, and so on: any other rate judders.
        for step in range(2, 1 if keep_rate or Can.STILL in format.can else int(scene.fps / floor) + 1):
            if scene.fps / step < rungs[-1].fps and scene.frames >= 2 * step:
                yield rungs[-1]._replace(fps=scene.fps / step)

    def size(floor: float) -> Iterator[Rung]:
        scale = rungs[-1].size[0] / top.size[0]
        while not keep_size and (scale := scale * 0.95) >= max(floor, SMALLEST_SIDE / min(top.size)):
            width, height = (2 * round(side * scale / 2) for side in top.size)
            if (width, height) != rungs[-1].size:
                yield rungs[-1]._replace(size=(width, height))

    first = (shades(4), quality(52), rate(24), size(0.7), quality(36), rate(16), size(0.45), shades(2), rate(12))
    for steps in (*first, quality(20), size(0), rate(10), quality(1)):
        for rung in steps:
            rungs.append(rung)
    return rungs


def search(rungs: list[Rung], limit: int, attempt: Callable[[Rung], int]) -> tuple[Rung, int]:
    """The highest rung found to fit and its bytes, or else the lowest rung and its bytes.

    `attempt` encodes one. Once a rung fits, only higher ones are tried.
    """
    guesses = np.array([rung.log_bytes() for rung in rungs])
    tried: dict[int, int] = {}
    too_large, fits, index = -1, len(rungs), 0
    while True:
        tried[index] = attempt(rungs[index])
        too_large, fits = (too_large, index) if tried[index] <= limit else (index, fits)
        found = fits < len(rungs)
        if fits - too_large == 1 or (found and (len(tried) >= MOST_TRIALS or tried[fits] > 0.94 * limit)):
            best = fits if found else too_large
            return rungs[best], tried[best]
        known = sorted(tried)
        errors = np.interp(range(len(rungs)), known, [math.log(tried[i]) - guesses[i] for i in known])
        # Aim lower after each miss, so that the trials run out with a file in hand.
        aim = math.log(limit) - (0 if found else 0.04 * len(tried) ** 2)
        likely = [i for i in range(too_large + 1, fits) if guesses[i] + errors[i] <= aim]
        index = likely[0] if likely and (found or len(tried) < MOST_TRIALS) else fits - 1
