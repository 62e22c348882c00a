"""Every ball's whole-pixel positions, and in C all else that a hard-edged 8-bit render needs but its brush."""

import math
from collections.abc import Iterator

import numpy as np

from metaballs_cli.engine.buffer import EIGHT_BITS, dim
from metaballs_cli.engine.fields import schedule
from metaballs_cli.engine.layout import Layout
from metaballs_cli.errors import InputError
from metaballs_cli.export.outlet import writing
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.model import Scene
from metaballs_cli.tools.tables import as_lines, c_array, c_header, csv_row, suffix_of

MOST_POSITIONS = 20_000_000


def _positions(layout: Layout) -> Iterator[list[list[int]]]:
    for frame in range(layout.scene.frames):
        yield np.rint(layout.routes.at(frame) * layout.scene.size).astype(int).tolist()


def _csv(layout: Layout) -> Iterator[str]:
    yield "frame,ball,x,y"
    for frame, balls in enumerate(_positions(layout)):
        yield from (csv_row((frame, ball, x, y)) for ball, (x, y) in enumerate(balls))


def _header(layout: Layout) -> Iterator[str]:
    scene = layout.scene
    warm_up, rebuild_every = schedule(scene)
    levels = [math.ceil(level) for level in bands_of(scene).at(scene.moment(0)).levels]
    constants = {"WIDTH": scene.size[0], "HEIGHT": scene.size[1], "FRAMES": scene.frames, "BALLS": len(layout.balls)}
    constants |= {
        "LOOP": int(scene.loop),
        "WARM_UP": warm_up,
        "REBUILD_EVERY": rebuild_every,
        "THRESHOLDS": len(levels),
    }
    dimmed, signs = np.arange(256, dtype=np.uint8).reshape(8, 32), np.ones(len(layout.balls), int)
    dim(dimmed, scene.decay_factor, EIGHT_BITS)
    for spec, members in layout.groups:
        signs[members] = math.copysign(1, spec.strength.first)
    wide = max(abs(number) for balls in _positions(layout) for ball in balls for number in ball) >= 2**15
    rows = ("{" + ",".join(f"{{{x},{y}}}" for x, y in balls) + "}" for balls in _positions(layout))
    return c_header(
        "PATHS",
        "Each ball's centre (x, y) in pixels, for each frame. A buffer value v decays to metaballs_decay[v].",
        constants,
        c_array("uint8_t metaballs_thresholds[METABALLS_THRESHOLDS]", [csv_row(levels)]),
        c_array("uint8_t metaballs_decay[256]", map(csv_row, dimmed.tolist())),
        c_array("int8_t metaballs_signs[METABALLS_BALLS]", [csv_row(signs.tolist())]),
        c_array(f"int{32 if wide else 16}_t metaballs_paths[METABALLS_FRAMES][METABALLS_BALLS][2]", rows),
    )


def write_paths(scene: Scene, output: str) -> str:
    """Returns a line that says what was written."""
    suffix, layout = suffix_of(output, ".csv", ".h"), Layout(scene)
    if not 0 < (count := scene.frames * len(layout.balls)) <= MOST_POSITIONS:
        raise InputError(f"--frames times --balls makes {count:,} positions, and a table takes 1 to {MOST_POSITIONS:,}")
    with writing(output, scene.inputs) as outlet:
        outlet.write(as_lines(_header(layout) if suffix == ".h" else _csv(layout)))
    return f"{output}: {len(layout.balls):,} balls, {scene.frames:,} frames"
