"""Glass: a sheer, tinted skin over a bent copy of the backdrop."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from metaballs_cli.arrays import Bytes, Colors
from metaballs_cli.engine.buffer import saturating_sum
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.roundness import ball_roundness
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.materials import glass
from metaballs_cli.look.finishes.shading import Shader, Shading, as_factors, scaled
from metaballs_cli.look.finishes.solid import Lit
from metaballs_cli.look.finishes.sphere import SPHERE_RADIUS, Patch
from metaballs_cli.look.frames import OPAQUE, Frame
from metaballs_cli.look.imaging import channel_of, sampled_at
from metaballs_cli.scene.bands import blob_alphas
from metaballs_cli.scene.model import Scene

BEND = 1.1  # how far the view is moved at the rim, in the blobs' roundness
MOST_BEND = 0.2  # in shorter sides
MIDDLE_BEND = 0.35  # the share of that which magnifies evenly; the rest gathers toward the rim
SPLIT = 0.025  # blue bends this much more than green, and red this much less
CHANNEL_BENDS = (1 - SPLIT, 1.0, 1 + SPLIT)


def _full_alpha(scene: Scene) -> int:
    """The alpha that a drawing has where the glass is whole. Less than 255 weakens the tint, and not the glass."""
    return 255 if scene.cutout else max(blob_alphas(scene), default=0) or 255


def _made_whole(alpha: Bytes, full_alpha: int) -> Bytes:
    if full_alpha == 255:
        return alpha
    whole: Bytes = (alpha.clip(0, full_alpha).astype(np.uint16) * 255 // full_alpha).astype(np.uint8)
    return whole


class Glass(Lit):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._full_alpha = _full_alpha(self.scene)
        self._bend = min(BEND * ball_roundness(layout), MOST_BEND) * min(self.scene.size)
        self._shading, self._opacity = glass(tinting=self._full_alpha / 255)

    @cached_property
    def _sheer(self) -> Shader:
        """For a backdrop that is not opaque, which is left to show through the alpha."""
        return Shader(self._shading, extra=self._opacity)

    @cached_property
    def _skin(self) -> Shader:
        """What the glass itself adds, and how clear it is."""
        return Shader(Shading(*(part * self._opacity for part in self._shading)), extra=1 - self._opacity)

    def _bent(self, picture: Colors, patch: Patch) -> Bytes:
        right, down = patch.normals
        forward = np.sqrt(np.abs(1 - (right * right + down * down) / SPHERE_RADIUS**2))  # a rim can round below 0
        inward = (1 - (1 - MIDDLE_BEND) * forward) * (-self._bend / SPHERE_RADIUS)
        cells = patch.cells
        x = (np.arange(cells.left, cells.right, dtype=np.float32) + 0.5) * patch.cell - 0.5
        y = (np.arange(cells.top, cells.bottom, dtype=np.float32)[:, None] + 0.5) * patch.cell - 0.5
        seen = np.empty((len(CHANNEL_BENDS), *patch.box.shape), np.uint8)
        for channel, bend in enumerate(CHANNEL_BENDS):
            moves = inward * bend
            columns = patch.enlarged(x + right * moves)
            rows = patch.enlarged(y + down * moves)
            seen[channel] = channel_of(sampled_at(picture, columns, rows, wrap=self.scene.tile), channel)
        return seen

    def _behind(self, backdrop: Backdrop, number: int) -> Callable[[Patch], Bytes] | None:
        """The red, green and blue that show through each patch, if the backdrop is opaque."""
        picture = backdrop.picture(number)
        if picture is None:
            color = backdrop.color(number)
            rgb = np.array(color[:3], np.uint8)[:, None, None]
            return (lambda patch: np.broadcast_to(rgb, (3, *patch.box.shape))) if color.alpha == 255 else None
        if picture.min() < OPAQUE:
            return None
        return partial(self._bent, picture)

    def light(self, drawing: Frame, coverage: Coverage, backdrop: Backdrop) -> Frame:
        behind = self._behind(backdrop, coverage.field.number)

        def lit(planes: Bytes, patch: Patch) -> list[Bytes]:
            alpha = _made_whole(planes[3], self._full_alpha)
            if behind is None:
                rgb, (opacity,) = self._sheer.lit(planes[:3], patch)
                return [*rgb, scaled(alpha, as_factors(opacity[0]))]
            rgb, (clearness,) = self._skin.lit(planes[:3], patch)
            through = scaled(behind(patch), as_factors(clearness))
            return [*saturating_sum(rgb, through, 255), alpha]

        return self.recolored(drawing, coverage, lit)
