"""The plan of a scene: every ball, written or generated, with nothing left automatic."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Floats, Integers
from metaballs_cli.engine.brushes import Body, height_map
from metaballs_cli.engine.dance import dancing
from metaballs_cli.engine.generated import DEFAULT_STRETCH, automatic_radius, generated_balls
from metaballs_cli.engine.routes import Routes
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.strength import Sample, SweptStrength, automatic_strength
from metaballs_cli.scene.brushes import Brush, is_square
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.model import Ball, Scene
from metaballs_cli.scene.paths import Gather
from metaballs_cli.scene.seeds import Chance
from metaballs_cli.scene.sound_track import RisingSignals
lazy from metaballs_cli.engine.poses.liquid import Morphs
lazy from metaballs_cli.engine.poses.placing import Poses

UPRIGHT = constant(0.0)
UNSTRETCHED = constant(1.0)
UNIT_STRENGTH = constant(1.0)
SNUG_FIT = 0.9999  # a ball that sticks out of the region by less than this is rounding error
# What a written-out scene gives to each ball, and what only generated balls have a use for.
KEYS_GIVEN_TO_BALLS = ("brush", "radius", "strength", "form", "stretch", "angle", "variety", "path")
KEYS_OF_GENERATED_BALLS = ("seed", "motion", "speed", "spline")


class BallSpec(NamedTuple):
    """All of a ball but its path and colour. Balls with the same spec share their brush tables."""

    brush: Brush
    radius: Curve[float]
    strength: Curve[float]
    is_automatic: bool  # its strength
    form: str
    stretch: Curve[float]
    angle: Curve[float]
    melts: bool  # into the text or shape
    swept: SweptStrength | None = None  # adapts an automatic strength to a radius that sweeps

    @staticmethod
    def of(ball: Ball, scene: Scene, radius: Curve[float]) -> BallSpec:
        brush = ball.brush or scene.brush or "cosine"
        form = ball.form or scene.form or "circle"
        is_round = form == "circle"
        strength = ball.strength or scene.strength
        can_turn = not is_round or is_square(brush)
        return BallSpec(
            brush=brush,
            radius=ball.radius or radius,
            strength=strength or UNIT_STRENGTH,
            is_automatic=strength is None,
            form=form,
            stretch=UNSTRETCHED if is_round else ball.stretch or scene.stretch or DEFAULT_STRETCH,
            angle=(ball.angle or scene.angle or UPRIGHT) if can_turn else UPRIGHT,
            melts=isinstance(ball.path, Gather),
        )

    def for_ball(self, index: int, count: int) -> BallSpec:
        """With that ball's own band, wherever it follows the spectrum."""
        return self._replace(
            radius=self.radius.for_ball(index, count),
            strength=self.strength.for_ball(index, count),
            stretch=self.stretch.for_ball(index, count),
            angle=self.angle.for_ball(index, count),
        )

    @property
    def is_fixed(self) -> bool:
        return all(curve.is_constant for curve in (self.radius, self.strength, self.stretch, self.angle))

    def body(self, radius: float, angle: float) -> Body:
        """At its widest, if its stretch changes."""
        return Body(height_map(self.brush), radius, self.stretch.lowest, capsule=self.form == "capsule", angle=angle)

    def at(self, scene: Scene, frame: int, shorter_side: float) -> tuple[Body, float]:
        """Its body and strength at one frame."""
        moment = scene.moment(frame)
        body = self.body(self.radius.at(moment) * shorter_side, self.angle.at(moment))
        body = body._replace(stretch=self.stretch.at(moment))
        strength = self.strength.at(moment)
        return body, self.swept.limited(strength, moment) if self.swept else strength

    def reach(self) -> tuple[float, float]:
        """The furthest that it ever extends across and down, in shorter sides."""
        if self.angle.is_constant:
            return self.body(self.radius.highest, self.angle.first).extent()
        furthest = self.radius.highest
        if is_square(self.brush):
            furthest *= math.hypot(1, 1 / self.stretch.lowest)
        return furthest, furthest


class BallGroup(NamedTuple):
    spec: BallSpec
    members: Integers  # indices into `Layout.balls`


def _grouped(balls: tuple[Ball, ...], scene: Scene, radius: Curve[float]) -> list[BallGroup]:
    members = defaultdict(list)
    for index, ball in enumerate(balls):
        members[BallSpec.of(ball, scene, radius).for_ball(index, len(balls))].append(index)
    return [BallGroup(spec, np.array(indices)) for spec, indices in members.items()]


