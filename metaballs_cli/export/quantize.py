"""One GIF palette for a whole true-colour clip.

A pixel's index depends only on its colour and its place, so what is still in the source is still in the file.
"""


import numpy as np
from PIL import Image

from metaballs_cli.arrays import Array, strips
from metaballs_cli.clip import Clip, Renderer, shrunk
from metaballs_cli.scene.colors import Color
from metaballs_cli.shading.frame import OPAQUE, PACKED, Frame, laid_over, pack, unpack

SAMPLE_FRAMES, SAMPLE_SIZE = 12, (240, 240)
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
DITHER_LEVELS = 6


def one_bit(colors: Array, matte: Color | None) -> Array:
    """Packed colours as GIF can show them: opaque, or 0 for clear."""
    alpha = colors >> 24
    if matte is None:
        return np.where(alpha >= 128, colors | OPAQUE, 0).astype(PACKED)
    flat = np.where(alpha == 255, colors, 0).astype(PACKED)
    sheer = (alpha > 0) & (alpha < 255)
    flat[sheer] = laid_over(colors[sheer], pack([matte]))
    return flat


def _cells(colors: Array) -> Array:
    """Each colour's place in a cube of 64 steps a side."""
    return np.asarray((colors >> 2 & 0x3F) | (colors >> 4 & 0xFC0) | (colors >> 6 & 0x3F000))


def _sample(clip: Clip) -> list[Frame]:
    """Small frames from across the whole clip, so that any range gets the same palette."""
    scene = clip.scene
    small = Renderer(shrunk(scene, SAMPLE_SIZE))
    count = min(scene.frames, SAMPLE_FRAMES if scene.kept < 0.9 and len(small.cast.balls) < 1000 else 4)
    numbers = [(2 * index + 1) * scene.frames // (2 * count) for index in range(count)]
    return [small.glimpse(number).in_true_color() for number in numbers]


class Quantizer:
    def __init__(self, clip: Clip, colors: int, dither: bool) -> None:
        self._matte, self._transparent = clip.scene.matte, clip.renderer.transparent
        frames = _sample(clip)
        seen = one_bit(np.concatenate([frame.over(frame.whole).ravel() for frame in frames]), self._matte)
        distinct, counts = np.unique(seen[seen != 0], return_counts=True)
        # Flat areas keep their exact colours: the backgrounds, and any other colour that is common.
        common = np.argsort(-counts, kind="stable")[:8]
        flat = [*one_bit(np.array([frame.background for frame in frames], PACKED), self._matte)]
        flat += [*distinct[common[counts[common] > len(seen) * 0.002]]]
        self._flat = [color for color in dict.fromkeys(flat) if color or self._transparent][: colors // 4]
        self._flat = [np.uint32(0)] * (self._transparent and 0 not in self._flat) + self._flat
        # Weighing by the root of the count leaves some of the palette for rare colours, such as edges.
        weighed = np.repeat(distinct, np.sqrt(counts).astype(int)) if len(distinct) else np.array([OPAQUE])
        weighed = np.ascontiguousarray(unpack(weighed[:: max(1, len(weighed) // 30_000)])[None, :, :3])
        chosen = Image.fromarray(weighed).quantize(colors - len(self._flat), Image.Quantize.MEDIANCUT, kmeans=100)
        found = np.array(chosen.getpalette("RGBA"), np.uint8).reshape(-1, 4)[: colors - len(self._flat)]
        self.palette = np.concatenate([np.array(self._flat, PACKED), pack(found) | OPAQUE])
        self._nearest = self._nearest_entries()
        offsets = np.rint((BAYER + 0.5) / 16 * DITHER_LEVELS if dither else np.full((4, 4), DITHER_LEVELS / 2))
        self._dither = np.tile(offsets.astype(np.uint8).repeat(4, axis=1), (1, clip.size[0] // 4 + 2))

    def _nearest_entries(self) -> Array:
        """For each cell of the cube, the palette entry nearest to it."""
        entries = unpack(self.palette)[:, :3].astype(np.float32)
        axis = np.arange(64, dtype=np.float32) * 4 + (1.5 - DITHER_LEVELS / 2)
        red, green, blue = (np.square(axis[:, None] - entries[:, channel]) for channel in range(3))
        plane = green[:, None] + red + np.where(self.palette == 0, np.float32(1e9), 0)
        return np.array([(plane + row).argmin(axis=-1) for row in blue], np.uint8).ravel()

    def _indices(self, colors: Array, left: int, top: int) -> Array:
        colors = one_bit(colors, self._matte) if self._transparent else np.ascontiguousarray(colors)
        offsets = self._dither[(np.arange(len(colors)) + top) % 4, left % 4 * 4 :][:, : colors.shape[1] * 4]
        nudged = np.minimum(colors.view(np.uint8), ~offsets) + offsets
        indices: Array = self._nearest.take(_cells(nudged.view(PACKED)), mode="wrap")
        for index, color in enumerate(self._flat):
            np.copyto(indices, index, where=colors == color)
        return indices

    def indexed(self, frame: Frame) -> Frame:
        frame = frame.in_true_color()
        ground = self._indices(np.full((4, 4), frame.outside, PACKED), 0, 0)
        box = frame.box if (ground == ground[0, 0]).all() else frame.whole
        colors, indices = frame.over(box), np.empty(box.shape, np.uint8)
        for rows in strips(box.shape):
            indices[rows] = self._indices(colors[rows], box.left, box.top + rows.start)
        return Frame(frame.size, box, indices, self.palette, int(ground[0, 0]))
