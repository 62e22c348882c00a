"""Where paths lead. Each kind of path has one function, from many such paths to all their positions at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from metaballs_cli.arrays import Floats, Integers
from metaballs_cli.engine.pacing import Track, paced
from metaballs_cli.engine.stage import Stage
from metaballs_cli.engine.timed import keys, timed_table
from metaballs_cli.scene import paths as kinds
from metaballs_cli.scene.model import Scene

RUN_OUT = 16  # entries added at each end of an open table; a spline feels a point that far away by less than 1e-9
QUARTER_TURN = 0.25
NOISE_STREAM_BITS = 30  # each axis of each seed has room for this many bits of turns
LINGERING = 0.9  # how strongly lava's rise is flattened at both ends


def _each(values: Sequence[ArrayLike]) -> Floats:
    """A row for each ball: one number, or x and y."""
    return np.array(values, float).reshape(len(values), -1)


def _turns(paths: Sequence[kinds.Orbit | kinds.Bounce | kinds.Lava], scene: Scene) -> Track:
    cycles = _each([path.cycles for path in paths])
    phase = _each([path.phase for path in paths])
    return lambda frames: cycles * frames / scene.frames + phase


def _b_spline(control: Callable[[Integers], Floats], position: Floats) -> Floats:
    """The uniform cubic B-spline of the points `control(index)`."""
    whole, done = np.divmod(position, 1)
    index = whole.astype(np.int64)
    left = 1 - done
    before = left**3 * control(index - 1)
    start = (4 - 6 * done * done + 3 * done**3) * control(index)
    end = (4 - 6 * left * left + 3 * left**3) * control(index + 1)
    after = done**3 * control(index + 2)
    point: Floats = (before + start + end + after) / 6
    return point


@paced
def sines(paths: Sequence[kinds.Sines], scene: Scene) -> Track:
    most_waves = max(max(len(path.x), len(path.y)) for path in paths)
    waves = np.zeros((most_waves, 3, len(paths), 2))  # those that a ball lacks have no amplitude
    for ball, path in enumerate(paths):
        for axis, axis_waves in enumerate((path.x, path.y)):
            for index, wave in enumerate(axis_waves):
                waves[index, :, ball, axis] = wave.amplitude, wave.cycles, wave.phase
    center = _each([path.center for path in paths])

    def track(frames: Floats) -> Floats:
        swing: Floats = np.zeros_like(frames)
        for amplitude, cycles, phase in waves:
            swing = swing + amplitude * np.sin(2 * np.pi * (cycles * frames / scene.frames + phase))
        return center + swing

    return track


class _Listing(NamedTuple):
    """What decides a table's array of entries. Balls that agree in it share the array."""

    points_id: int
    curved: bool
    open_ended: bool


def _spline_controls(points: Floats) -> Floats:
    """Control points whose closed cubic B-spline passes through `points`."""
    response = (4 + 2 * np.cos(2 * np.pi * np.fft.rfftfreq(len(points)))) / 6
    return np.fft.irfft(np.fft.rfft(points, axis=0) / response[:, None], len(points), axis=0)


def _entries(path: kinds.Table, listing: _Listing) -> Floats:
    points = np.array(path.points, float)
    if listing.open_ended:  # carried straight on past both ends, so that a spline does not bend round to close
        points = np.pad(points, ((RUN_OUT, RUN_OUT), (0, 0)), mode="reflect", reflect_type="odd")
    return _spline_controls(points) if listing.curved else points


def _entry_reader(paths: Sequence[kinds.Table], listings: list[_Listing]) -> Callable[[Integers], Floats]:
    """From an index for each ball, which wraps around, to that entry of the ball's own table."""
    arrays = []
    spans: dict[_Listing, tuple[int, int]] = {}
    total = 0
    for path, listing in zip(paths, listings, strict=True):
        if listing not in spans:
            arrays.append(_entries(path, listing))
            spans[listing] = total, len(arrays[-1])
            total += len(arrays[-1])
    entries = np.concatenate(arrays)
    first, count = np.hsplit(np.array([spans[listing] for listing in listings]), 2)
    return lambda index: entries.take((first + index % count)[..., 0], axis=0)


def _is_open_ended(path: kinds.Table, scene: Scene) -> bool:
    """Tables wrap around, but without `loop` or a `step` of its own, one runs from its start to its last point."""
    return path.step is None and not scene.loop


