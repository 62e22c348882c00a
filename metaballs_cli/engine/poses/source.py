"""Logos in their own colours: as pictures while they hold, and as the colour of each bead and ball on the way."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Bytes, Floats
from metaballs_cli.assets.logos.swatch import main_colors
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.beads import Beads
from metaballs_cli.engine.poses.placing import SHAPES_KEPT, Poses
from metaballs_cli.engine.poses.shape import small_grid
from metaballs_cli.engine.recent import recent
from metaballs_cli.scene.bands import bands_of, pose_color
from metaballs_cli.scene.color import CONES_TO_LAB, RGB_TO_CONES, Color, decode_light, transformed
from metaballs_cli.scene.color_syntax import SOURCE
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.source_colors import Companions

LIGHT_OF_LEVEL = np.array([decode_light(level) for level in range(256)], np.float32)


def averageable(rgb: Bytes) -> Floats:
    """The planes that `Tints` sums, for opaque colours: a weight of 1, Oklab, chroma and alpha."""
    light = list(np.moveaxis(LIGHT_OF_LEVEL[rgb], -1, 0))
    cones = [np.cbrt(cone) for cone in transformed(RGB_TO_CONES, light)]
    lightness, green_red, blue_yellow = transformed(CONES_TO_LAB, cones)
    one = np.ones_like(lightness)
    return np.array([one, lightness, green_red, blue_yellow, np.hypot(green_red, blue_yellow), 255 * one])


class Painting(NamedTuple):
    """A logo's colours over the box of its ink."""

    box: Box
    rgb: Bytes

    def at(self, x: Floats, y: Floats) -> Bytes:
        """Beyond the box, the colours of its sides run on."""
        width, height = self.box.size
        columns = (x - self.box.left).clip(0, width - 1).astype(np.intp)
        rows = (y - self.box.top).clip(0, height - 1).astype(np.intp)
        return self.rgb[rows, columns]

    def over(self, box: Box, zoom: Floats | tuple[float, float] = (1, 1)) -> Bytes:
        """A box of a grid that has `zoom` pixels to each of its own, across and down."""
        x = (np.arange(box.left, box.right) + 0.5) / zoom[0]
        y = (np.arange(box.top, box.bottom) + 0.5) / zoom[1]
        return self.at(x, y[:, None])


class SourceColors:
    def __init__(self, layout: Layout, poses: Poses) -> None:
        scene = layout.scene
        self._layout = layout
        self._poses = poses
        self._grid = small_grid(scene)
        self._small = recent(self._small_painting, SHAPES_KEPT)
        self.dealt = bands_of(scene).colors  # to the balls that only pass by
        self.pose_color = pose_color(scene)  # of the poses that have just one
        if scene.color == SOURCE:
            companions = Companions(scene)
            self.dealt = tuple(map(constant, companions.of_balls()))
            flat = [
                pose.color[-1].first if pose.color else companions.of_pose(index)
                for index, pose in enumerate(scene.poses)
            ]
            self.pose_color = scene.storyboard.color_curve(flat)

    def painting(self, pose: int, grid: Floats) -> Painting:
        """In a picture whose size is `grid`."""
        shape = self._poses.shape(pose)
        box = shape.ink_box(grid)
        rgb = shape.artwork.colors(box.size)
        if rgb is None:
            raise ValueError("text has no colours of its own")
        return Painting(box, rgb)

    def _small_painting(self, pose: int) -> Painting:
        return self.painting(pose, self._grid)

    def planes(self, pose: int, box: Box, grid: Floats) -> Floats:
        """For `Tints`, over a box of a coarse picture whose size is `grid`."""
        return averageable(self._small(pose).over(box, zoom=grid / self._grid))

    def of_beads(self, pose: int, beads: Beads) -> Bytes:
        return self._small(pose).at(beads.places.real, beads.places.imag)

    def brought(self) -> dict[int, Curve[Color]]:
        """For each ball that gathers into a logo, the commonest colour of the part that it becomes."""
        scene = self._layout.scene
        if not scene.gathers or 0 not in scene.source_poses:
            return {}
        gathering = next(index for index, passage in enumerate(scene.storyboard.passages) if passage.after == 0)
        flow = self._layout.morphs.flow(gathering)
        balls = flow.before.balls
        if balls is None:
            return {}
        colors = self.of_beads(0, flow.after)
        return {ball: constant(Color(*main_colors(colors[balls == ball])[0].rgb)) for ball in set(balls.tolist())}
