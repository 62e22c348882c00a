"""Reading and writing curves. Every setting that changes over time is parsed here."""

from typing import Any

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import ReadContext, ValueKind

BETWEEN_STOPS = ".."


def _written_stops(value: object) -> list[Any]:
    if not isinstance(value, str) or BETWEEN_STOPS not in value:
        return [value]
    stops = value.split(BETWEEN_STOPS)
    if "..." in value or "" in stops:
        raise Invalid(f"a sweep has two dots between values, as in a..b; not {shown(value)}")
    if len(stops) > limits.SWEEP_STOPS:
        raise Invalid(f"a sweep takes at most {limits.SWEEP_STOPS} values")
    return stops


def curve_of(kind: ValueKind) -> ValueKind:
    """One value of `kind`, or a sweep such as "a..b..c", read as a `Curve`."""

    def read(value: object, context: ReadContext) -> Curve[Any]:
        return Curve(tuple(kind.read(stop, context) for stop in _written_stops(value)))

    def write(curve: Curve[Any]) -> Any:
        if curve.is_constant:
            return kind.write(curve.first)
        return BETWEEN_STOPS.join(str(kind.write(stop)) for stop in curve.stops)

    return ValueKind(read=read, write=write, schema={"anyOf": [kind.schema, {"type": "string"}]}, metavar=kind.metavar)