def _table_positions(paths: Sequence[kinds.Table], scene: Scene, *, run_out: int) -> Track:
    """From frames to how many entries along its table each ball is."""
    length = _each([len(path.points) for path in paths])
    start = _each([path.start for path in paths])
    step = _each([len(path.points) / scene.frames if path.step is None else path.step for path in paths])
    open_ended = np.array([[_is_open_ended(path, scene)] for path in paths])
    open_start = np.minimum(start % length, length - 1)

    def positions(frames: Floats) -> Floats:
        progress = np.clip(frames / (scene.frames - 1), 0, 1) if scene.frames > 1 else 1
        to_the_end = run_out + open_start + (length - 1 - open_start) * progress
        return np.where(open_ended, to_the_end, (start + frames * step) % length)

    return positions


def _even_table(paths: Sequence[kinds.Table], scene: Scene) -> Track:
    listings = []
    for path in paths:
        is_curved = path.is_curved(by_default=scene.spline)
        listings.append(_Listing(id(path.points), is_curved, open_ended=_is_open_ended(path, scene)))
    entry = _entry_reader(paths, listings)
    positions = _table_positions(paths, scene, run_out=RUN_OUT)
    curved = np.array([[listing.curved] for listing in listings])

    def track(frames: Floats) -> Floats:
        position = positions(frames)
        whole, part = np.divmod(position, 1)
        index = whole.astype(np.int64)
        here = entry(index)
        straight: Floats = here + (entry(index + 1) - here) * part
        return np.where(curved, _b_spline(entry, position), straight) if curved.any() else straight

    return track


@paced
def table(paths: Sequence[kinds.Table], scene: Scene) -> Track:
    even = [path for path in paths if not path.times]
    timed = [path for path in paths if path.times]
    if not timed:
        return _even_table(even, scene)
    tracks = [_even_table(even, scene)] if even else []
    tracks.append(timed_table(timed, scene, _table_positions(timed, scene, run_out=0)))
    even_first = np.argsort([bool(path.times) for path in paths], kind="stable")
    as_given = np.argsort(even_first)
    return lambda frames: np.concatenate([track(frames) for track in tracks], axis=1)[:, as_given]


@paced
def orbit(paths: Sequence[kinds.Orbit], scene: Scene) -> Track:
    stage = Stage.of(scene)
    center = _each([path.center for path in paths])
    radius = _each([path.radius for path in paths]) / (stage.width, stage.height)
    turns = _turns(paths, scene)
    cosine_and_sine = np.array([QUARTER_TURN, 0])
    return lambda frames: center + radius * np.sin(2 * np.pi * (turns(frames) + cosine_and_sine))


def _triangle_wave(turns: Floats) -> Floats:
    """A sine made of straight lines."""
    wave: Floats = np.abs((turns - QUARTER_TURN) % 1 * 4 - 2) - 1
    return wave


@paced
def bounce(paths: Sequence[kinds.Bounce], scene: Scene) -> Track:
    center = _each([path.center for path in paths])
    amplitude = _each([path.amplitude for path in paths])
    turns = _turns(paths, scene)
    return lambda frames: center + amplitude * _triangle_wave(turns(frames))


def noise(keys: Integers) -> Floats:
    """Numbers from 0 to 1 by SplitMix64's finaliser. numpy's generators may change between releases; this cannot."""
    bits = keys.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    top_24_bits = bits >> np.uint64(40)
    return top_24_bits / 2**24


@paced
def drift(paths: Sequence[kinds.Drift], scene: Scene) -> Track:
    center = _each([path.center for path in paths])
    amplitude = _each([path.amplitude for path in paths])
    turns = np.array([[path.turns] for path in paths], np.int64)
    streams = np.array([[2 * path.seed, 2 * path.seed + 1] for path in paths], np.int64) << NOISE_STREAM_BITS
    stagger = noise(~streams)  # so that the balls do not all turn at once

    def control(index: Integers) -> Floats:
        point: Floats = np.cos(np.pi * noise(streams + index % turns))  # favours the ends, as the spline averages
        return point

    return lambda frames: center + amplitude * _b_spline(control, turns * frames / scene.frames + stagger)


@paced
def lava(paths: Sequence[kinds.Lava], scene: Scene) -> Track:
    center = _each([path.center for path in paths])
    sway = _each([path.sway for path in paths])
    rise = _each([path.rise for path in paths])
    turns = _turns(paths, scene)

    def track(frames: Floats) -> Floats:
        angle = 2 * np.pi * turns(frames)
        lingering = np.tanh(LINGERING * np.cos(angle)) / np.tanh(LINGERING)
        offset: Floats = np.concatenate([sway * np.sin(angle), rise * lingering], axis=-1)
        return center + offset

    return track


TRACKS: dict[type[kinds.Path], Callable[[Sequence[Any], Scene], Track]] = {
    kinds.Sines: sines,
    kinds.Table: table,
    kinds.Keys: keys,
    kinds.Orbit: orbit,
    kinds.Bounce: bounce,
    kinds.Drift: drift,
    kinds.Lava: lava,
    kinds.Gather: sines,
}
