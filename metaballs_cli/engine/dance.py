"""How balls answer a sound: each with its own band of the spectrum, or in a dance that nobody had to write."""

from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

from metaballs_cli import limits
from metaballs_cli.scene.checks import curves_in
from metaballs_cli.scene.curves import Curve, following
from metaballs_cli.scene.model import Ball, Scene
from metaballs_cli.scene.sound_track import Signal


class Part(NamedTuple):
    """What one ball dances to, and its sizes as multiples of its own radius. They were chosen by eye."""

    signal: str
    resting: float
    loudest: float


# Dealt in turn. Half of the balls carry the pulse together, and the others play against it.
PARTS = (
    Part("level", resting=0.78, loudest=1.3),
    Part("bass", resting=0.78, loudest=1.45),
    Part("mid", resting=0.7, loudest=1.25),
    Part("bass", resting=0.78, loudest=1.45),
    Part("treble", resting=0.62, loudest=1.05),
)


def _pulsing(radius: float, part: Part, scene: Scene) -> Curve[float]:
    if scene.region:  # it was sized to fit, and must not outgrow it
        radius /= part.loudest
    sizes = [min(round(radius * factor, 6), limits.RADIUS) for factor in (part.resting, part.loudest)]
    return following(Signal(part.signal), *sizes)


def dancing(balls: tuple[Ball, ...], scene: Scene, radius: Curve[float]) -> tuple[Ball, ...]:
    """Given a sound that no curve follows, every steady radius does. `radius` is for balls that have none."""
    if scene.audio is None or any(curve.signal for _, curve in curves_in(scene)):
        return balls
    dancers = []
    for ball, part in zip(balls, cycle(PARTS)):
        own = ball.radius or radius
        dancers.append(replace(ball, radius=_pulsing(own.first, part, scene)) if own.is_constant else ball)
    return tuple(dancers)
