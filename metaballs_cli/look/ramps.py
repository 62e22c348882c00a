"""Palettes that hold one long run of colours. A tone is a place along that run."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Bytes, Colors, Indices, Integers
from metaballs_cli.look.coverage import EDGE_STEPS, Coverage
from metaballs_cli.look.fills import PALETTE_ROOM, edge_shades
from metaballs_cli.look.frames import pack
from metaballs_cli.look.oklab import packed_from_oklab
from metaballs_cli.scene.color import Color, to_oklab

SHADES = EDGE_STEPS - 1  # strictly between the background and a tone
LEAST_WEIGHT = 1e-3  # so that a run of clear colours still has a hue


def _blended(colors: Sequence[Color], positions: Sequence[float], count: int) -> Colors:
    """`count` colours that pass through `colors` at `positions`, from 0 to 1, in Oklab and weighted by alpha."""
    weights = np.array([color.alpha + LEAST_WEIGHT for color in colors])
    stops = np.array([[*to_oklab(color), 1] for color in colors]) * weights[:, None]
    along = np.linspace(0, 1, count)
    *weighted_lab, alpha = [np.interp(along, positions, plane) for plane in stops.T]
    return packed_from_oklab([plane / alpha for plane in weighted_lab], alpha)


class Ramp:
    """The layout of a palette: the background, the tones, and smooth-edge shades for `edge_tones` of those tones."""

    def __init__(self, edge_tones: int) -> None:
        self._edge_tones = edge_tones
        self.tones = PALETTE_ROOM - edge_tones * SHADES
        self._step_of_shade = (np.arange(256) - self.tones - 1) % SHADES + 1  # by entry

    def palette(self, background: Color, colors: Sequence[Color], positions: Sequence[float]) -> Colors:
        outside = pack([background])
        tones = _blended(colors, positions, self.tones)
        at_edge = tones[np.linspace(0, self.tones - 1, self._edge_tones).round().astype(int)]
        return np.concatenate([outside, tones, edge_shades(outside, at_edge, EDGE_STEPS)])

    def _shades(self, tones: Bytes, steps: Integers) -> Integers:
        """The entries for pixels that are `steps` (1 to SHADES) of the way from the background to their tones."""
        edge_tones_a_tone = np.float32((self._edge_tones - 1) / (self.tones - 1))
        nearest_edge_tone = (tones * edge_tones_a_tone + 0.5).astype(np.intp)
        return self.tones + nearest_edge_tone * SHADES + steps

    def cut_out(self, tones: Bytes, coverage: Coverage, smooth: bool) -> Indices:
        """Entries from every pixel's tone, with the background outside the coverage's lowest level."""
        outermost = coverage.outermost()
        inside = outermost.levels_reached()
        indices = tones + np.uint8(1)
        indices *= inside
        if smooth:
            edge = outermost.beside_contours(inside)
            steps = (outermost.shares(edge) * EDGE_STEPS + 0.5).astype(np.intp)
            edge_tones = tones.take(edge)
            entries = np.where(steps == EDGE_STEPS, edge_tones + 1, self._shades(edge_tones, steps))
            indices[edge] = np.where(steps == 0, 0, entries)
        return indices

    def with_tones(self, indices: Indices, tones: Bytes) -> Indices:
        """The same shapes and edges as `indices`, in other tones."""
        flat = indices.ravel()
        changed = tones.ravel() + np.uint8(1)
        changed *= (flat != 0).view(np.uint8)
        edge = np.flatnonzero(flat > self.tones)
        changed[edge] = self._shades(tones.take(edge), self._step_of_shade.take(flat.take(edge)))
        return changed.reshape(indices.shape)
