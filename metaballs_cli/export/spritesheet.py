"""Every frame in one PNG, with an atlas in TexturePacker's hash layout. Only one row of frames is held at a time."""

import json
import math
import os
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np

from metaballs_cli import limits
from metaballs_cli.arrays import Bytes, Size
from metaballs_cli.errors import InputError
from metaballs_cli.export import ownership
from metaballs_cli.export.job import Job, Writer
from metaballs_cli.export.outlet import refuse_inputs, refuse_unwritable
from metaballs_cli.export.png import END, Encoder, chunk, record_chunk
from metaballs_cli.pipeline.clip import Clip, Shot

MOST_FRAMES = 65_536
MOST_PIXELS = 2 * limits.PIXELS
MILLISECONDS_A_SECOND = 1000
BORDER = 1  # each frame's edge is repeated this far, so that a GPU's filtering never takes in its neighbour
COMMON_TEXTURE_SIDE = 4096


class Grid(NamedTuple):
    columns: int
    rows: int
    cell: Size  # a frame with its border

    @property
    def size(self) -> Size:
        cell_width, cell_height = self.cell
        return self.columns * cell_width, self.rows * cell_height


def _squarest_columns(count: int, cell: Size) -> int:
    """As near a square as the limits allow."""
    cell_width, cell_height = cell
    square_columns = math.ceil(math.sqrt(count * cell_height / cell_width))
    most_columns = min(count, limits.SIDE // cell_width)
    most_rows = max(1, limits.SIDE // cell_height)
    fewest_columns = math.ceil(count / most_rows)
    return max(min(square_columns, most_columns), fewest_columns)


def _grid(clip: Clip) -> Grid:
    width, height = clip.size
    cell = (width + 2 * BORDER, height + 2 * BORDER)
    asked = clip.scene.columns
    columns = min(asked, clip.count) if asked else _squarest_columns(clip.count, cell)
    grid = Grid(columns, rows=math.ceil(clip.count / columns), cell=cell)
    if max(grid.size) > limits.SIDE or math.prod(grid.size) > MOST_PIXELS or clip.count > MOST_FRAMES:
        problem = f"{clip.count:,} frames of {width}x{height} do not fit in one sprite sheet"
        limit = f"{MOST_FRAMES:,} frames, {limits.SIDE:,} px a side and {MOST_PIXELS:,} pixels"
        advice = "change --columns, or lower --frames or --size" if asked else "lower --frames or --size"
        raise InputError(f"{problem} (at most {limit}); {advice}")
    return grid


def _image(job: Job, grid: Grid) -> Iterator[bytes]:
    clip = job.clip
    encoder = Encoder(clip.look, indexed=clip.look.one_palette)
    compressor = encoder.compressor()

    def bordered(shot: Shot) -> Bytes:
        pixels = encoder.samples(shot.frame, shot.frame.whole).reshape(*shot.frame.whole.shape, -1)
        padded = np.pad(pixels, [(BORDER, BORDER), (BORDER, BORDER), (0, 0)], mode="edge")
        return padded.reshape(len(padded), -1)

    yield encoder.header(grid.size, clip.renderer.glimpse(clip.span.start))
    yield record_chunk(job.record.text)
    for row in batched(clip.map(bordered), grid.columns, strict=False):
        empty_cells = [np.zeros_like(row[0])] * (grid.columns - len(row))
        lines = encoder.scanlines(np.hstack([*row, *empty_cells]))
        yield chunk(b"IDAT", compressor.compress(lines.data))
    yield chunk(b"IDAT", compressor.flush()) + END


def _as_table(size: Size) -> dict[str, int]:
    width, height = size
    return {"w": width, "h": height}


def _atlas(clip: Clip, image: Path, grid: Grid) -> dict[str, object]:
    size = _as_table(clip.size)
    cell_width, cell_height = grid.cell
    frames = {}
    for index, number in enumerate(clip.numbers()):
        row, column = divmod(index, grid.columns)
        frames[f"{image.stem}_{number:04d}"] = {
            "frame": {"x": column * cell_width + BORDER, "y": row * cell_height + BORDER, **size},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, **size},
            "sourceSize": size,
            "duration": clip.delay(index, MILLISECONDS_A_SECOND),
        }
    meta = {
        "app": ownership.APP,
        "version": "1.0",
        "image": image.name,
        "format": "RGBA8888",
        "scale": "1",
        "size": _as_table(grid.size),
    }
    return {"frames": frames, "animations": {image.stem: list(frames)}, "meta": meta}


def _make_room(job: Job, atlas: Path) -> None:
    refuse_inputs([atlas], job.clip.scene.inputs)
    refuse_unwritable([atlas])
    if os.path.lexists(atlas) and not ownership.is_our_atlas(atlas):
        ownership.refuse_strangers([atlas], job.options.overwrite)


def write(job: Job) -> None:
    outlet = job.outlet
    if outlet.pipe or outlet.target.suffix.lower() == job.format.atlas_suffix:
        raise InputError("a sprite sheet is two files, NAME.png and NAME.json; give a name that ends in .png")
    atlas = outlet.target.with_name(f"{outlet.target.stem}{job.format.atlas_suffix}")
    _make_room(job, atlas)
    grid = _grid(job.clip)
    if max(grid.size) > COMMON_TEXTURE_SIDE:
        width, height = grid.size
        problem = f"many GPUs refuse a texture over {COMMON_TEXTURE_SIDE} px a side"
        job.notes.append(f"the sheet is {width}x{height}, and {problem}; lower --frames or --size")
    outlet.write(_image(job, grid))
    contents = _atlas(job.clip, outlet.target, grid)
    (outlet.folder / atlas.name).write_text(json.dumps(contents, indent=1), encoding="ascii")
    outlet.names = lambda: [outlet.target.name, atlas.name]


WRITER = Writer(write)
