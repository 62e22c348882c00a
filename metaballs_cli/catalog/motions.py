"""The motions: how generated balls move."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from metaballs_cli.engine.motions.context import PathMaker

type Loader = Callable[[], PathMaker]


class Motion(NamedTuple):
    description: str
    load: Loader
    ball_scale: float = 1  # of the automatic radius, where no region holds the balls in
    has_walls: bool = False  # its balls never cross the edges, so it cannot tile
    floods: bool = False  # its balls are the fingers of a liquid that covers the picture
    gathers: bool = False  # its balls melt into the text or shape


MOTIONS: dict[str, Motion] = {}


def motion(name: str, description: str, **traits: Any) -> Callable[[Loader], None]:
    def register(load: Loader) -> None:
        MOTIONS[name] = Motion(description=description, load=load, **traits)

    return register


@motion("sines", "wander on sums of sines")
def _sines() -> PathMaker:
    from metaballs_cli.engine.motions.sines import sines

    return sines


@motion("orbit", "circle the middle, some each way", ball_scale=0.85)
def _orbit() -> PathMaker:
    from metaballs_cli.engine.motions.orbit import orbit

    return orbit


@motion("bounce", "fly straight and bounce off the walls", has_walls=True)
def _bounce() -> PathMaker:
    from metaballs_cli.engine.motions.bounce import bounce

    return bounce


@motion("drift", "float on smooth noise")
def _drift() -> PathMaker:
    from metaballs_cli.engine.motions.drift import drift

    return drift


@motion("lava", "leave a pool at the bottom, rise, linger and sink")
def _lava() -> PathMaker:
    from metaballs_cli.engine.motions.lava import lava

    return lava


@motion("gather", "flow together into the text or shape, hold it, and scatter", gathers=True)
def _gather() -> PathMaker:
    from metaballs_cli.engine.motions.gather import gather

    return gather


@motion("flood", "sweep in as a liquid, cover everything, and leave", ball_scale=0.52, floods=True)
def _flood() -> PathMaker:
    from metaballs_cli.engine.motions.flood import flood

    return flood
