"""The limit on the work in one frame. Balls, radius and size each have their own, but the work is their product."""

from metaballs_cli import limits
from metaballs_cli.engine.layout import BallSpec, Layout
from metaballs_cli.errors import InputError
from metaballs_cli.scene.model import Scene

PIXELS_A_COPY = 2000  # placing a tiled copy of a ball takes about as long as adding this many pixels


def _pixels_a_ball(spec: BallSpec, scene: Scene) -> float:
    width, height = scene.size
    across, down = (2 * reach * min(scene.size) for reach in spec.reach())
    if not scene.tile:
        return min(across, width) * min(down, height)
    copies = (across / width + 1) * (down / height + 1)
    return max(across * down, copies * PIXELS_A_COPY)


def check_work(layout: Layout) -> None:
    scene = layout.scene
    pixels = round(sum(len(members) * _pixels_a_ball(spec, scene) for spec, members in layout.groups))
    if pixels <= limits.BRUSH_PIXELS:
        return
    radius = max(spec.radius.highest for spec, _ in layout.groups)
    width, height = scene.size
    raise InputError(
        f"{len(layout.balls):,} balls of radius up to {radius:g} at {width}x{height} add {pixels:,} pixels in each "
        f"frame, and the limit is {limits.BRUSH_PIXELS:,}; lower --balls, --radius or --size"
    )
