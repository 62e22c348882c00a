"""The styles: how a blob is filled."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from metaballs_cli.look.fills import Fill

type Loader = Callable[[], type[Fill]]


class Style(NamedTuple):
    description: str
    load: Loader  # imports its fill
    takes_colors: bool = True  # and thresholds
    one_edge: bool = False  # it has one threshold, however many colours
    is_ramp: bool = False  # its colours may all lie above a single threshold
    draws_lines: bool = False  # at the thresholds, in place of filling between them
    colors_balls: bool = False  # each ball has a colour of its own
    finish: str = "flat"  # unless the scene has another
    dithers: bool = False  # a pattern of its colours can stand in for its shading
    traceable: bool = False  # contours describe it fully, so that it can be written as vectors
    clean_in_eight_bits: bool = False  # it takes no slopes or fine steps from the field


STYLES: dict[str, Style] = {}


def style(name: str, description: str, **traits: Any) -> Callable[[Loader], None]:
    """Enters the function below it in STYLES, as the style's `load`."""

    def register(load: Loader) -> None:
        STYLES[name] = Style(description=description, load=load, **traits)

    return register


@style("bands", "one flat colour for each threshold", dithers=True, traceable=True, clean_in_eight_bits=True)
def _bands() -> type[Fill]:
    from metaballs_cli.look.fills.bands import BandsFill

    return BandsFill


@style("outline", "a line of even width at each threshold", draws_lines=True, traceable=True)
def _outline() -> type[Fill]:
    from metaballs_cli.look.fills.outline import OutlineFill

    return OutlineFill


@style("gradient", "a continuous ramp through the colours", is_ramp=True, dithers=True)
def _gradient() -> type[Fill]:
    from metaballs_cli.look.fills.gradient import GradientFill

    return GradientFill


@style("mix", "each ball has its own colour, and colours blend where balls merge", one_edge=True, colors_balls=True)
def _mix() -> type[Fill]:
    from metaballs_cli.look.fills.mix import MixFill

    return MixFill


@style("gloss", "lit like goo or liquid metal; the colours run from shade to light", one_edge=True, finish="gloss")
def _gloss() -> type[Fill]:
    from metaballs_cli.look.fills.gloss import GlossFill

    return GlossFill


@style("field", "the raw height map, as grey levels", takes_colors=False, clean_in_eight_bits=True)
def _field() -> type[Fill]:
    from metaballs_cli.look.fills.field import FieldFill

    return FieldFill
