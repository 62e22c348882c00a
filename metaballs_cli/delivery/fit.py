"""Finding the best file under a size, in a few trial encodes.

Each rung of the ladder has a guess at its size, and every trial corrects the guesses.
"""

import math
import os
from collections.abc import Callable

import numpy as np

from metaballs_cli.delivery.ladder import fixed_by_user, ladder
from metaballs_cli.delivery.plan import Plan, Rung
from metaballs_cli.errors import RenderError
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import Outlet
from metaballs_cli.look.chain import Look

MOST_TRIALS = 5
CLOSE_ENOUGH = 0.94  # of the limit
LEAST_PICTURE_SHARE = 0.1  # of a file, since quiet sound takes fewer bytes than expected
CAUTION = 0.04  # how far below the limit to aim after one miss, in the logarithm of the bytes

# How the logarithm of the bytes follows each setting.
AREA_POWER = 0.62  # bytes follow the contours' length more than the area
LOSSY_RATE_POWER = 0.5  # a lossy format spends little on frames that are alike
EXACT_RATE_POWER = 0.95
SHADES_POWER = 0.2
PER_QUALITY_POINT = 0.03
PER_VECTOR_QUALITY_POINT = 0.015


def _log_bytes(rung: Rung, is_vector: bool) -> float:
    """A guess, up to a constant."""
    rate_power = LOSSY_RATE_POWER if rung.quality and not is_vector else EXACT_RATE_POWER
    per_point = PER_VECTOR_QUALITY_POINT if is_vector else PER_QUALITY_POINT
    return (
        AREA_POWER * math.log(math.prod(rung.output_size))
        + rate_power * math.log(rung.fps)
        + per_point * (rung.quality or 0)
        + SHADES_POWER * math.log(rung.shades)
    )


def _changes(top: Rung, rung: Rung) -> str:
    changes = []
    if rung.shades != top.shades:
        changes.append("fewer shades")
    if rung.quality != top.quality:
        changes.append(f"quality {top.quality} -> {rung.quality}")
    if rung.fps != top.fps:
        changes.append(f"fps {float(top.fps):.4g} -> {float(rung.fps):.4g}")
    if rung.output_size != top.output_size:
        changes.append("size {}x{} -> {}x{}".format(*top.output_size, *rung.output_size))
    return ", ".join(changes)


class Search:
    """Picks rungs to try, by their index from the top. Once one fits, only higher ones are picked."""

    def __init__(self, rungs: list[Rung], limit: int, sound_bytes: int = 0, *, is_vector: bool = False) -> None:
        self._sound_bytes = sound_bytes
        self._guesses = [_log_bytes(rung, is_vector) for rung in rungs]
        self._limit = limit
        self._sizes: dict[int, int] = {}
        self._too_large = -1  # the lowest rung known to be
        self._fits = len(rungs)  # the highest rung known to

    def learn(self, index: int, size: int) -> None:
        self._sizes[index] = size
        if size <= self._limit:
            self._fits = index
        else:
            self._too_large = index

    def next_index(self) -> int | None:
        """None once the search is over."""
        untried = range(self._too_large + 1, self._fits)
        if not untried:
            return None
        if not self._sizes:
            return untried[0]
        out_of_trials = len(self._sizes) >= MOST_TRIALS
        if self._fits in self._sizes:
            if out_of_trials or self._sizes[self._fits] > CLOSE_ENOUGH * self._limit:
                return None
            return self._highest_likely(untried, margin=0)
        if out_of_trials:
            return untried[-1]
        # Aim lower after each miss, so that the trials run out with a file in hand.
        return self._highest_likely(untried, margin=CAUTION * len(self._sizes) ** 2)

    def _log_of_picture(self, size: int) -> float:
        """Only the picture's bytes follow the rungs."""
        return math.log(max(size - self._sound_bytes, size * LEAST_PICTURE_SHARE))

    def _highest_likely(self, untried: range, margin: float) -> int:
        tried = sorted(self._sizes)
        errors = [self._log_of_picture(self._sizes[index]) - self._guesses[index] for index in tried]
        for index in untried:
            if self._guesses[index] + np.interp(index, tried, errors) <= self._log_of_picture(self._limit) - margin:
                return index
        return untried[-1]


def _nothing_fits(plan: Plan, limit: int, *, smallest: int, changes: str, sound_bytes: int) -> RenderError:
    scene = plan.scene
    message = f"nothing usable fits in {limit:,} bytes: the smallest was {smallest:,} bytes"
    if changes:
        message += f" ({changes})"
    if sound_bytes:
        message += f". The sound alone takes up to about {sound_bytes:,} bytes"
    if plan.format.sticker:
        message += f", and {plan.format.sticker.size_rule}"
    kept = " and ".join(scene.origin(key).as_written(key) for key in fixed_by_user(scene))
    if kept:
        message += f". It may not change what you gave ({kept})"
    return RenderError(f"{message}. Try a shorter clip, with --duration.")


def fit(plan: Plan, look: Look, outlet: Outlet, *, limit: int, sound_bytes: int, encode: Callable[[Rung], Job]) -> Job:
    """Leave the best file of at most `limit` bytes in `outlet`, and return the job that wrote it."""
    rungs = ladder(plan, look)
    search = Search(rungs, limit, sound_bytes, is_vector=plan.format.vector)
    best_file = outlet.scratch / "best"
    best: tuple[Rung, Job] | None = None
    size = 0
    while (index := search.next_index()) is not None:
        job = encode(rungs[index])
        size = outlet.path.stat().st_size
        search.learn(index, size)
        if size <= limit:
            os.replace(outlet.path, best_file)
            best = rungs[index], job
    if best is None:  # so the last trial was of the lowest rung
        raise _nothing_fits(plan, limit, smallest=size, changes=_changes(rungs[0], rungs[-1]), sound_bytes=sound_bytes)
    os.replace(best_file, outlet.path)
    rung, job = best
    changes = _changes(rungs[0], rung)
    if changes:
        job.notes.append(f"to fit in {limit:,} bytes: {changes}")
    return job
