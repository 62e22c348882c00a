"""One GIF palette for a whole true-colour clip.

A pixel's index depends only on its colour and its place, so what is still in the source is still in the file.
"""

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Array, strips
from metaballs_cli.look.frames import OPAQUE, PACKED, Frame, PaletteFrame, laid_over, pack, unpack
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.color import Color

SAMPLE_FRAMES, SAMPLE_SIZE = 12, (240, 240)
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
CELL_CENTERS = np.arange(64, dtype=np.float32) * 4 + 1.5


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
    is_cheap = scene.decay_factor < 0.9 and len(clip.renderer.layout.balls) < 1000
    count = min(scene.frames, SAMPLE_FRAMES if is_cheap else 4)
    return [frame.in_true_color() for frame in clip.thumbnails(SAMPLE_SIZE, count)]


class Quantizer:
    def __init__(self, clip: Clip, colors: int, dither: bool) -> None:
        self._matte, self._transparent = clip.scene.matte, clip.look.transparent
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
        self._choices = self._dither_choices(4 if dither else 1)
        # The pattern's coarse part picks one of the choices, and its fine part hides the steps of the cube.
        pattern = np.tile(BAYER, (1, clip.size[0] // 4 + 2)).astype(PACKED)
        self._choice_offsets = pattern // 4 * dither << 18
        self._nudges = (pattern % 4 * dither * 0x010101).astype(PACKED).view(np.uint8)

    def _nearest_entries(self) -> Array:
        """For each cell of the cube, the palette entry nearest to it."""
        entries = unpack(self.palette)[:, :3].astype(np.float32)
        red, green, blue = (np.square(CELL_CENTERS[:, None] - entries[:, channel]) for channel in range(3))
        plane = green[:, None] + red + np.where(self.palette == 0, np.float32(1e9), 0)
        return np.array([(plane + row).argmin(axis=-1) for row in blue], np.uint8).ravel()

    def _dither_choices(self, count: int) -> Array:
        """For each cell, entries whose mean is its colour: each makes up for the error of those before it."""
        nearest, entries = self._nearest_entries(), unpack(self.palette)[:, :3].T.astype(np.int16)
        wanted = np.indices((64, 64, 64), np.int16).reshape(3, -1)[::-1] * 4 + (count == 1)
        error, choices = np.zeros_like(wanted), []
        for _ in range(count):
            red, green, blue = ((wanted + 2 + error * 3 // 4).clip(0, 255) >> 2).astype(np.int32)
            choices.append(nearest.take(red | green << 6 | blue << 12))
            error += wanted - entries.take(choices[-1], axis=1)
        return np.concatenate(choices)

    def _indices(self, colors: Array, left: int, top: int) -> Array:
        colors = one_bit(colors, self._matte) if self._transparent else np.ascontiguousarray(colors)
        rows, first, width = (np.arange(len(colors)) + top) % 4, left % 4, colors.shape[1]
        nudges = self._nudges[rows, 4 * first : 4 * (first + width)]
        cells = _cells((np.minimum(colors.view(np.uint8), ~nudges) + nudges).view(PACKED))
        indices: Array = self._choices.take(cells + self._choice_offsets[rows, first : first + width], mode="wrap")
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
        return PaletteFrame(frame.size, box, indices, int(ground[0, 0]), self.palette)
