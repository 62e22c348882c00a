"""Every frame in one PNG, with an atlas in TexturePacker's hash layout. Only one row of frames is held at a time."""

import json
import math
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from metaballs_cli import limits
from metaballs_cli.arrays import Array, Size
from metaballs_cli.errors import InputError
from metaballs_cli.export import ownership
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import refuse_inputs, refuse_unwritable
from metaballs_cli.export.png import END, Encoder, chunk, record_chunk
from metaballs_cli.pipeline.clip import Clip, Shot

MOST_FRAMES = 65_536
BORDER = 1  # each frame's edge is repeated this far, so that a GPU's filtering never takes in its neighbour
COMMON_TEXTURE_SIDE = 4096


def _cell(clip: Clip) -> Size:
    return clip.size[0] + 2 * BORDER, clip.size[1] + 2 * BORDER


def _grid(clip: Clip) -> tuple[int, int]:
    """Columns and rows, near a square."""
    width, height = _cell(clip)
    most_columns, most_rows = limits.SIDE // width, limits.SIDE // height
    columns = min(math.ceil(math.sqrt(clip.count * height / width)), clip.count, most_columns)
    columns = max(columns, math.ceil(clip.count / max(most_rows, 1)))
    rows = math.ceil(clip.count / columns)
    too_large = columns > most_columns or rows > most_rows or columns * rows * width * height > 2 * limits.PIXELS
    if too_large or clip.count > MOST_FRAMES:
        problem = "{:,} frames of {}x{} do not fit in one sprite sheet".format(clip.count, *clip.size)
        limit = f"{MOST_FRAMES:,} frames, {limits.SIDE:,} px a side and {2 * limits.PIXELS:,} pixels"
        raise InputError(f"{problem} (at most {limit}); lower --frames or --size")
    return columns, rows


def _image(job: Job, columns: int, size: Size) -> Iterator[bytes]:
    clip = job.clip
    encoder = Encoder(clip.look, indexed=clip.look.one_palette)
    compressor = encoder.compressor()

    def bordered(shot: Shot) -> Array:
        pixels = encoder.samples(shot.frame, shot.frame.whole).reshape(*shot.frame.whole.shape, -1)
        padded = np.pad(pixels, [(BORDER, BORDER), (BORDER, BORDER), (0, 0)], mode="edge")
        return padded.reshape(len(padded), -1)

    yield encoder.header(size, clip.renderer.glimpse(clip.span.start))
    yield record_chunk(job.record)
    cells = clip.map(bordered)
    while row := list(islice(cells, columns)):
        row += [np.zeros_like(row[0])] * (columns - len(row))
        yield chunk(b"IDAT", compressor.compress(encoder.scanlines(np.hstack(row)).data))
    yield chunk(b"IDAT", compressor.flush()) + END


def _atlas(clip: Clip, image: Path, columns: int, sheet: Size) -> dict[str, object]:
    size = {"w": clip.size[0], "h": clip.size[1]}
    cell_width, cell_height = _cell(clip)
    frames = {}
    for index, number in enumerate(clip.numbers()):
        row, column = divmod(index, columns)
        frames[f"{image.stem}_{number:04d}"] = {
            "frame": {"x": column * cell_width + BORDER, "y": row * cell_height + BORDER, **size},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, **size},
            "sourceSize": size,
            "duration": clip.delay(index, 1000),
        }
    meta = {"app": ownership.APP, "version": "1.0", "image": image.name, "format": "RGBA8888", "scale": "1"}
    sheet_size = {"size": {"w": sheet[0], "h": sheet[1]}}
    return {"frames": frames, "animations": {image.stem: list(frames)}, "meta": meta | sheet_size}


def _make_room(job: Job, atlas: Path) -> None:
    refuse_inputs([atlas], job.clip.scene.inputs)
    refuse_unwritable([atlas])
    if os.path.lexists(atlas) and not ownership.is_our_atlas(atlas):
        ownership.refuse_strangers([atlas], job.options.overwrite)


def write(job: Job) -> None:
    clip, outlet = job.clip, job.outlet
    if outlet.pipe or outlet.target.suffix.lower() == ".json":
        raise InputError("a sprite sheet is two files, NAME.png and NAME.json; give a name that ends in .png")
    atlas = outlet.target.with_suffix(".json")
    _make_room(job, atlas)
    columns, rows = _grid(clip)
    cell_width, cell_height = _cell(clip)
    sheet = columns * cell_width, rows * cell_height
    if max(sheet) > COMMON_TEXTURE_SIDE:
        problem = f"many GPUs refuse a texture over {COMMON_TEXTURE_SIDE} px a side"
        job.notes.append("the sheet is {}x{}, and {}; lower --frames or --size".format(*sheet, problem))
    outlet.write(_image(job, columns, sheet))
    layout = _atlas(clip, outlet.target, columns, sheet)
    (outlet.folder / atlas.name).write_text(json.dumps(layout, indent=1), encoding="ascii")
    outlet.names = lambda: [outlet.target.name, atlas.name]
