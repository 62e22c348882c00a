"""The finishes: how a fill's colours are lit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from metaballs_cli.engine.layout import Layout
    from metaballs_cli.look.stages import Finish

type Maker = Callable[[Layout], Finish]
USUAL_LIGHT = 325.0  # degrees clockwise from the top


class Material(NamedTuple):
    description: str
    make: Maker  # imports its finish
    is_lit: bool = True
    takes_metal: bool = False
    is_sheer: bool = False  # what lies behind shows through it


FINISHES: dict[str, Material] = {}


def finish(name: str, description: str, **traits: Any) -> Callable[[Maker], None]:
    """Enters the function below it in FINISHES, as the material's `make`."""

    def register(make: Maker) -> None:
        FINISHES[name] = Material(description=description, make=make, **traits)

    return register


@finish("flat", "the fill's colours as they are", is_lit=False)
def _flat(_: Layout) -> Finish:
    from metaballs_cli.look.stages import Finish

    return Finish()


@finish("gloss", "wet and shiny, or with `--metal` a coloured chrome", takes_metal=True)
def _gloss(layout: Layout) -> Finish:
    from metaballs_cli.look.finishes.materials import gloss
    from metaballs_cli.look.finishes.solid import Solid

    return Solid(layout, gloss)


@finish("clay", "soft and matt")
def _clay(layout: Layout) -> Finish:
    from metaballs_cli.look.finishes.materials import clay
    from metaballs_cli.look.finishes.solid import Solid

    return Solid(layout, lambda _: clay())


@finish("pearl", "a satin lustre, with rainbow tints toward the rim")
def _pearl(layout: Layout) -> Finish:
    from metaballs_cli.look.finishes.materials import pearl
    from metaballs_cli.look.finishes.solid import Solid

    return Solid(layout, lambda _: pearl())


@finish("glass", "clear and tinted, with a bright rim; it bends what is behind it", is_sheer=True)
def _glass(layout: Layout) -> Finish:
    from metaballs_cli.look.finishes.glass import Glass

    return Glass(layout)


def _matcap(layout: Layout) -> Finish:
    from metaballs_cli.look.finishes.matcap import matcap
    from metaballs_cli.look.finishes.solid import Solid

    shading = matcap(layout.scene)
    return Solid(layout, lambda _: shading)


MATCAP = Material(description="lit like a picture of a sphere", make=_matcap)
