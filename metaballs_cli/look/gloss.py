"""Goo and liquid metal. The field's slope gives a normal, and a lit sphere says how bright that normal is."""

from functools import cache

import numpy as np

from metaballs_cli.arrays import Array, smoothstep, strips
from metaballs_cli.engine.buffer import UNCLIPPED
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Patch
from metaballs_cli.look.ramps import RampLayout, color_ramp
from metaballs_cli.look.style import BaseStyle
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.color import BLACK, WHITE

LAYOUT = RampLayout(edge_tones=8)
SPHERE = 512  # the lit sphere's width
FIRST_COLOR, LAST_COLOR = 0.2, 0.78  # where the colours lie on the ramp; below is shadow, above is highlight


@cache
def _lit_sphere(metal: float) -> Array:
    """A tone for each normal, with the light at the upper left."""
    x = np.linspace(-1, 1, SPHERE, dtype=np.float32)
    y = x[:, None]
    z = np.sqrt((1 - x * x - y * y).clip(0, 1))
    rim = (1 - z) ** 2
    facing = (-0.42 * x - 0.58 * y + 0.7 * z + 1) / 2
    bounce = rim * smoothstep(0.1, 1, 0.5 * x + 0.85 * y)
    goo = 0.08 + 0.62 * facing**2.2 + 0.42 * bounce
    # Chrome mirrors a bright sky over a dark horizon and a dim floor.
    upward = -2 * z * (0.25 * x + 0.97 * y) + 0.16 * (2 * z * z - 1)
    sky, floor = 0.86 - 0.36 * upward, 0.06 - 0.5 * upward
    chrome = floor + (sky - floor) * smoothstep(-0.07, 0.09, upward)
    chrome += (0.66 - chrome) * smoothstep(0.25, 0.8, rim)
    tone = goo + (chrome - goo) * metal
    glint = (-0.3 * x - 0.42 * y + 0.856 * z).clip(0, 1)
    tone += (1 - tone) * (0.22 * glint**24 + 0.78 * smoothstep(0.972, 0.992, glint))
    return np.asarray((tone.clip(0, 1) * (LAYOUT.tones - 1) + 0.5).astype(np.uint8).ravel())


class Style(BaseStyle):
    flat = False

    def __init__(self, layout: Layout, edge_steps: int) -> None:
        super().__init__(layout, edge_steps)
        self.needs = self.needs._replace(height=True)
        sizes = [(spec.radius.mean / spec.stretch, len(members)) for spec, members in layout.groups]
        typical = sum(size * count for size, count in sizes) / len(layout.balls) if sizes else 0.15
        self._radius = max(min(typical, 0.15 if layout.shape else 1) * min(self.scene.size), 1)
        self._sphere = _lit_sphere(self.scene.metal)

    def palette(self, inks: Bands) -> Array:
        colors = inks.colors
        if len(colors) == 1:
            dark, light = BLACK.with_alpha(colors[0].alpha), WHITE.with_alpha(colors[0].alpha)
            colors = (colors[0].blend(dark, 0.35), colors[0], colors[0].blend(light, 0.3))
        stops = (colors[0].blend(BLACK.with_alpha(colors[0].alpha), 0.5), *colors, WHITE)
        positions = [0, *np.linspace(FIRST_COLOR, LAST_COLOR, len(colors)), 1]
        return LAYOUT.palette(inks.background, color_ramp(stops, positions, LAYOUT.tones))

    def paint(self, patch: Patch, inks: Bands) -> Array:
        assert patch.field.height is not None
        height = patch.field.height
        edge = inks.levels[0] * UNCLIPPED.unit
        # The surface is the square root of the height above the edge, which makes a lone ball nearly a hemisphere.
        roundness = 4 * 1150 * UNCLIPPED.unit / self._radius**2
        tones = np.zeros(patch.box.shape, np.uint8)
        inside = patch.bands.reshape(patch.box.shape)
        for rows in strips((tones.shape[0] - 2, tones.shape[1])):
            if not len(columns := inside[rows.start : rows.stop + 2].max(axis=0).nonzero()[0]):
                continue
            first, last = max(columns[0] - 2, 0), columns[-1] + 3
            strip = height[rows.start : rows.stop + 2, first:last].astype(np.float32)
            x, y = strip[1:-1, :-2] - strip[1:-1, 2:], strip[:-2, 1:-1] - strip[2:, 1:-1]
            scale = (strip[1:-1, 1:-1] - edge).clip(1, np.inf) * roundness + x * x + y * y
            np.divide((SPHERE - 1) / 2, np.sqrt(scale, out=scale), out=scale)
            entry = (y * scale + SPHERE / 2).astype(np.int32) * SPHERE + (x * scale + SPHERE / 2).astype(np.int32)
            tones[rows.start + 1 : rows.stop + 1, first:last][:, 1:-1] = self._sphere.take(entry, mode="clip")
        return LAYOUT.cut_out(tones.ravel(), patch, self.smooth)
