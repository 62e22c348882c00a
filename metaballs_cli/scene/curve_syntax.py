"""Reading and writing curves. Every setting that changes over time is parsed here.

A curve is stops with two dots between them. A stop is VALUE, and then perhaps @TIME and :EASE.
After the last stop, `by SIGNAL` makes it follow a sound in place of time.
"""

import re
from typing import Any

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import PERCENT
from metaballs_cli.scene.curves import SIGNAL_EASE, Curve
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.easing import DEFAULT_EASE, to_ease
from metaballs_cli.scene.sound_track import SIGNALS, Signal
from metaballs_cli.scene.times import to_time
from metaballs_cli.scene.timing import Cue
from metaballs_cli.scene.values import to_name

BETWEEN_STOPS = ".."
# An ease begins with a letter, which tells its colon from the one in 1:30.
STOP = r"(?s)(?P<value>[^@:]*)(?:@(?P<time>[^@]*?))?(?::\s*(?P<ease>[A-Za-z][^@:]*))?"
BY = r"(?i)\sby(?:\s|$)"


def _split_signal(text: str) -> tuple[str, Signal | None]:
    """The stops, and the signal that they follow."""
    stops, *after = re.split(BY, text, maxsplit=1)
    if not after:
        return text, None
    signal = Signal(to_name(after[0].strip(), SIGNALS))
    if BETWEEN_STOPS not in stops:
        raise Invalid(f"a signal needs a value for quiet and one for loud: A..B by {signal.name}; not {shown(text)}")
    return stops.strip(), signal


def _default_ease(signal: Signal | None) -> str:
    return SIGNAL_EASE if signal else DEFAULT_EASE


def _written_stops(text: str) -> list[str]:
    stops = text.split(BETWEEN_STOPS)
    if len(stops) > 1 and ("..." in text or "" in stops):
        raise Invalid(f"a curve has two dots between values, as in a..b; not {shown(text)}")
    if len(stops) > limits.CURVE_STOPS:
        raise Invalid(f"a curve takes at most {limits.CURVE_STOPS:,} stops")
    return stops


def _read_stop(text: str, signal: Signal | None) -> tuple[str, Cue]:
    found = re.fullmatch(STOP, text)
    if not found:
        raise Invalid(f"a stop is VALUE@TIME:EASE, as in 0.3@1.5s:back; not {shown(text)}")
    time = None if found["time"] is None else to_time(found["time"])
    if signal and time and time.unit != PERCENT:
        raise Invalid(f"a curve by {signal.name} places its stops by a share of the signal, such as @60%; not @{time}")
    return found["value"], Cue(time, to_ease(found["ease"] or _default_ease(signal)))


def _write_stop(value: object, cue: Cue, signal: Signal | None) -> str:
    time = f"@{cue.time}" if cue.time else ""
    ease = "" if cue.ease == _default_ease(signal) else f":{cue.ease}"
    return f"{value}{time}{ease}"


def curve_of(kind: ValueKind) -> ValueKind:
    """One value of `kind`, or a curve such as "0@0s..0.3@1s:back", read as a `Curve`."""

    def read(value: object, context: ReadContext) -> Curve[Any]:
        if not isinstance(value, str):
            return Curve((kind.read(value, context),))
        text, signal = _split_signal(value)
        written_values, cues = zip(*(_read_stop(stop, signal) for stop in _written_stops(text)), strict=True)
        if len(cues) == 1 and cues[0] != Cue():
            raise Invalid(f"a time or an ease needs a second stop to come from, as in 0..{value.strip()}")
        return Curve(
            stops=tuple(kind.read(written, context) for written in written_values),
            cues=cues if signal or set(cues) != {Cue()} else (),
            limits=kind.limits,
            signal=signal,
            written=None if "px" in value.lower() else value.strip(),  # pixels would mean more or less at another size
        )

    def write(curve: Curve[Any]) -> Any:
        if curve.is_constant:
            return kind.write(curve.first)
        stops = zip(curve.stops, curve.timing, strict=True)
        text = BETWEEN_STOPS.join(_write_stop(kind.write(stop), cue, curve.signal) for stop, cue in stops)
        by = f" by {curve.signal.name}" if curve.signal else ""
        return curve.written or text + by

    return ValueKind(read=read, write=write, schema={"anyOf": [kind.schema, {"type": "string"}]}, metavar=kind.metavar)
