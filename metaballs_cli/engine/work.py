"""How much work one frame is. Balls, radius and size each have their own limit, but the work is their product."""

import math

from metaballs_cli import limits
from metaballs_cli.engine.layout import BallSpec, Layout
from metaballs_cli.errors import InputError
from metaballs_cli.scene.model import Scene

PIXELS_A_COPY = 2000  # placing a tiled copy of a ball takes about as long as adding this many pixels
FEW_BALLS = 32
FEW_PICTURES = 3  # of area that the brushes cover between them


def _pixels_a_ball(spec: BallSpec, scene: Scene) -> float:
    width, height = scene.size
    across, down = spec.reach()
    brush_width = 2 * across * min(scene.size)
    brush_height = 2 * down * min(scene.size)
    if not scene.tile:
        return min(brush_width, width) * min(brush_height, height)
    copies = (brush_width / width + 1) * (brush_height / height + 1)
    return max(brush_width * brush_height, copies * PIXELS_A_COPY)


def _brush_pixels(layout: Layout) -> int:
    return round(sum(len(members) * _pixels_a_ball(spec, layout.scene) for spec, members in layout.groups))


def needs_merging(layout: Layout) -> bool:
    """Whether a frame's stamps are summed before they go on the buffer: they are many or large, or the trail holds."""
    scene = layout.scene
    is_large = _brush_pixels(layout) > FEW_PICTURES * math.prod(scene.size)
    return scene.trail == "hold" or len(layout.balls) > FEW_BALLS or is_large


def check_work(layout: Layout) -> None:
    pixels = _brush_pixels(layout)
    if pixels <= limits.BRUSH_PIXELS:
        return
    radius = max(spec.radius.highest for spec, _ in layout.groups)
    width, height = layout.scene.size
    raise InputError(
        f"{len(layout.balls):,} balls of radius up to {radius:g} at {width}x{height} add {pixels:,} pixels in each "
        f"frame, and the limit is {limits.BRUSH_PIXELS:,}; lower --balls, --radius or --size"
    )
