"""The limit on the work in one frame. Balls, radius and size each have their own, but the work is their product."""

from metaballs_cli.engine.cast import Build, Cast
from metaballs_cli.errors import InputError
from metaballs_cli.scene import limits
from metaballs_cli.scene.model import Scene

PIXELS_A_COPY = 2000  # placing a tiled copy of a ball takes about as long as adding this many pixels


def _pixels_a_ball(build: Build, scene: Scene) -> float:
    width, height = scene.size
    across, down = (2 * reach * min(scene.size) for reach in build.reach())
    if not scene.tile:
        return min(across, width) * min(down, height)
    copies = (across / width + 1) * (down / height + 1)
    return max(across * down, copies * PIXELS_A_COPY)


def check_work(cast: Cast) -> None:
    scene = cast.scene
    pixels = round(sum(len(members) * _pixels_a_ball(build, scene) for build, members in cast.groups))
    if pixels <= limits.BRUSH_PIXELS:
        return
    radius = max(max(build.radius) for build, _ in cast.groups)
    width, height = scene.size
    raise InputError(
        f"{len(cast.balls):,} balls of radius up to {radius:g} at {width}x{height} add {pixels:,} pixels in each "
        f"frame, and the limit is {limits.BRUSH_PIXELS:,}; lower --balls, --radius or --size"
    )
