"""The gloss style: a ramp from shadow through the colours to white, along which the gloss finish moves each pixel."""

import numpy as np

from metaballs_cli.arrays import Colors, Indices
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import PaletteFill
from metaballs_cli.look.finishes.gloss import Gloss
from metaballs_cli.look.ramps import Ramp
from metaballs_cli.look.stages import Finish
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.color import BLACK, WHITE, Color

RAMP = Ramp(edge_tones=8)  # an edge can be in shadow or in light
FIRST_COLOR_AT = 0.2  # along the ramp; below it is shadow
LAST_COLOR_AT = 0.78  # above it is highlight
SHADOW_DARKENING = 0.5
LONE_COLOR_DARKENING = 0.35  # a lone colour gets a darker and a lighter neighbour
LONE_COLOR_LIGHTENING = 0.3


def _toward(target: Color, color: Color, share: float) -> Color:
    """A blend that keeps the colour's alpha."""
    return color.blend(target.with_alpha(color.alpha), share)


class GlossFill(PaletteFill):
    def finish(self) -> Finish:
        is_own = self.scene.finish in (None, self.scene.style_traits.finish)
        return Gloss(self.layout, RAMP) if is_own else super().finish()

    def palette(self, bands: Bands) -> Colors:
        colors = bands.colors
        if len(colors) == 1:
            lone = colors[0]
            colors = (_toward(BLACK, lone, LONE_COLOR_DARKENING), lone, _toward(WHITE, lone, LONE_COLOR_LIGHTENING))
        shadow = _toward(BLACK, colors[0], SHADOW_DARKENING)
        positions = [0, *np.linspace(FIRST_COLOR_AT, LAST_COLOR_AT, len(colors)), 1]
        return RAMP.palette(bands.background, (shadow, *colors, WHITE), positions)

    def indices(self, coverage: Coverage) -> Indices:
        """Unlit, a blob has the middle of the ramp."""
        return RAMP.cut_out(RAMP.tones // 2, coverage, self.smooth)
