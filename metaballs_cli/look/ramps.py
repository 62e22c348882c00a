"""Palettes that hold one long run of colours. A tone is a place along that run."""

from collections.abc import Sequence

import numpy as np

from metaballs_cli.arrays import Bytes, Colors, Indices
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


def _entries(tones: int, edge_tones: int) -> Indices:
    """The palette entry for each tone (a row) at each step of coverage, from none to EDGE_STEPS (a column)."""
    tone = np.arange(tones, dtype=np.uint8)
    nearest_edge_tone = (tone * np.float32((edge_tones - 1) / (tones - 1)) + 0.5).astype(np.intp)
    entries = np.zeros((tones, EDGE_STEPS + 1), np.uint8)
    entries[:, 1:EDGE_STEPS] = 1 + tones + nearest_edge_tone[:, None] * SHADES + np.arange(SHADES)
    entries[:, EDGE_STEPS] = 1 + tone
    return entries


class Ramp:
    """The layout of a palette: the background, the tones, and smooth-edge shades for `edge_tones` of those tones."""

    def __init__(self, edge_tones: int) -> None:
        self._edge_tones = edge_tones
        self.tones = PALETTE_ROOM - edge_tones * SHADES
        self._entries = _entries(self.tones, edge_tones)
        self._step_of_entry = np.zeros(256, np.intp)
        self._step_of_entry[self._entries] = np.arange(EDGE_STEPS + 1)

    def palette(self, background: Color, colors: Sequence[Color], positions: Sequence[float]) -> Colors:
        outside = pack([background])
        tones = _blended(colors, positions, self.tones)
        at_edge = tones[np.linspace(0, self.tones - 1, self._edge_tones).round().astype(int)]
        return np.concatenate([outside, tones, edge_shades(outside, at_edge, EDGE_STEPS)])

    def cut_out(self, tones: Bytes | int, coverage: Coverage, smooth: bool) -> Indices:
        """Entries from each pixel's tone, or one tone for all, with the background outside the lowest level."""
        outermost = coverage.outermost()
        inside = outermost.levels_reached()
        indices: Indices = np.multiply(inside, tones + 1, dtype=np.uint8)
        if smooth:
            edge = outermost.beside_contours(inside)
            steps = (outermost.shares(edge) * EDGE_STEPS + 0.5).astype(np.intp)
            edge_tones = tones if isinstance(tones, int) else tones.take(edge)
            indices[edge] = self._entries[edge_tones, steps]
        return indices

    def with_tones(self, indices: Indices, tones: Bytes) -> Indices:
        """The same shapes and edges as `indices`, in other tones."""
        flat = indices.ravel()
        changed = tones.ravel() + np.uint8(1)
        changed *= (flat != 0).view(np.uint8)
        edge = (flat > self.tones).nonzero()[0]
        steps = self._step_of_entry.take(flat.take(edge))
        changed[edge] = self._entries[tones.take(edge), steps]
        return changed.reshape(indices.shape)
