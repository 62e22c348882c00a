"""The balls that come from the seed, and the radius that they get when none is given."""

import math
from collections.abc import Iterator

from metaballs_cli.engine.motions import paths_for
from metaballs_cli.engine.motions.context import MotionContext
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.variety import varied_sizes
from metaballs_cli.scene.brushes import is_square
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.model import DEFAULT_BALLS, Ball, Scene
from metaballs_cli.scene.paths import Tracks
from metaballs_cli.scene.seeds import Chance

ANGLE_STEP = 15  # degrees: few angles, so that few brushes need computing
DEFAULT_STRETCH = constant(2.0)

# The automatic radius. All of these were chosen by eye, and a seed's balls depend on them.
RADIUS = 0.2  # for the default number of balls on a square
FEWEST_BALLS = 3  # fewer get no larger
LARGEST_RADIUS = 0.46
GROWTH_WITH_STRETCH = {"ellipse": 0.4, "capsule": 0.15}  # powers that give a thin ball some of its area back
GATHERING_SCALE = 0.85
BESIDE_ARTWORK_SCALE = 0.45
ON_TRACKS_SCALE = 0.6  # tracked points keep close together, and each should show
IN_REGION_SCALE = 0.78
LARGEST_IN_REGION = 0.21  # of its shorter side
SQUARE_CORNER = 1.42  # radii


def automatic_radius(scene: Scene) -> float:
    stage = Stage.of(scene)
    count = max(scene.generated + len(scene.ball), FEWEST_BALLS)
    radius = RADIUS * math.sqrt(stage.width * stage.height * DEFAULT_BALLS / count)
    if scene.form in GROWTH_WITH_STRETCH:
        radius *= (scene.stretch or DEFAULT_STRETCH).lowest ** GROWTH_WITH_STRETCH[scene.form]
    if scene.has_artwork:
        radius *= GATHERING_SCALE if scene.motion_traits.gathers else BESIDE_ARTWORK_SCALE
    if isinstance(scene.path, Tracks):
        radius *= ON_TRACKS_SCALE
    if scene.region:
        largest = LARGEST_IN_REGION * stage.shorter
        if is_square(scene.brush):
            largest /= SQUARE_CORNER
        return round(min(radius * IN_REGION_SCALE, largest), 6)
    return round(min(radius * scene.motion_traits.ball_scale, LARGEST_RADIUS), 6)


def generated_balls(scene: Scene, radius: Curve[float], chance: Chance) -> Iterator[Ball]:
    sizes = varied_sizes(scene, radius)
    radii = [sizes[index % len(sizes)] for index in range(scene.generated)]
    radii.sort(key=lambda _: chance())
    largest = max(radii, key=lambda size: size.highest)
    context = MotionContext(scene, Stage.of(scene), [size.highest for size in radii], chance)
    paths = paths_for(context)
    are_turned = scene.angle is None and scene.form in GROWTH_WITH_STRETCH
    for size, path in zip(radii, paths, strict=False):
        angle = constant(float(ANGLE_STEP * int(chance() * 180 / ANGLE_STEP))) if are_turned else None
        yield Ball(path=path, radius=size, angle=angle)
    for added_by_motion in paths[len(radii) :]:
        yield Ball(path=added_by_motion, radius=largest, form="circle")
