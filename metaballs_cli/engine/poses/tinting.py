"""The tints that poses add: their own colour while they hold, and on the way the colours of the balls."""

from collections.abc import Callable, Iterator

import numpy as np

from metaballs_cli.arrays import Floats, smoothstep
from metaballs_cli.engine.buffer import WEIGHTS, Stamp
from metaballs_cli.engine.grid import Grid
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.placing import Poses
from metaballs_cli.engine.poses.stamps import PoseStamps

POSE_WEIGHT = 0.6  # of the pose's colour, where a ball's has 1 at its centre
COLOR_KEPT = 0.55  # of its way, for which a bead keeps its ball's colour


class PoseTints(PoseStamps):
    def __init__(self, layout: Layout, poses: Poses, *, grid: Grid, gains: Callable[[int], Floats]) -> None:
        """`gains` says how much each ball, and last the pose, adds to each plane at a frame."""
        super().__init__(layout, poses, grid=grid, precision=WEIGHTS, settling=1)
        self._gains = gains

    def _amounts(self, levels: Floats) -> Floats:
        return (levels / 255) ** 3 * POSE_WEIGHT

    def _pose_stamps(self, pose: int, frame: int, share: float) -> Iterator[Stamp]:
        for stamp in super()._pose_stamps(pose, frame, share):
            yield stamp._replace(steps=stamp.steps * self._gains(frame)[-1, :, None, None])

    def _bead_gains(self, frame: int) -> Floats:
        """Shaped (beads, planes)."""
        liquid = self._morphs.at(frame)
        gains = self._gains(frame)
        carried: Floats = np.tile(gains[-1], (len(liquid.done), 1))
        for balls, from_ball in ((liquid.flow.before.balls, liquid.done), (liquid.flow.after.balls, 1 - liquid.done)):
            if balls is not None:
                carried += (gains[balls] - carried) * smoothstep(1, COLOR_KEPT, from_ball)[:, None]
        return carried

    def _liquid_stamp(self, frame: int, share: float) -> Stamp:
        sheet = self._morphs.carried(frame, self._bead_gains(frame).T)
        boxes, planes = zip(*(self._on_grid(sheet, plane, overshoots=False) for plane in sheet.values), strict=True)
        return Stamp(boxes[0], np.array(planes) * (share * POSE_WEIGHT), peak=0)
