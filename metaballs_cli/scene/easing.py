"""Eases: how far a change has come, for how much of its time has passed. Both run from 0 to 1."""

import math
import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from metaballs_cli.errors import shown, suggest
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.values import plain, to_number

DEFAULT_EASE = "in-out"
BACK_PULL = 1.70158  # overshoots by a tenth
ELASTIC_PERIOD = 0.3  # of the time
ELASTIC_HALVINGS = 10
BOUNCE_UNITS = 2.75  # the fall takes one, and each bounce half as long as the one before, from one down
BEZIER_HALVINGS = 40
MOST_BEZIER_OVERSHOOT = 10
RANGE_SAMPLES = 1000


def _in_out(time: float) -> float:
    return (1 - math.cos(math.pi * time)) / 2


def _back(time: float) -> float:
    left = 1 - time
    return 1 - (BACK_PULL + 1) * left**3 + BACK_PULL * left**2


def _elastic(time: float) -> float:
    at_end = math.pow(2, -ELASTIC_HALVINGS)
    swing = (math.pow(2, -ELASTIC_HALVINGS * time) - at_end) / (1 - at_end)
    return 1 - swing * math.cos(math.tau * time / ELASTIC_PERIOD)


def _bounce(time: float) -> float:
    """A dropped ball: each bounce is a parabola, a quarter as high as the last."""
    units = time * BOUNCE_UNITS
    landing = 1.0
    length = 2.0  # the fall is the second half of a bounce
    while units > landing:
        length /= 2
        landing += length
    from_top = units - (landing - length / 2)
    return 1 - (length / 2) ** 2 + from_top**2


EASES: dict[str, Callable[[float], float]] = {
    DEFAULT_EASE: _in_out,
    "linear": lambda time: time,
    "in": lambda time: time**3,
    "out": lambda time: 1 - (1 - time) ** 3,
    "step": lambda time: float(time >= 1),
    "back": _back,
    "elastic": _elastic,
    "bounce": _bounce,
}


def _cubic(first: float, second: float, along: float) -> float:
    """One coordinate of a Bézier curve from 0 to 1 with these two controls."""
    left = 1 - along
    return 3 * left * along * (left * first + along * second) + along**3


def _bezier(controls: tuple[float, ...], time: float) -> float:
    first_x, first_y, second_x, second_y = controls
    low = 0.0
    high = 1.0
    for _ in range(BEZIER_HALVINGS):
        middle = (low + high) / 2
        if _cubic(first_x, second_x, middle) < time:
            low = middle
        else:
            high = middle
    return _cubic(first_y, second_y, (low + high) / 2)


def _bezier_controls(arguments: str) -> tuple[float, ...]:
    parts = arguments.split(",")
    if len(parts) != 4:
        raise Invalid("cubic-bezier takes four numbers, as in cubic-bezier(0.4,0,0.2,1)")
    ranges = [(0, 1), (-MOST_BEZIER_OVERSHOOT, MOST_BEZIER_OVERSHOOT)] * 2
    return tuple(to_number(part, *within) for part, within in zip(parts, ranges, strict=True))


def to_ease(value: object) -> str:
    """An ease's name, or CSS's cubic-bezier(), in our spelling."""
    text = str(value).strip().lower()
    if found := re.fullmatch(r"cubic-bezier\s*\((.*)\)", text):
        return "cubic-bezier({},{},{},{})".format(*map(plain, _bezier_controls(found[1])))
    name = text.replace("_", "-").removeprefix("ease-")
    if name not in EASES:
        raise Invalid(f"unknown ease {shown(value)}. {suggest(name, [*EASES, 'cubic-bezier(a,b,c,d)'])}")
    return name


class Reach(NamedTuple):
    """The least and the most that an ease gives. One that overshoots goes beyond 0 to 1."""

    least: float
    most: float


@lru_cache(maxsize=1024)
def ease_function(ease: str) -> Callable[[float], float]:
    """`ease` is as `to_ease` gives it."""
    if ease in EASES:
        return EASES[ease]
    return partial(_bezier, _bezier_controls(ease.removeprefix("cubic-bezier(").removesuffix(")")))


@lru_cache(maxsize=1024)
def reach_of(ease: str) -> Reach:
    if ease == DEFAULT_EASE:
        return Reach(0, 1)
    function = ease_function(ease)
    shares = [function(step / RANGE_SAMPLES) for step in range(1, RANGE_SAMPLES)]
    return Reach(min(0, *shares), max(1, *shares))
