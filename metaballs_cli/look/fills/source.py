"""A logo's own colours, pixel for pixel, laid over the coarse ones that the balls and drops carry."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Box, Bytes, Colors, smoothstep, strips
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.poses.placing import SHAPES_KEPT, Poses
from metaballs_cli.engine.poses.source import SourceColors
from metaballs_cli.engine.poses.stamps import WOBBLE_OF_DEPTH, figure_shares
from metaballs_cli.engine.recent import recent
from metaballs_cli.look.frames import pack, unpack

EDGE = 1.5  # pixels beyond the outline that its smooth edge can reach
BLEED = 0.02  # shorter sides, over which the logo's colours give way to those of a ball that touches it
FULL = 255


class _Decal(NamedTuple):
    box: Box
    colors: Colors
    weights: Bytes  # full wherever the logo can be, and fading around it


class SharpLogos:
    def __init__(self, layout: Layout, poses: Poses, source: SourceColors) -> None:
        self._scene = layout.scene
        self._poses = poses
        self._source = source
        self._decal = recent(self._new_decal, SHAPES_KEPT)

    def _new_decal(self, pose: int) -> _Decal:
        scene = self._scene
        relief = self._poses.shape(pose).relief(1, scene.round.lowest)
        exact_within = EDGE + scene.wobble.highest * WOBBLE_OF_DEPTH * relief.depth
        weights = smoothstep(-exact_within - BLEED * min(scene.size), -exact_within, relief.distance)
        weights = np.rint(weights * FULL).astype(np.uint8)
        used = Box.around(weights)
        box = used.moved(relief.box.left, relief.box.top)
        rgb = self._source.painting(pose, np.array(scene.size)).over(box)
        return _Decal(box, pack(np.dstack([rgb, np.full(box.shape, FULL, np.uint8)])), weights[used.slices])

    def _offsets(self) -> list[tuple[int, int]]:
        """In a tile, a logo that crosses a side shows at the other one too."""
        width, height = self._scene.size
        laps = (-1, 0, 1) if self._scene.tile else (0,)
        return [(across * width, down * height) for across in laps for down in laps]

    def paint(self, pixels: Colors, box: Box, number: int) -> None:
        """In place. `pixels` covers `box`."""
        for figure, share in figure_shares(self._scene.storyboard.at(number)).items():
            if figure is None or figure not in self._scene.source_poses or not share:
                continue
            decal = self._decal(figure)
            for x, y in self._offsets():
                placed = decal.box.moved(x, y)
                if shared := placed & box:
                    part = shared.within(placed)
                    _blend(pixels[shared.within(box)], decal.colors[part], decal.weights[part], share)


def _blend(pixels: Colors, colors: Colors, weights: Bytes, share: float) -> None:
    """In place. Pillow does in one pass what takes numpy five."""
    if share < 1:
        weights = (weights * np.float32(share)).astype(np.uint8)
    for rows in strips(pixels.shape):
        over, under, mask = map(Image.fromarray, (unpack(colors[rows]), unpack(pixels[rows]), weights[rows]))
        pixels[rows] = pack(np.asarray(Image.composite(over, under, mask)))
