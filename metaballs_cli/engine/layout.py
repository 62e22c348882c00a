"""Every ball of a scene, written or generated, with nothing left automatic."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from metaballs_cli import limits
from metaballs_cli.engine.brushes import Body, is_square
from metaballs_cli.engine.motions import MotionContext, paths_for
from metaballs_cli.engine.paths import Routes
from metaballs_cli.engine.shape import Shape
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.strength import Sample, SweptStrength, automatic_strength
from metaballs_cli.scene.brushes import Brush
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.model import DEFAULT_BALLS, Ball, Scene
from metaballs_cli.scene.paths import Gather
from metaballs_cli.scene.seeds import Chance

VARIETY = 0.22
SIZE_STEPS = (0, 1, -1)  # few sizes, so that few brushes need computing
ANGLE_STEP = 15
AUTOMATIC = constant(math.inf)


class BallSpec(NamedTuple):
    """All of a ball but its path. Balls of one spec share their brushes."""

    brush: Brush
    radius: Curve[float]
    strength: Curve[float]
    form: str
    stretch: float
    angle: Curve[float]
    melts: bool
    swept: SweptStrength | None = None  # adapts an automatic strength to a radius that sweeps

    @property
    def is_fixed(self) -> bool:
        return self.radius.is_constant and self.strength.is_constant and self.angle.is_constant

    def body(self, radius: float, angle: float) -> Body:
        return Body(self.brush, radius, self.stretch, self.form == "capsule", angle)

    def at(self, scene: Scene, frame: int, shorter_side: float) -> tuple[Body, float]:
        """Its body and strength at one frame."""
        moment = scene.moment(frame)
        radius = self.radius.at(moment) * shorter_side
        strength = self.strength.at(moment)
        if self.swept:
            strength = self.swept.limited(strength, moment)
        return self.body(radius, self.angle.at(moment)), strength

    def reach(self) -> tuple[float, float]:
        if self.angle.is_constant:
            return self.body(self.radius.highest, self.angle.first).extent()
        corner = self.radius.highest * (math.hypot(1, 1 / self.stretch) if is_square(self.brush) else 1)
        return corner, corner


def _automatic_radius(scene: Scene, stage: Stage) -> float:
    count = max(scene.generated + len(scene.ball), 3)
    radius = 0.2 * math.sqrt(stage.width * stage.height * DEFAULT_BALLS / count)
    if scene.form in ("ellipse", "capsule"):
        radius *= (scene.stretch or 2) ** (0.4 if scene.form == "ellipse" else 0.15)
    if scene.has_artwork:
        radius *= 0.85 if scene.motion == "gather" else 0.45
    if scene.region:
        return min(radius * 0.78, 0.21 * stage.shorter / (1.42 if is_square(scene.brush) else 1))
    return min(radius * (0.85 if scene.motion == "orbit" else 1), 0.46)


def _generated(scene: Scene, stage: Stage, radius: Curve[float], shape: Shape | None, chance: Chance) -> Iterator[Ball]:
    variety = scene.variety if scene.variety is not None else 0 if scene.radius else VARIETY
    sizes = [
        Curve(tuple(min(float(f"{stop * (1 + variety * step):.9g}"), limits.RADIUS) for stop in radius.stops))
        for step in SIZE_STEPS
    ]
    order = [sizes[index % len(sizes)] for index in range(scene.generated)]
    order.sort(key=lambda _: chance())
    troupe = MotionContext(
        scene, stage, [size.highest for size in order], chance, shape.targets if shape else lambda _: []
    )
    turned = scene.angle is None and scene.form in ("ellipse", "capsule")
    for index, path in enumerate(paths_for(troupe)):
        if index >= len(order):
            yield Ball(path=path, radius=max(order, key=lambda size: size.stops), form="circle")
        else:
            angle = constant(float(ANGLE_STEP * int(chance() * 180 / ANGLE_STEP))) if turned else None
            yield Ball(path=path, radius=order[index], angle=angle)


def _build(ball: Ball, scene: Scene, radius: Curve[float]) -> BallSpec:
    brush, form = ball.brush or scene.brush or "cosine", ball.form or scene.form or "circle"
    angle = (ball.angle or scene.angle) if form != "circle" or is_square(brush) else None
    stretch = 1 if form == "circle" else ball.stretch or scene.stretch or 2
    strength = ball.strength or scene.strength or AUTOMATIC
    return BallSpec(
        brush, ball.radius or radius, strength, form, stretch, angle or constant(0.0), isinstance(ball.path, Gather)
    )


class Layout:
    def __init__(self, scene: Scene) -> None:
        self.scene, stage = scene, Stage.of(scene)
        self.chance = Chance(scene.seed)
        self.shape = Shape(scene) if scene.has_artwork else None
        radius = scene.radius or constant(round(_automatic_radius(scene, stage), 6))
        self.balls = scene.ball + (
            tuple(_generated(scene, stage, radius, self.shape, self.chance)) if scene.generated else ()
        )
        members: dict[BallSpec, list[int]] = {}
        for index, ball in enumerate(self.balls):
            members.setdefault(_build(ball, scene, radius), []).append(index)
        self.groups = [(spec, np.array(indices)) for spec, indices in members.items()]
        self.routes = Routes(scene, [ball.path for ball in self.balls], self._reaches(stage) / scene.sides)
        self.gathers = any(spec.melts for spec in members)
        self._swept = self._swept_strength()
        if not all(spec.strength is not AUTOMATIC for spec in members):
            self._settle_strengths()

    def _probe(self, radius_of: Callable[[Curve[float]], float], *, gathering: bool) -> float:
        samples = [
            Sample(spec.body(radius_of(spec.radius), spec.angle.first), members, spec.strength is AUTOMATIC)
            for spec, members in self.groups
        ]
        return automatic_strength(self.scene, self.routes, samples, gathering=gathering)

    def _swept_strength(self) -> SweptStrength | None:
        radii = [spec.radius for spec, members in self.groups if spec.strength is AUTOMATIC for _ in members]
        if all(radius.is_constant for radius in radii):
            return None
        return SweptStrength(
            radii,
            lambda moment: self._probe(lambda radius: radius.at(moment), gathering=self.gathers),
            loop=self.scene.loop,
        )

    def _settle_strengths(self) -> None:
        """An automatic strength follows a radius that sweeps, and is steady for one that does not."""
        steady = self._probe(
            lambda radius: radius.mean, gathering=self.gathers if self._swept else self.scene.motion == "gather"
        )
        for index, (spec, members) in enumerate(self.groups):
            if spec.strength is AUTOMATIC:
                swept = self._swept if not spec.radius.is_constant else None
                self.groups[index] = spec._replace(strength=constant(steady), swept=swept), members

    def _reaches(self, stage: Stage) -> np.ndarray:
        reaches = np.zeros((len(self.balls), 2))
        for spec, members in self.groups:
            reaches[members] = across, down = spec.reach()
            if (
                self.scene.region
                and (spare := min(stage.width / 2 / max(across, 1e-9), stage.height / 2 / max(down, 1e-9))) < 0.9999
            ):
                fits = math.floor(spec.radius.highest * spare * 1000) / 1000
                problem = (
                    f"is too small for a ball of radius {spec.radius.highest:g}; the largest that fits is {fits:g}"
                )
                raise self.scene.error("region", problem)
        return reaches

    def written_out(self) -> Scene:
        """The same scene with every ball as a [[ball]]. A strength that follows a radius stays automatic."""
        balls = list(self.balls)
        for spec, members in self.groups:
            long, turns = spec.form != "circle", spec.angle != constant(0.0)
            for index in members:
                given = balls[index].strength or self.scene.strength
                balls[index] = replace(
                    balls[index],
                    brush=spec.brush,
                    radius=spec.radius,
                    strength=given if self._swept else spec.strength,
                    form=spec.form if long else None,
                    stretch=spec.stretch if long else None,
                    angle=spec.angle if turns else None,
                )
        shared = ("brush", "radius", "strength", "form", "stretch", "angle", "variety", "path")
        origins = {
            key: at
            for key, at in self.scene.origins.items()
            if key not in {*shared, "seed", "motion", "speed", "spline"}
        }
        return self.scene.unchecked(ball=tuple(balls), balls=0, origins=origins, **dict.fromkeys(shared))
