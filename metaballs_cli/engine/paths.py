"""Where balls are. Each kind of path is one function from many paths to all their positions at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from metaballs_cli.arrays import Array, smoothstep
from metaballs_cli.engine.stage import Stage
from metaballs_cli.scene import paths as kinds
from metaballs_cli.scene.model import Scene

# From frame numbers, shaped (frames, 1, 1), to shares of the stage, shaped (frames, balls, 2).
Track = Callable[[Array], Array]
GOLDEN = (5**0.5 - 1) / 2
RUN_OUT = 16  # entries added at each end of an open table; a spline feels a point that far away by less than 1e-9


def _column(paths: Sequence[kinds.Path], key: str) -> Array:
    return np.array([getattr(path, key) for path in paths], float).reshape(len(paths), -1)


def _turns(paths: Sequence[kinds.Path], scene: Scene) -> Track:
    cycles, phase = _column(paths, "cycles"), _column(paths, "phase")
    return lambda frames: cycles * frames / scene.frames + phase


def _b_spline(control: Callable[[Array], Array], position: Array) -> Array:
    whole, t = np.divmod(position, 1)
    index, s = whole.astype(np.int64), 1 - t
    weights = (s**3, 4 - 6 * t * t + 3 * t**3, 4 - 6 * s * s + 3 * s**3, t**3)
    return np.asarray(sum(weight * control(index + offset) for offset, weight in enumerate(weights, -1)) / 6)


def sines(paths: Sequence[kinds.Sines], scene: Scene) -> Track:
    waves = np.zeros((max(max(len(path.x), len(path.y)) for path in paths), 3, len(paths), 2))
    for ball, path in enumerate(paths):
        for axis, axis_waves in enumerate((path.x, path.y)):
            for index, wave in enumerate(axis_waves):
                waves[index, :, ball, axis] = wave.amplitude, wave.cycles, wave.phase
    center = _column(paths, "center")

    def track(frames: Array) -> Array:
        swings = (size * np.sin(2 * np.pi * (cycles * frames / scene.frames + phase)) for size, cycles, phase in waves)
        return np.asarray(center + sum(swings, 0 * frames))

    return track


def _spline_controls(points: Array) -> Array:
    """Control points whose closed cubic B-spline passes through `points`."""
    response = (4 + 2 * np.cos(2 * np.pi * np.fft.rfftfreq(len(points)))) / 6
    return np.fft.irfft(np.fft.rfft(points, axis=0) / response[:, None], len(points), axis=0)


def _entries(path: kinds.Table, *, curved: bool, open_ended: bool) -> Array:
    points = np.array(path.points, float)
    if open_ended:  # carried straight on past both ends, so that a spline does not bend round to close
        points = np.pad(points, ((RUN_OUT, RUN_OUT), (0, 0)), mode="reflect", reflect_type="odd")
    return _spline_controls(points) if curved else points


def table(paths: Sequence[kinds.Table], scene: Scene) -> Track:
    """Tables wrap around, but without `loop` or a `step` of its own, one runs from its start to its last point."""
    curved = [scene.spline if path.spline is None else path.spline for path in paths]
    open_ended = [path.step is None and not scene.loop for path in paths]
    spans: dict[tuple[int, bool, bool], tuple[int, int]] = {}  # balls that share a table share its array
    arrays, ball_spans, total = [], [], 0
    for path, curve, is_open in zip(paths, curved, open_ended, strict=True):
        key = id(path.points), curve, is_open
        if key not in spans:
            arrays.append(_entries(path, curved=curve, open_ended=is_open))
            spans[key] = total, len(arrays[-1])
            total += len(arrays[-1])
        ball_spans.append(spans[key])
    points, start = np.concatenate(arrays), _column(paths, "start")
    first, count = np.hsplit(np.array(ball_spans), 2)
    length = np.array([[len(path.points)] for path in paths])
    step = np.array([[len(path.points) / scene.frames if path.step is None else path.step] for path in paths])
    on_curve, on_open = np.array(curved)[:, None], np.array(open_ended)[:, None]
    open_start = np.minimum(start % length, length - 1)

    def entry(index: Array) -> Array:
        return np.asarray(points[(first + index % count)[..., 0]])

    def track(frames: Array) -> Array:
        position = (start + frames * step) % count
        if on_open.any():
            progress = np.clip(frames / (scene.frames - 1), 0, 1) if scene.frames > 1 else 1
            position = np.where(on_open, RUN_OUT + open_start + (length - 1 - open_start) * progress, position)
        whole, part = np.divmod(position, 1)
        here = entry(whole.astype(np.int64))
        straight = here + (entry(whole.astype(np.int64) + 1) - here) * part
        return np.where(on_curve, _b_spline(entry, position), straight) if on_curve.any() else np.asarray(straight)

    return track


def orbit(paths: Sequence[kinds.Orbit], scene: Scene) -> Track:
    stage, center, turns = Stage.of(scene), _column(paths, "center"), _turns(paths, scene)
    radius = _column(paths, "radius") / (stage.width, stage.height)
    return lambda frames: center + radius * np.sin(2 * np.pi * (turns(frames) + np.array([0.25, 0])))


def bounce(paths: Sequence[kinds.Bounce], scene: Scene) -> Track:
    center, amplitude, turns = _column(paths, "center"), _column(paths, "amplitude"), _turns(paths, scene)
    return lambda frames: center + amplitude * (np.abs((turns(frames) - 0.25) % 1 * 4 - 2) - 1)


def _noise(keys: Array) -> Array:
    """Numbers from 0 to 1 by SplitMix64's finaliser. numpy's generators may change between releases; this cannot."""
    bits = keys.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((bits >> np.uint64(40)) / 2**24)


def drift(paths: Sequence[kinds.Drift], scene: Scene) -> Track:
    center, amplitude = _column(paths, "center"), _column(paths, "amplitude")
    turns, seeds = _column(paths, "turns").astype(np.int64), _column(paths, "seed").astype(np.int64)
    streams = (seeds * 2 + (0, 1)) << 30
    stagger = _noise(~streams)  # so that the balls do not all turn at once

    def control(index: Array) -> Array:
        return np.asarray(np.cos(np.pi * _noise(streams + index % turns)))  # favours the ends, as the spline averages

    return lambda frames: center + amplitude * _b_spline(control, turns * frames / scene.frames + stagger)


def lava(paths: Sequence[kinds.Lava], scene: Scene) -> Track:
    center, sway, rise = _column(paths, "center"), _column(paths, "sway"), _column(paths, "rise")
    turns = _turns(paths, scene)

    def track(frames: Array) -> Array:
        angle = 2 * np.pi * turns(frames)
        lingering = np.tanh(0.9 * np.cos(angle)) / np.tanh(0.9)
        return np.asarray(center + np.concatenate([sway * np.sin(angle), rise * lingering], axis=-1))

    return track


def gathered(scene: Scene, frames: Any) -> Any:
    """How far gathering has come, from 0 (scattered) to 1 (holding the shape)."""
    if scene.loop:
        progress = frames % scene.frames / scene.frames
        return np.clip(np.minimum(progress - 0.02, 0.99 - progress) / 0.35, 0, 1)
    return np.clip(((frames + 1) / scene.frames - 0.05) / 0.65, 0, 1)


def gather(paths: Sequence[kinds.Gather], scene: Scene) -> Track:
    wander, target = sines(paths, scene), _column(paths, "target")

    def track(frames: Array) -> Array:
        free = wander(frames)
        return np.asarray(free + (target - free) * smoothstep(0, 0.68, gathered(scene, frames)))

    return track


class Routes:
    """Every ball's position, as shares of the picture."""

    def __init__(self, scene: Scene, paths: Sequence[kinds.Path], reach: Array) -> None:
        """`reach` is how far each ball extends across and down, as shares of the picture."""
        self._scene, self._count = scene, len(paths)
        members: dict[str, list[int]] = {}
        for index, path in enumerate(paths):
            members.setdefault(type(path).__name__.lower(), []).append(index)
        self._tracks = [(np.array(at), globals()[kind]([paths[i] for i in at], scene)) for kind, at in members.items()]
        self._fit = self._fit_to_region(reach) if scene.region else lambda positions: positions
        self._block_length = max(1, min(scene.frames, 2048 // max(self._count, 1)))
        self._block = (-1, np.empty(0))

    def _on_stage(self, frames: Array) -> Array:
        frames = (frames % self._scene.frames if self._scene.loop else frames).astype(float)[:, None, None]
        positions = np.empty((len(frames), self._count, 2))
        for members, track in self._tracks:
            positions[:, members] = track(frames)
        return positions

    def _fit_to_region(self, reach: Array) -> Track:
        """The region stands in for the picture, and a path whose ball would stick out is squeezed, not cut."""
        corner, size = np.reshape(Stage.of(self._scene).region, (2, 2))
        low, high = corner + reach, corner + size - reach
        times = np.arange(1, 257) * GOLDEN % 1 * self._scene.frames
        bounds = [(seen.min(axis=0), seen.max(axis=0)) for seen in map(self._on_stage, times.reshape(16, -1))]
        least, most = np.min(bounds, axis=(0, 1)), np.max(bounds, axis=(0, 1))
        start, end = (np.clip(corner + size * bound, low, high) for bound in (least, most))
        scale = (end - start) / np.maximum(most - least, 1e-9)
        return lambda positions: np.clip(start + (positions - least) * scale, low, high)

    def over(self, frames: Array) -> Array:
        """Positions shaped (frames, balls, 2)."""
        return self._fit(self._on_stage(frames))

    def at(self, frame: int) -> Array:
        block, offset = divmod(frame % self._scene.frames if self._scene.loop else frame, self._block_length)
        if block != self._block[0]:
            self._block = block, self.over(np.arange(self._block_length) + block * self._block_length)
        return np.asarray(self._block[1][offset])
