"""A scene's layout, engine and look together, and single frames of it to look at."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from metaballs_cli.arrays import Bytes, Size
from metaballs_cli.engine.fields import Buffers, Engine, Needs
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.steps import Step, quick_steps
from metaballs_cli.look.chain import Look
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.look.frames import OPAQUE, Frame, laid_over, pack, unpack
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.engine.flood import FloodEngine

CHECK_COLORS = (Color(64, 64, 68), Color(88, 88, 92))
CHECK_SIDE = 8
REUSED_BYTES_A_PIXEL = 8
LEAST_REUSED_BYTES = 4 << 20
MOST_REUSED_BYTES = 31 << 20  # glibc maps anything larger afresh, whatever was freed


def _prime_allocator(size: int) -> None:
    """Freeing a block of `size` bytes makes glibc reuse smaller ones, where it would map fresh pages for each frame.

    This serves the Python API. Commands set the allocator outright, in `process.py`.
    """
    np.empty(min(max(size, LEAST_REUSED_BYTES), MOST_REUSED_BYTES), np.uint8)


def _engine_for(layout: Layout, needs: Needs) -> Engine | FloodEngine:
    if not layout.scene.motion_traits.floods:
        return Engine(layout, needs)
    return FloodEngine(layout, needs)


class Renderer:
    """Making one reads the scene's text or logo, and refuses what cannot be drawn."""

    def __init__(self, scene: Scene, edge_steps: int = EDGE_STEPS) -> None:
        self.scene = scene
        self.layout = Layout(scene)
        self.look = Look(self.layout, edge_steps)
        self.engine = _engine_for(self.layout, self.look.needs)
        self._glimpsed: int | None = None  # the frame that the buffers below are at
        _prime_allocator(math.prod(scene.output_size) * REUSED_BYTES_A_PIXEL)

    @cached_property
    def _glimpse_buffers(self) -> Buffers:
        return self.engine.new_buffers()

    def glimpse(self, number: int, on_step: Callable[[Step], None] | None = None) -> Frame:
        """An output's frame, to look at. It can differ from the rendered one by the buffer's rounding."""
        frame = self.scene.scene_frame(number)
        for step in quick_steps(self.scene, frame, reached=self._glimpsed):
            self.engine.paint(self._glimpse_buffers, self.engine.stamp(step))
            if on_step:
                on_step(step)
        self._glimpsed = frame
        return self.look.shade(self.engine.field(self._glimpse_buffers, frame)).enlarged(self.scene.scale)


def shrunk(scene: Scene, room: Size, enlarge: bool = False) -> Scene:
    """The same picture at a size that fits in `room`. Pixel art keeps its own pixels, if there is room for them."""
    width, height = scene.size
    scale = min(room[0] / width, room[1] / height)
    if scene.is_pixel_art and scale >= 1:
        return scene.unchecked(scale=int(scale if enlarge else min(scale, scene.scale)))
    if not enlarge:
        scale = min(scale, 1)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return scene.unchecked(size=size, scale=1, designed_at=scene.designed_at or scene.size)


def on_checks(frame: Frame) -> Bytes:
    """RGB, with a chequerboard behind whatever is transparent."""
    colors = frame.colors(frame.whole)
    if colors.min() < OPAQUE:
        rows, columns = np.indices(colors.shape) // CHECK_SIDE
        colors = laid_over(colors, pack(CHECK_COLORS)[(rows + columns) % 2])
    return unpack(colors)[..., :3]
