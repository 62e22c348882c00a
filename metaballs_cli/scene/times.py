"""Reading a time as people write it: 3, 250ms, 1m30s or 1:30.5."""

import re
from fractions import Fraction

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import FRAMES, PERCENT, SECONDS, Time
from metaballs_cli.scene.declare import ValueKind
from metaballs_cli.scene.values import LIMIT_FORMAT, NUMBER, NUMBER_OR_TEXT, to_number, without_unit

MOST_SECONDS = 10**9
MILLISECONDS = 1000  # in a second
SECONDS_IN: dict[str, Fraction | int] = {
    "hours": 3600,
    "minutes": 60,
    "seconds": 1,
    "milliseconds": Fraction(1, MILLISECONDS),
}
FORMS = "3, 2.5s, 250ms, 1m30s or 1:30.5"

AMOUNT = r"(?:\d{1,20}(?:\.\d{0,40})?|\.\d{1,40})(?:e[+-]?\d{1,2})?"
WITH_UNITS = (
    rf"(?:(?P<hours>{AMOUNT}) ?(?:h|hrs?|hours?) ?)?"
    rf"(?:(?P<minutes>{AMOUNT}) ?(?:m|mins?|minutes?) ?)?"
    rf"(?:(?P<seconds>{AMOUNT}) ?(?:s|secs?|seconds?) ?)?"
    rf"(?:(?P<milliseconds>{AMOUNT}) ?ms)?"
)
ON_A_CLOCK = r"(?:(?P<hours>\d{1,9}):(?=[0-5]\d:))?(?P<minutes>\d{1,9}):(?P<seconds>[0-5]\d(?:\.\d{1,40})?)"


def written_time(value: object) -> Fraction | None:
    """The exact seconds in a time that has units or colons. Anything else, a bare number too, gives None."""
    if not isinstance(value, str):
        return None
    text = " ".join(value.lower().split()).removeprefix("+")
    sign = -1 if text.startswith("-") else 1
    text = text.removeprefix("-")
    found = re.fullmatch(ON_A_CLOCK, text, re.ASCII) or re.fullmatch(WITH_UNITS, text, re.ASCII)
    if not text or not found:
        return None
    parts = [Fraction(amount) * SECONDS_IN[unit] for unit, amount in found.groupdict().items() if amount]
    return sign * sum(parts, Fraction(0))


def to_seconds(value: object, low: float = 0, high: float = MOST_SECONDS) -> float:
    """A time in any of its forms. A bare number is seconds."""
    time = written_time(value)
    if time is not None:
        if not low <= float(time) <= high:
            raise Invalid(f"must be from {low:{LIMIT_FORMAT}} to {high:{LIMIT_FORMAT}} seconds, not {shown(value)}")
        return float(time)
    if isinstance(value, str) and not NUMBER.fullmatch(value.strip()):
        advice = "; write decimals with a point" if "," in value else ""
        raise Invalid(f"expected a time such as {FORMS}, not {shown(value)}{advice}")
    return to_number(value, low, high)


def to_time(value: object) -> Time:
    """A time in a clip: seconds in any of their forms, frames, or a share of the clip."""
    percent = without_unit(value, PERCENT)
    if percent is not None:
        return Time(to_number(percent, 0, 100, advice=" (per cent of the clip)"), PERCENT)
    frames = without_unit(value, FRAMES)
    if frames is not None:
        return Time(to_number(frames, 0, limits.FRAMES, advice=" (in frames)"), FRAMES)
    return Time(to_seconds(value), SECONDS)


TIME = ValueKind(read=lambda value, _: to_time(value), write=str, schema=NUMBER_OR_TEXT, metavar="TIME")
