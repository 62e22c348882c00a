"""Glass: a sheer, tinted skin over a bent copy of the backdrop."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from metaballs_cli.arrays import Colors, Integers
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.roundness import ball_roundness
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.finishes.gloss import SPHERES_KEPT
from metaballs_cli.look.finishes.materials import glass
from metaballs_cli.look.finishes.shading import ONE, Shader, Shading, looked_up, narrowed, table_of, widened
from metaballs_cli.look.finishes.solid import Lit
from metaballs_cli.look.finishes.sphere import Patch, light_turn, sphere_normals, turned
from metaballs_cli.look.finishes.surface import Normals
from metaballs_cli.look.frames import ALPHA_SHIFT, OPAQUE, PACKED, Frame, packed
from metaballs_cli.scene.bands import blob_alphas
from metaballs_cli.scene.model import Scene

BEND = 1.1  # how far the view is moved at the rim, in the blobs' roundness
MOST_BEND = 0.2  # in shorter sides
MIDDLE_BEND = 0.35  # the share of that which magnifies evenly; the rest gathers toward the rim
SPLIT = 0.025  # blue bends this much more than green, and red this much less
CHANNELS = ((0x0000FF, 1 - SPLIT), (0x00FF00, 1.0), (0xFF0000, 1 + SPLIT))  # each one's bits, and its bend


def _full_alpha(scene: Scene) -> int:
    """The alpha that a drawing has where the glass is whole. Less than 255 weakens the tint, and not the glass."""
    return 255 if scene.cutout else max(blob_alphas(scene), default=0) or 255


def _made_whole(colors: Colors, full_alpha: int) -> Colors:
    alpha = (colors >> ALPHA_SHIFT).clip(0, full_alpha) * 255 // full_alpha
    whole: Colors = colors & ~OPAQUE | alpha << ALPHA_SHIFT
    return whole


class Glass(Lit):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._full_alpha = _full_alpha(self.scene)
        shading, opacity = glass(tinting=self._full_alpha / 255)
        self._sheer = Shader(shading, opacity)
        self._skin = Shader(Shading(*(part * opacity for part in shading)))
        self._clearness = table_of(np.floor((1 - opacity) * ONE), alpha=0)
        self._bend = min(BEND * ball_roundness(layout), MOST_BEND) * min(self.scene.size)
        self._border = math.ceil(self._bend * (1 + SPLIT)) + 1
        self._stride = self.scene.size[0] + 2 * self._border
        self._moves = lru_cache(SPHERES_KEPT)(self._new_moves)

    def _new_moves(self, turn: float) -> list[Integers]:
        """For each channel and each place on the sphere, how far along the bordered picture the eye is led."""
        x, y, forward = sphere_normals()
        right, down = turned(Normals(x, y), turn)
        inward = -self._bend * (1 - (1 - MIDDLE_BEND) * forward) / np.maximum(np.hypot(x, y), 1)
        moves = []
        for _, bend in CHANNELS:
            rows = np.rint(down * inward * bend).astype(np.int32)
            columns = np.rint(right * inward * bend).astype(np.int32)
            moves.append((rows * self._stride + columns).ravel())
        return moves

    def _bent(self, bordered: Colors, moves: list[Integers], patch: Patch) -> Colors:
        box = patch.box.moved(self._border, self._border)
        straight = np.arange(box.top, box.bottom)[:, None] * self._stride + np.arange(box.left, box.right)
        seen = np.zeros(box.shape, PACKED)
        for (bits, _), channel_moves in zip(CHANNELS, moves, strict=True):
            channel = bordered.take(straight + channel_moves.take(patch.places, mode="clip"), mode="clip")
            channel &= bits
            seen |= channel
        return seen

    def _behind(self, backdrop: Backdrop, number: int) -> Callable[[Patch], Colors] | None:
        """What shows through each patch, if the backdrop is opaque."""
        picture = backdrop.picture(number)
        if picture is None:
            color = packed(backdrop.color(number))
            return (lambda patch: np.full(patch.box.shape, color, PACKED)) if color >= OPAQUE else None
        if picture.min() < OPAQUE:
            return None
        bordered = np.pad(picture, self._border, mode="wrap" if self.scene.tile else "symmetric")
        return partial(self._bent, bordered, self._moves(light_turn(self.scene, number)))

    def light(self, drawing: Frame, coverage: Coverage, backdrop: Backdrop) -> Frame:
        behind = self._behind(backdrop, coverage.field.number)

        def lit(colors: Colors, patch: Patch) -> Colors:
            if self._full_alpha < 255:
                colors = _made_whole(colors, self._full_alpha)
            if behind is None:
                return self._sheer.lit(colors, patch.places)
            through = widened(behind(patch))
            through *= looked_up(self._clearness, patch.places)
            return self._skin.lit(colors, patch.places) + narrowed(through)  # their shares add up to 1, so none carries

        return self.recolored(drawing, coverage, lit)
