"""GIF's alpha: a pixel is opaque or clear, and one palette entry stands for clear."""

import numpy as np

from metaballs_cli.arrays import Colors, look_up
from metaballs_cli.export.gif.blocks import CLEAR_COLOR
from metaballs_cli.look.frames import OPAQUE, PACKED, PaletteFrame, laid_over, pack
from metaballs_cli.scene.color import Color

HALF_ALPHA = 128
FULL_ALPHA = 255


def one_bit(colors: Colors, matte: Color | None) -> Colors:
    """Colours as GIF can show them. One that is partly clear is laid over the matte, or else rounded."""
    alpha = colors >> 24
    if matte is None:
        return np.where(alpha >= HALF_ALPHA, colors | OPAQUE, CLEAR_COLOR).astype(PACKED)
    shown = np.where(alpha == FULL_ALPHA, colors, CLEAR_COLOR).astype(PACKED)
    partly_clear = (alpha > 0) & (alpha < FULL_ALPHA)
    shown[partly_clear] = laid_over(colors[partly_clear], pack([matte]))
    return shown


def with_one_clear_entry(frame: PaletteFrame, matte: Color | None) -> PaletteFrame:
    shown = np.concatenate([one_bit(frame.palette, matte), np.array([CLEAR_COLOR], PACKED)])
    palette, new_indices = np.unique(shown, return_inverse=True)
    return PaletteFrame(
        size=frame.size,
        box=frame.box,
        pixels=look_up(new_indices.astype(np.uint8), frame.pixels),
        outside=int(new_indices[frame.outside]),
        palette=palette,
    )
