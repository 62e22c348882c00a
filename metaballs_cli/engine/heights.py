"""The heights that a finish lights. They pass the edge's level where the buffer does, but have no top and no crease."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from metaballs_cli.engine.brushes import Body, HeightMap, height_map
from metaballs_cli.engine.layout import BallSpec
from metaballs_cli.engine.painter import Painter

if TYPE_CHECKING:
    from metaballs_cli.engine.poses.placing import Poses
    from metaballs_cli.engine.poses.stamps import PoseStamps

SOFTENING = 0.11  # the spread of the blur along a brush's profile, in radii
REACH = 1.27  # radii, where the blurred profile has all but died away
SAMPLES = 1024  # to a radius


@lru_cache(maxsize=64)
def _softened(round_map: HeightMap) -> HeightMap:
    """Where a brush's curve stops short at its rim, light would draw that rim across every ball that it overlaps."""
    last = round(REACH * SAMPLES)
    along = np.arange(-last, last + 1, dtype=np.float32) / SAMPLES
    profile = round_map.formula(along, np.zeros_like(along))
    bell = np.exp(-0.5 * np.square(along / SOFTENING), dtype=np.float64)
    blurred = np.convolve(profile, bell / bell.sum(), mode="same")[last:]
    return height_map(tuple((blurred - blurred[-1]).clip(min=0).tolist()))._replace(is_smooth=True)


class HeightPainter(Painter):
    def _body(self, spec: BallSpec, frame: int) -> tuple[Body, float]:
        body, strength = super()._body(spec, frame)
        if body.map.is_square:
            return body, strength
        body = body._replace(map=_softened(body.map))
        if not body.capsule:
            return body._replace(radius=body.radius * REACH), strength
        length = body.stretch - 1 + REACH  # in half widths; its straight part stays as it is
        return body._replace(radius=body.radius * length / body.stretch, stretch=length / REACH), strength

    def _pose_stamps(self, poses: "Poses") -> "PoseStamps":
        from metaballs_cli.engine.poses.inflated import InflatedStamps

        return InflatedStamps(self._layout, poses, grid=self.grid, precision=self.precision, settling=self._settling)
