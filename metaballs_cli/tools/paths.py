"""Every ball's whole-pixel positions, and in C all else that a hard-edged 8-bit render needs but its brush."""

import math
from collections.abc import Iterator

import numpy as np

from metaballs_cli.engine.buffer import decay_table
from metaballs_cli.engine.layout import Layout
from metaballs_cli.engine.steps import Rebuilds
from metaballs_cli.errors import InputError
from metaballs_cli.export.outlet import writing
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.tables import as_lines, c_array, c_braces, c_header, csv_row, suffix_of

MOST_POSITIONS = 20_000_000
INT16_MAX = 2**15 - 1
DECAY_ROWS = 8  # lines of the decay table, for a reader


def _positions(layout: Layout) -> Iterator[list[list[int]]]:
    """For each frame, every ball's x and y."""
    if layout.scene.motion_traits.floods:
        raise layout.scene.error("motion", "a flood is one liquid, so it has no paths to list")
    for frame in map(layout.scene.scene_frame, range(layout.scene.output_frames)):
        yield np.rint(layout.routes.at(frame) * layout.scene.size).astype(int).tolist()


def _csv(layout: Layout) -> Iterator[str]:
    yield "frame,ball,x,y"
    for frame, balls in enumerate(_positions(layout)):
        for ball, (x, y) in enumerate(balls):
            yield csv_row((frame, ball, x, y))


def _decay_array(scene: Scene) -> Iterator[str]:
    values = decay_table(scene.decay_factor).reshape(DECAY_ROWS, -1)
    return c_array("uint8_t metaballs_decay[256]", map(csv_row, values.tolist()))


def _signs_array(layout: Layout) -> Iterator[str]:
    signs = np.ones(len(layout.balls), int)
    for spec, members in layout.groups:
        signs[members] = math.copysign(1, spec.strength.first)
    return c_array("int8_t metaballs_signs[METABALLS_BALLS]", [csv_row(signs.tolist())])


def _positions_array(layout: Layout) -> Iterator[str]:
    farthest = max(np.abs(balls).max() for balls in _positions(layout))
    c_type = "int32_t" if farthest > INT16_MAX else "int16_t"
    rows = (c_braces(map(c_braces, balls)) for balls in _positions(layout))
    return c_array(f"{c_type} metaballs_paths[METABALLS_FRAMES][METABALLS_BALLS][2]", rows)


def _header(layout: Layout) -> Iterator[str]:
    scene = layout.scene
    width, height = scene.size
    warm_up, rebuild_every = Rebuilds.of(scene)
    thresholds = [math.ceil(level) for level in bands_of(scene).at(scene.moment(scene.start_frame)).levels]
    return c_header(
        "PATHS",
        comment="Each ball's centre (x, y) in pixels, for each frame. A buffer value v decays to metaballs_decay[v].",
        constants={
            "WIDTH": width,
            "HEIGHT": height,
            "FRAMES": scene.output_frames,
            "BALLS": len(layout.balls),
            "LOOP": int(scene.loop),
            "WARM_UP": warm_up,
            "REBUILD_EVERY": rebuild_every,
            "THRESHOLDS": len(thresholds),
        },
        arrays=[
            c_array("uint8_t metaballs_thresholds[METABALLS_THRESHOLDS]", [csv_row(thresholds)]),
            _decay_array(scene),
            _signs_array(layout),
            _positions_array(layout),
        ],
    )


WRITERS = {".csv": _csv, ".h": _header}


def write_paths(scene: Scene, output: str) -> str:
    """Returns a line that says what was written."""
    writer = WRITERS[suffix_of(output, *WRITERS)]
    layout = Layout(scene)
    count = scene.output_frames * len(layout.balls)
    if not 0 < count <= MOST_POSITIONS:
        raise InputError(f"--frames times --balls makes {count:,} positions, and a table takes 1 to {MOST_POSITIONS:,}")
    with writing(output, scene.inputs) as outlet:
        outlet.write(as_lines(writer(layout)))
    return f"{output}: {len(layout.balls):,} balls, {scene.output_frames:,} frames"
