"""A soft light behind whatever a style has drawn, in the drawing's own colours."""

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Array, Box, look_up
from metaballs_cli.look.enlarge import enlarge
from metaballs_cli.look.frames import OPAQUE, PACKED, ColorFrame, Frame, laid_over, pack
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.model import Scene

CELLS = 108  # along the shorter side
HALOS = ((0.011, 0.5), (0.04, 0.5))  # the spread of each, in shorter sides, and its share of the light


def _blur_matrix(length: int, cell: int, spread: float, wrap: bool) -> Array:
    """A Gaussian from the cells of one side to those cells and one more at each end."""
    cells = -(-length // cell)
    apart = (np.arange(-1, cells + 1)[:, None] - np.arange(cells)) * float(cell)
    if wrap:
        apart = (apart + length / 2) % length - length / 2
    weights = np.exp(-0.5 * np.minimum(np.square(apart / max(spread, cell / 2)), 12.25)) - np.exp(-0.5 * 12.25)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _product(left: Array, right: Array) -> Array:
    """`left @ right` in blocks so small that BLAS does not start threads, which would fight ours for the cores."""
    rows = max(2, 200_000 // right.size)
    blocks = np.zeros((-(-len(left) // rows), rows, left.shape[1]), np.float32)
    blocks.reshape(-1, left.shape[1])[: len(left)] = left
    return np.asarray(blocks @ right).reshape(-1, right.shape[1])[: len(left)]


class Glow:
    def __init__(self, scene: Scene) -> None:
        self._scene, shorter = scene, min(scene.size)
        cell = max(round(shorter / CELLS), -(-max(scene.size) // 1024))
        self._skip = max(1, cell // 4)  # a few samples of each cell are enough under so wide a blur
        self._cell = cell - cell % self._skip
        self._blurs = [
            ([_blur_matrix(side, self._cell, spread * shorter, scene.tile) for side in scene.size], share)
            for spread, share in HALOS
        ]
        self._reach = int(3.5 * HALOS[-1][0] * shorter) + 2 * self._cell
        self._gain = 5.0 if scene.style == "outline" else 1.7  # thin lines give off little light

    def _light(self, drawing: Frame, cells: Box) -> Array:
        """Planes of the blurred drawing over `cells` and a border, with colour multiplied by alpha."""
        cell, skip = self._cell, self._skip
        lit = drawing.box.aligned(cell)
        samples: Array = drawing.over(lit)[skip // 2 :: skip, skip // 2 :: skip]
        samples = np.ascontiguousarray(samples) if drawing.palette is None else look_up(drawing.palette, samples)
        image = Image.frombuffer("RGBA", samples.shape[::-1], samples, "raw", "RGBA", 0, 1)
        rows, columns = Box(*(side // cell for side in lit)).slices
        small = np.frombuffer(image.convert("RGBa").reduce(cell // skip).tobytes(), np.uint8)
        planes = small.reshape(rows.stop - rows.start, -1, 4).transpose(2, 0, 1).astype(np.float32, order="C")
        out_rows, out_columns = cells.grown(1).moved(1, 1).slices
        light = np.zeros((4, *cells.grown(1).shape), np.float32)
        for (across, down), share in self._blurs:
            wide = _product(planes.reshape(-1, planes.shape[2]), across[out_columns, columns].T * share)
            for total, plane in zip(light, wide.reshape(4, -1, wide.shape[1]), strict=True):
                total += _product(down[out_rows, rows], plane)
        return light

    def _backdrop(self, light: Array, background: Color) -> Array:
        cover = 1 - np.exp(light[3] * (-self._gain / 255))
        behind = (1 - cover) * (background[3] / 255) + 1e-6
        share = cover / (cover + behind)
        tint = light[:3] * (255 * share / (light[3] + 1e-9))
        channels = [*(tint[i] + (1 - share) * background[i] for i in range(3)), (cover + behind) * 255]
        return pack((np.stack(channels, axis=-1) + 0.5).clip(0, 255))

    def behind(self, drawing: Frame, background: Color) -> Frame:
        """`drawing` has a clear background, which the glow and the real one replace."""
        if drawing.background >> 24:  # a threshold of 0 has filled the picture
            return drawing.in_true_color()
        outside = int(pack([background])[0])
        if not drawing.box:
            return ColorFrame(drawing.size, Box(), np.empty((0, 0), PACKED), outside)
        box = drawing.whole if self._scene.tile else drawing.box.grown(self._reach) & drawing.whole
        covered = box.aligned(self._cell)
        light = self._light(drawing, Box(*(side // self._cell for side in covered)))
        pixels = enlarge(self._backdrop(light, background), self._cell)[box.within(covered)]
        drawn, under = drawing.in_true_color().pixels, pixels[drawing.box.within(box)]
        solid = drawn >= OPAQUE
        partial = np.divmod(np.flatnonzero((drawn >= 1 << 24) ^ solid), drawn.shape[1])
        under[partial] = laid_over(drawn[partial], under[partial])
        np.copyto(under, drawn, where=solid)
        return ColorFrame(drawing.size, box, pixels, outside)
