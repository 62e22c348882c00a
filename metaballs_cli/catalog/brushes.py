"""The brushes that have a name: the height map of one ball."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from metaballs_cli.engine.formulas import Formula

type Loader = Callable[[], Formula]


class NamedBrush(NamedTuple):
    description: str
    load: Loader
    is_square: bool  # it fills its square to the corners, so turning it shows
    is_gentle: bool  # its slopes are known to give clean contours in 8 bits
    is_smooth: bool  # it has no crease, so a large one can be interpolated from a few rows


BRUSHES: dict[str, NamedBrush] = {}


def brush(
    name: str, description: str, *, is_square: bool = False, is_gentle: bool = False, is_smooth: bool = False
) -> Callable[[Loader], None]:
    def register(load: Loader) -> None:
        BRUSHES[name] = NamedBrush(description, load, is_square, is_gentle, is_smooth)

    return register


@brush("cosine", "(1 + cos(pi d)) / 2: round and soft", is_gentle=True, is_smooth=True)
def _cosine() -> Formula:
    from metaballs_cli.engine.formulas import cosine

    return cosine


@brush("cone", "1 - d: evenly spaced bands", is_gentle=True)
def _cone() -> Formula:
    from metaballs_cli.engine.formulas import cone

    return cone


@brush("cubic", "(1 - d²)³, as in Blender", is_smooth=True)
def _cubic() -> Formula:
    from metaballs_cli.engine.formulas import cubic

    return cubic


@brush("gaussian", "a bell curve, lowered to reach zero at the rim")
def _gaussian() -> Formula:
    from metaballs_cli.engine.formulas import gaussian

    return gaussian


@brush("inverse-square", "the shader look, a tight core with a long pull, faded to zero at the rim", is_smooth=True)
def _inverse_square() -> Formula:
    from metaballs_cli.engine.formulas import inverse_square

    return inverse_square


@brush("square-cone", "1 - d on a square, where d is 1 in the corners", is_square=True)
def _square_cone() -> Formula:
    from metaballs_cli.engine.formulas import square_cone

    return square_cone


@brush("square-cosine", "cos(pi d) on that square, cut at 0", is_square=True)
def _square_cosine() -> Formula:
    from metaballs_cli.engine.formulas import square_cosine

    return square_cosine
