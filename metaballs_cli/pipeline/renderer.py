"""Joining the engine to shading, for one frame at a time."""

import math

import numpy as np

from metaballs_cli.arrays import Array, Size, keep_freed_memory
from metaballs_cli.engine.fields import Engine
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.chain import Look
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.look.frames import OPAQUE, Frame, laid_over, pack, unpack
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.model import Scene


class Renderer:
    """Any frame of a scene. Making one reads the scene's text or logo, and refuses what cannot be drawn."""

    def __init__(self, scene: Scene, edge_steps: int = EDGE_STEPS) -> None:
        self.scene = scene
        self.layout = Layout(scene)
        self.look = Look(self.layout, edge_steps)
        self.engine = Engine(self.layout, self.look.needs)
        keep_freed_memory(math.prod(scene.size) * (8 if self.look.true_color or self.look.needs.height else 4))

    def glimpse(self, number: int) -> Frame:
        """A frame to look at. It can differ from the rendered one by the buffer's rounding."""
        return self.look.shade(self.engine.glimpse(number))


def shrunk(scene: Scene, room: Size, enlarge: bool = False) -> Scene:
    """The same picture at a size that fits in `room`."""
    scale = min(room[0] / scene.size[0], room[1] / scene.size[1], math.inf if enlarge else 1)
    width, height = (max(1, round(side * scale)) for side in scene.size)
    return scene.unchecked(size=(width, height), designed_at=scene.designed_at or scene.size)


def on_checks(frame: Frame) -> Array:
    """RGB, with a chequerboard behind whatever is transparent."""
    colors = frame.in_true_color().over(frame.whole)
    if colors.min() < OPAQUE:
        rows, columns = np.indices(colors.shape) // 8
        checks = pack([Color(64, 64, 68), Color(88, 88, 92)])[(rows + columns) % 2]
        colors = laid_over(colors, checks)
    return unpack(colors)[..., :3]
