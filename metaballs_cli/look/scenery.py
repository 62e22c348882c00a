"""The pictures of a gradient, a picture or a video, at the size and rate of a scene."""

from functools import lru_cache, partial
from typing import Protocol

from metaballs_cli.arrays import Colors
from metaballs_cli.look.gradients import drawn
from metaballs_cli.look.reel import Reel
from metaballs_cli.scene.backgrounds import Scenery
from metaballs_cli.scene.gradients import Gradient
from metaballs_cli.scene.model import Scene

GRADIENTS_KEPT = 2  # several stages ask for one frame's


class Pictures(Protocol):
    is_video: bool

    def picture(self, number: int) -> Colors:
        """The whole of one frame's, only to be read."""

    def close(self) -> None: ...


class _Gradients:
    is_video = False

    def __init__(self, scene: Scene, gradient: Gradient) -> None:
        self._draw = lru_cache(maxsize=GRADIENTS_KEPT)(partial(drawn, gradient, scene))
        self._is_still = all(curve.is_constant for curve in gradient.curves)

    def picture(self, number: int) -> Colors:
        return self._draw(0 if self._is_still else number)

    def close(self) -> None:
        self._draw.cache_clear()


def pictures_of(scene: Scene, scenery: Scenery, *, key: str) -> Pictures:
    """`key` is the setting that gave `scenery`."""
    if isinstance(scenery, Gradient):
        return _Gradients(scene, scenery)
    return Reel(scene, scenery, key=key)
