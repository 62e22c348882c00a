"""Reading and writing curves. Every setting that changes over time is parsed here.

A curve is stops with two dots between them. A stop is VALUE, and then perhaps @TIME and :EASE.
"""

import re
from typing import Any

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.easing import DEFAULT_EASE, to_ease
from metaballs_cli.scene.times import to_time
from metaballs_cli.scene.timing import Cue

BETWEEN_STOPS = ".."
# An ease begins with a letter, which tells its colon from the one in 1:30.
STOP = r"(?s)(?P<value>[^@:]*)(?:@(?P<time>[^@]*?))?(?::\s*(?P<ease>[A-Za-z][^@:]*))?"


def _written_stops(text: str) -> list[str]:
    stops = text.split(BETWEEN_STOPS)
    if len(stops) > 1 and ("..." in text or "" in stops):
        raise Invalid(f"a curve has two dots between values, as in a..b; not {shown(text)}")
    if len(stops) > limits.CURVE_STOPS:
        raise Invalid(f"a curve takes at most {limits.CURVE_STOPS:,} stops")
    return stops


def _read_stop(text: str) -> tuple[str, Cue]:
    found = re.fullmatch(STOP, text)
    if not found:
        raise Invalid(f"a stop is VALUE@TIME:EASE, as in 0.3@1.5s:back; not {shown(text)}")
    time = None if found["time"] is None else to_time(found["time"])
    return found["value"], Cue(time, to_ease(found["ease"] or DEFAULT_EASE))


def _write_stop(value: object, cue: Cue) -> str:
    time = f"@{cue.time}" if cue.time else ""
    ease = "" if cue.ease == DEFAULT_EASE else f":{cue.ease}"
    return f"{value}{time}{ease}"


def curve_of(kind: ValueKind) -> ValueKind:
    """One value of `kind`, or a curve such as "0@0s..0.3@1s:back", read as a `Curve`."""

    def read(value: object, context: ReadContext) -> Curve[Any]:
        if not isinstance(value, str):
            return Curve((kind.read(value, context),))
        written_values, cues = zip(*map(_read_stop, _written_stops(value)), strict=True)
        if len(cues) == 1 and cues[0] != Cue():
            raise Invalid(f"a time or an ease needs a second stop to come from, as in 0..{value.strip()}")
        return Curve(
            stops=tuple(kind.read(written, context) for written in written_values),
            cues=cues if set(cues) != {Cue()} else (),
            limits=kind.limits,
            written=None if "px" in value.lower() else value.strip(),  # pixels would mean more or less at another size
        )

    def write(curve: Curve[Any]) -> Any:
        if curve.is_constant:
            return kind.write(curve.first)
        stops = (_write_stop(kind.write(stop), cue) for stop, cue in zip(curve.stops, curve.timing, strict=True))
        return curve.written or BETWEEN_STOPS.join(stops)

    return ValueKind(read=read, write=write, schema={"anyOf": [kind.schema, {"type": "string"}]}, metavar=kind.metavar)
