"""The tints that poses add: their own colour while they hold, and on the way the colours of the balls."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from metaballs_cli.arrays import Box, Floats, smoothstep
from metaballs_cli.engine.buffer import WEIGHTS, Stamp
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.beads import Beads
from metaballs_cli.engine.poses.liquid import Liquid
from metaballs_cli.engine.poses.placing import SHAPES_KEPT, Poses
from metaballs_cli.engine.poses.source import SourceColors, averageable
from metaballs_cli.engine.poses.stamps import PoseStamps
from metaballs_cli.scene.storyboard import Figure

POSE_WEIGHT = 0.6  # of the pose's colour, where a ball's has 1 at its centre
COLOR_KEPT = 0.55  # of its way, for which a bead keeps its ball's colour
# The stretches of its way in which a bead changes colour. It keeps a logo's for as long as it can.
LEAVING_LOGO = (0.72, 1.0)
REACHING_LOGO = (0.0, 0.28)
BETWEEN_LOGOS = (0.35, 0.65)


class PoseTints(PoseStamps):
    def __init__(
        self, layout: Layout, poses: Poses, *, grid: Grid, gains: Callable[[int], Floats], source: SourceColors | None
    ) -> None:
        """`gains` says how much each ball, and last the pose, adds to each plane at a frame."""
        super().__init__(layout, poses, grid=grid, precision=WEIGHTS, settling=1)
        self._gains = gains
        self._source = source
        self._logo_planes = lru_cache(SHAPES_KEPT)(self._planes_of)

    def _planes_of(self, pose: int, box: Box) -> Floats | None:
        """None for a pose of one colour."""
        if self._source and pose in self._scene.source_poses:
            return self._source.planes(pose, box, np.array(self._grid.picture))
        return None

    def _logo_gains(self, figure: Figure, beads: Beads) -> Floats | None:
        if self._source and figure is not None and figure in self._scene.source_poses:
            return averageable(self._source.of_beads(figure, beads)).T
        return None

    def _between_poses(self, frame: int, liquid: Liquid, plain: Floats) -> Floats:
        """Each bead's gains, leaving the balls aside. `plain` is those of a pose of one colour."""
        position = self._scene.storyboard.at(frame)
        before = self._logo_gains(position.before, liquid.flow.before)
        after = self._logo_gains(position.after, liquid.flow.after)
        if before is not None and after is not None:
            stretch = BETWEEN_LOGOS
        elif before is not None:
            after = before if position.after is None else plain
            stretch = LEAVING_LOGO
        elif after is not None:
            before = after if position.before is None else plain
            stretch = REACHING_LOGO
        else:
            return np.tile(plain, (len(liquid.done), 1))
        gains: Floats = before + (after - before) * smoothstep(*stretch, liquid.done)[:, None]
        return gains

    def _amounts(self, levels: Floats) -> Floats:
        return (levels / 255) ** 3 * POSE_WEIGHT

    def _pose_stamps(self, pose: int, frame: int, share: float) -> Iterator[Stamp]:
        for stamp in super()._pose_stamps(pose, frame, share):
            planes = self._logo_planes(pose, stamp.box)
            if planes is None:
                planes = self._gains(frame)[-1, :, None, None]
            yield stamp._replace(steps=stamp.steps * planes)

    def _bead_gains(self, frame: int) -> Floats:
        """Shaped (beads, planes)."""
        liquid = self._morphs.at(frame)
        gains = self._gains(frame)
        carried = self._between_poses(frame, liquid, plain=gains[-1])
        for balls, from_ball in ((liquid.flow.before.balls, liquid.done), (liquid.flow.after.balls, 1 - liquid.done)):
            if balls is not None:
                carried += (gains[balls] - carried) * smoothstep(1, COLOR_KEPT, from_ball)[:, None]
        return carried

    def _liquid_stamp(self, frame: int, share: float) -> Stamp:
        sheet = self._morphs.carried(frame, self._bead_gains(frame).T)
        boxes, planes = zip(*(self._on_grid(sheet, plane, overshoots=False) for plane in sheet.values), strict=True)
        return Stamp(boxes[0], np.array(planes) * (share * POSE_WEIGHT), peak=0)
