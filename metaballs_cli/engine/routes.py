"""Every ball's position at any frame, as shares of the picture."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from metaballs_cli.arrays import Floats
from metaballs_cli.engine.stage import GOLDEN, Stage
from metaballs_cli.engine.tracks import TRACKS
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.paths import Path

BLOCK_POSITIONS = 2048  # worked out at once, which costs little more than a few
SURVEY_TIMES = 256  # at which the paths are looked at, to find how far they go...
SURVEY_PARTS = 16  # ...in this many parts, to bound the memory
STILL = 1e-9  # stands in for the extent of a path that does not move, to divide by


class Routes:
    def __init__(self, scene: Scene, paths: Sequence[Path], reach: Floats) -> None:
        """`reach` is how far each ball extends across and down, as shares of the picture."""
        self._scene = scene
        self._count = len(paths)
        self._is_directed = np.array([path.is_directed for path in paths], bool)[:, None]
        by_kind = defaultdict(list)
        for index, path in enumerate(paths):
            by_kind[type(path)].append(index)
        self._tracks = [
            (np.array(members), TRACKS[kind]([paths[index] for index in members], scene))
            for kind, members in by_kind.items()
        ]
        self._into_region = self._fit_to_region(reach) if scene.region else None
        self._block_length = max(1, min(scene.frames, BLOCK_POSITIONS // max(self._count, 1)))
        self._block = lru_cache(maxsize=2)(self._new_block)

    def _on_stage(self, frames: Floats) -> Floats:
        if self._scene.loop:
            frames = frames % self._scene.frames
        positions = np.empty((len(frames), self._count, 2))
        for members, track in self._tracks:
            positions[:, members] = track(frames[:, None, None])
        return positions

    def _fit_to_region(self, reach: Floats) -> Callable[[Floats], Floats]:
        """The region stands in for the picture, and a path whose ball would stick out is squeezed, not cut."""
        stage = Stage.of(self._scene)
        low = stage.corner + reach
        high = stage.corner + stage.shares - reach
        times = np.arange(1, SURVEY_TIMES + 1) * GOLDEN % 1 * self._scene.frames
        least = np.full((self._count, 2), np.inf)
        most = np.full((self._count, 2), -np.inf)
        for part in times.reshape(SURVEY_PARTS, -1):
            seen = self._on_stage(part)
            least = np.minimum(least, seen.min(axis=0))
            most = np.maximum(most, seen.max(axis=0))
        start = np.clip(stage.to_picture(least), low, high)
        end = np.clip(stage.to_picture(most), low, high)
        scale = (end - start) / np.maximum(most - least, STILL)
        return lambda positions: np.clip(start + (positions - least) * scale, low, high)

    def over(self, frames: Floats) -> Floats:
        """Positions shaped (frames, balls, 2)."""
        positions = self._on_stage(frames.astype(float))
        if not self._into_region:
            return positions
        return np.where(self._is_directed, positions, self._into_region(positions))

    def _new_block(self, block: int) -> Floats:
        return self.over(np.arange(self._block_length, dtype=float) + block * self._block_length)

    def at(self, frame: int) -> Floats:
        """Positions shaped (balls, 2)."""
        if self._scene.loop:
            frame %= self._scene.frames
        block, offset = divmod(frame, self._block_length)
        positions: Floats = self._block(block)[offset]
        return positions
