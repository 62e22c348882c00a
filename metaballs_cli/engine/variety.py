"""The sizes of generated balls: the scene's radius, one larger and one smaller."""

from dataclasses import replace

from metaballs_cli import limits
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.easing import Reach, reach_of
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.timing import Cue

VARIETY = 0.22
SIZE_STEPS = (0, 1, -1)  # few sizes, so that few brushes need computing


def _size(radius: float, variety: float, step: int) -> float:
    # Nine digits, so that a printed scene reads well and gives the same pixels.
    return min(float(f"{radius * (1 + variety * step):.9g}"), limits.RADIUS)


def _traced(scene: Scene, radius: Curve[float], variety: Curve[float], step: int) -> Curve[float]:
    """A curve with a stop for each frame, or as many as a scene may hold, for a size that no simpler curve gives."""
    count = min(scene.frames, limits.CURVE_STOPS)
    legs = count if scene.loop else max(count - 1, 1)
    moments = [scene.moment(index * scene.clock.end / legs) for index in range(count)]
    stops = tuple(_size(radius.at(moment), variety.at(moment), step) for moment in moments)
    return Curve(stops, (Cue(ease="linear"),) * count)


def _varied(scene: Scene, radius: Curve[float], variety: Curve[float], step: int) -> Curve[float]:
    if variety.is_constant or not step:
        return radius.map(lambda stop: _size(stop, variety.first, step))
    # An overshoot may stop at variety's limits, which a printed radius can only show by being traced.
    overshoots = any(reach_of(cue.ease) != Reach(0, 1) for cue in variety.cues)
    if radius.is_constant and (variety.signal or not overshoots):
        least, most = sorted(_size(radius.first, limit, step) for limit in variety.limits)
        return replace(variety.map(lambda stop: _size(radius.first, stop, step)), limits=(least, most))
    return _traced(scene, radius, variety, step)


def varied_sizes(scene: Scene, radius: Curve[float]) -> list[Curve[float]]:
    variety = scene.variety or constant(0.0 if scene.radius else VARIETY)
    return [_varied(scene, radius, variety, step) for step in SIZE_STEPS]
