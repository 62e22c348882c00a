"""The styles: how a blob is filled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metaballs_cli.look.style import BaseStyle

Loader = Callable[[], type["BaseStyle"]]


@dataclass(frozen=True, kw_only=True)
class Style:
    description: str
    load: Loader
    takes_colors: bool = True  # and thresholds
    one_edge: bool = False  # it has one threshold, however many colours
    is_ramp: bool = False  # its colours may all lie above a single threshold
    draws_lines: bool = False  # at the thresholds, in place of filling between them
    colors_balls: bool = False  # each ball has a colour of its own
    takes_metal: bool = False
    traceable: bool = False  # contours describe it fully, so that it can be written as vectors
    clean_in_eight_bits: bool = False


STYLES: dict[str, Style] = {}


def style(name: str, description: str, **traits: Any) -> Callable[[Loader], None]:
    def register(load: Loader) -> None:
        STYLES[name] = Style(description=description, load=load, **traits)

    return register


@style("bands", "one flat colour for each threshold", traceable=True, clean_in_eight_bits=True)
def _bands() -> type["BaseStyle"]:
    from metaballs_cli.look.bands import Style

    return Style


@style("outline", "a line of even width at each threshold", draws_lines=True, traceable=True)
def _outline() -> type["BaseStyle"]:
    from metaballs_cli.look.fills.outline import Style

    return Style


@style("gradient", "a continuous ramp through the colours", is_ramp=True)
def _gradient() -> type["BaseStyle"]:
    from metaballs_cli.look.gradient import Style

    return Style


@style("mix", "each ball has its own colour, and colours blend where balls merge", one_edge=True, colors_balls=True)
def _mix() -> type["BaseStyle"]:
    from metaballs_cli.look.mix import Style

    return Style


@style("gloss", "lit like goo or liquid metal; the colours run from shade to light", one_edge=True, takes_metal=True)
def _gloss() -> type["BaseStyle"]:
    from metaballs_cli.look.gloss import Style

    return Style


@style("field", "the buffer itself, as grey levels", takes_colors=False, clean_in_eight_bits=True)
def _field() -> type["BaseStyle"]:
    from metaballs_cli.look.field import Style

    return Style