def _check_region(spec: BallSpec, scene: Scene) -> None:
    stage = Stage.of(scene)
    across, down = spec.reach()
    if 2 * across * SNUG_FIT <= stage.width and 2 * down * SNUG_FIT <= stage.height:
        return
    radius = spec.radius.highest
    scale = min(stage.width / 2 / across, stage.height / 2 / down)
    fits = math.floor(radius * scale * 1000) / 1000
    raise scene.error("region", f"is too small for a ball of radius {radius:g}; the largest that fits is {fits:g}")


def _reaches(groups: list[BallGroup], balls: tuple[Ball, ...], scene: Scene) -> Floats:
    """How far each ball extends across and down, as shares of the picture."""
    reaches = np.zeros((sum(len(group.members) for group in groups), 2))
    for spec, members in groups:
        if scene.region and not all(balls[index].path.is_directed for index in members):
            _check_region(spec, scene)
        reaches[members] = spec.reach()
    return reaches / scene.sides


def _with_strengths(groups: list[BallGroup], scene: Scene, routes: Routes) -> list[BallGroup]:
    """An automatic strength follows a radius that sweeps, and is steady for one that does not."""
    automatic = [group for group in groups if group.spec.is_automatic]
    if not automatic:
        return groups
    count = sum(len(group.members) for group in groups)
    radii = [spec.radius for spec, members in automatic for _ in members]
    has_sweeps = not all(radius.is_constant for radius in radii)
    gathering = scene.gathers

    def probe(size_of: Callable[[Curve[float]], float]) -> float:
        samples = [Sample(spec.body(size_of(spec.radius), spec.angle.first), members) for spec, members in automatic]
        return automatic_strength(scene, routes, samples, count=count, gathering=gathering)

    steady = constant(probe(lambda radius: radius.mean))
    swept = SweptStrength(radii, probe, scene.clock._replace(signals=RisingSignals())) if has_sweeps else None

    def settled(spec: BallSpec) -> BallSpec:
        if not spec.is_automatic:
            return spec
        return spec._replace(strength=steady, swept=None if spec.radius.is_constant else swept)

    return [BallGroup(settled(spec), members) for spec, members in groups]


def _poses_of(scene: Scene) -> Poses | None:
    if not scene.poses:
        return None
    return Poses(scene)


class Layout:
    """Making one reads the scene's text or logo."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.chance = Chance(scene.seed)
        self.poses = _poses_of(scene)
        self.notes = self.poses.notes if self.poses else ()
        radius = scene.radius or constant(automatic_radius(scene))
        self.balls = scene.ball
        if scene.generated:
            self.balls += tuple(generated_balls(scene, radius, self.chance))
        self.balls = dancing(self.balls, scene, radius)
        groups = _grouped(self.balls, scene, radius)
        self.routes = Routes(scene, [ball.path for ball in self.balls], _reaches(groups, self.balls, scene))
        self.groups = _with_strengths(groups, scene, self.routes)

    @cached_property
    def morphs(self) -> Morphs:
        """Shared by all the buffers."""
        return Morphs(self)

    def written_out(self) -> Scene:
        """The same scene with every ball as a [[ball]]. Beside a radius that sweeps, strength stays automatic."""
        if self.scene.motion_traits.floods:  # its balls are parts of one liquid
            return self.scene
        has_sweeps = any(spec.swept for spec, _ in self.groups)
        balls = list(self.balls)
        for spec, members in self.groups:
            is_long = spec.form != "circle"
            for index in members:
                balls[index] = replace(
                    balls[index],
                    brush=spec.brush,
                    radius=spec.radius,
                    strength=None if has_sweeps and spec.is_automatic else spec.strength,
                    form=spec.form if is_long else None,
                    stretch=spec.stretch if is_long else None,
                    angle=None if spec.angle == UPRIGHT else spec.angle,
                )
        spent = {*KEYS_GIVEN_TO_BALLS, *KEYS_OF_GENERATED_BALLS}
        if self.scene.has_morphs:  # which take their drops from it
            spent.remove("seed")
        origins = {key: origin for key, origin in self.scene.origins.items() if key not in spent}
        return self.scene.unchecked(ball=tuple(balls), balls=0, origins=origins, **dict.fromkeys(KEYS_GIVEN_TO_BALLS))
