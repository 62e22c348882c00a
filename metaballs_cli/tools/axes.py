"""What a contact sheet varies: --seeds and --vary."""

import math
import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from metaballs_cli.errors import InputError, suggest
from metaballs_cli.scene.declare import settings_of, tidy_keys
from metaballs_cli.scene.model import Scene

MOST_THUMBNAILS = 400
MOST_AXES = 2  # rows and columns
BETWEEN_VALUES = r"/(?![^()]*\))"  # not the one in rgb(0 0 0 / 50%)
RUN_OF_SEEDS = re.compile(r"(\d{1,15})\s*(?:-|\.\.)\s*(\d{1,15})")


class Axis(NamedTuple):
    key: str
    values: list[str]


def _seeds_in(item: str) -> list[str]:
    """One seed, or each of a run such as 1-24."""
    run = RUN_OF_SEEDS.fullmatch(item)
    if not run:
        return [item]
    first, last = map(int, run.groups())
    if not 0 <= last - first < MOST_THUMBNAILS:
        raise InputError(f"--seeds: {item} must count up, by at most {MOST_THUMBNAILS} seeds")
    return [str(seed) for seed in range(first, last + 1)]


def _seed_axis(text: str) -> Axis:
    seeds = []
    for item in text.split(","):
        seeds += _seeds_in(item.strip())
    return Axis("seed", seeds)


def _varied_axis(text: str) -> Axis:
    name, _, values = text.partition("=")
    if not values:
        raise InputError(f"--vary: expected KEY=a/b/c, such as threshold=60/90/120, not {text!r}")
    (key,) = tidy_keys({name.lstrip("-"): None})
    known = ["preset", *settings_of(Scene)]
    if key not in known:
        raise InputError(f"--vary: unknown setting {name!r}. {suggest(key, known)}")
    if "/" not in values:
        raise InputError(f"--vary: separate the values with /, as in {key}=a/b/c")
    return Axis(key, re.split(BETWEEN_VALUES, values))


def read_axes(seeds: str | None, vary: Sequence[str]) -> list[Axis]:
    axes = [_varied_axis(text) for text in vary]
    if seeds is not None:
        axes.append(_seed_axis(seeds))
    keys = {axis.key for axis in axes}
    if len(axes) > MOST_AXES or len(keys) < len(axes):
        raise InputError("--vary: a sheet varies one setting, or two different ones, counting --seeds")
    count = math.prod(len(axis.values) for axis in axes)
    if count > MOST_THUMBNAILS:
        raise InputError(f"--vary: that makes {count:,} thumbnails, and the limit is {MOST_THUMBNAILS}")
    return axes


def combinations(axes: list[Axis]) -> list[dict[str, str]]:
    """The settings of each thumbnail, row by row. No axes make one, with nothing changed."""
    keys = [axis.key for axis in axes]
    return [dict(zip(keys, values, strict=True)) for values in product(*(axis.values for axis in axes))]
