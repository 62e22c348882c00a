"""What `scale` and `dither` ask of the rest of a scene."""

import math
from collections.abc import Iterator

from metaballs_cli import limits
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.enforcing import overruled, without
from metaballs_cli.scene.model import Scene

# The settings that make colours of their own unless they are left at their defaults, and how.
ADDING_COLORS = {
    "glow": "a glow makes others",
    "shadow": "a shadow makes others",
    "blur": "a blur makes others",
    "grain": "grain makes others",
    "fill": "a picture brings others",
}


def _rivals(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each setting that would put another colour in the picture, with the reason."""
    if not scene.style_traits.dithers:
        yield "style", f"the {scene.style} style has no bands to shade between"
    if scene.edges == "smooth" and "edges" in scene.origins:
        yield "edges", "smooth edges make others"
    if scene.finish not in (None, "flat"):
        yield "finish", "lighting makes others"
    if scene.scenery:
        yield "background", "a picture or a gradient brings others"
    declared = settings_of(Scene)
    for key, reason in ADDING_COLORS.items():
        if getattr(scene, key) != declared[key].default:
            yield key, reason


def with_only_given_colors(scene: Scene) -> Scene:
    """Of a dither and a setting that cannot go with it, the one from the lower layer gives way."""
    if not scene.dithers:
        return scene
    rank = scene.origin("dither").rank
    kept = scene
    for key, reason in _rivals(scene):
        if scene.origin(key).rank < rank:
            kept = without(kept, key)
        elif overruled(scene, "dither", by=(key,)):
            return without(scene, "dither")
        else:
            rival = scene.origin(key).as_written(key)
            raise scene.error("dither", f"uses only the colours given, and {reason}; leave out this or {rival}")
    return kept.unchecked(edges="hard")


def check_scale(scene: Scene) -> None:
    width, height = scene.output_size
    if max(width, height) > limits.SIDE or width * height > limits.PIXELS:
        square = math.isqrt(limits.PIXELS)
        limit = f"the limits are {limits.SIDE:,} px a side and the area of {square}x{square}"
        raise scene.error("scale", f"makes {width}x{height}, and {limit}; --size is the size before enlarging")
