"""Every frame in one PNG, with an atlas in TexturePacker's hash layout. Only one row of frames is held at a time."""

import json
import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from metaballs_cli.clip import Clip
from metaballs_cli.errors import InputError
from metaballs_cli.export.job import Job
from metaballs_cli.export.outlet import refuse_inputs
from metaballs_cli.export.png import END, Encoder, chunk, record_chunk
from metaballs_cli.scene import limits

MOST_FRAMES = 65_536


def _grid(clip: Clip) -> tuple[int, int]:
    """Columns and rows, near a square."""
    width, height = clip.size
    columns = min(math.ceil(math.sqrt(clip.count * height / width)), clip.count, limits.SIDE // width)
    columns = max(columns, -(-clip.count // (limits.SIDE // height)))
    rows = -(-clip.count // columns)
    if columns * width > limits.SIDE or columns * rows * width * height > 2 * limits.PIXELS or clip.count > MOST_FRAMES:
        problem = f"{clip.count:,} frames of {width}x{height} do not fit in one sprite sheet"
        limit = f"{MOST_FRAMES:,} frames, {limits.SIDE:,} px a side and {2 * limits.PIXELS:,} pixels"
        raise InputError(f"{problem} (at most {limit}); lower --frames or --size")
    return columns, rows


def _image(job: Job, columns: int, rows: int) -> Iterator[bytes]:
    clip = job.clip
    encoder = Encoder(clip.renderer, indexed=clip.renderer.one_palette)
    compressor = encoder.compressor()
    yield encoder.header((columns * clip.size[0], rows * clip.size[1]), clip.renderer.glimpse(clip.span.start))
    yield record_chunk(job.record)
    cells = clip.map(lambda shot: encoder.samples(shot.frame, shot.frame.whole))
    while row := list(islice(cells, columns)):
        row += [np.zeros_like(row[0])] * (columns - len(row))
        yield chunk(b"IDAT", compressor.compress(encoder.scanlines(np.hstack(row)).data))
    yield chunk(b"IDAT", compressor.flush()) + END


def _atlas(clip: Clip, image: Path, columns: int, rows: int) -> dict[str, object]:
    width, height = clip.size
    size = {"w": width, "h": height}
    frames = {
        f"{image.stem}_{number:04d}": {
            "frame": {"x": index % columns * width, "y": index // columns * height, **size},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, **size},
            "sourceSize": size,
            "duration": clip.delay(index, 1000),
        }
        for index, number in enumerate(clip.numbers())
    }
    meta = {"app": "metaballs", "version": "1.0", "image": image.name, "format": "RGBA8888", "scale": "1"}
    sheet_size = {"size": {"w": columns * width, "h": rows * height}}
    return {"frames": frames, "animations": {image.stem: list(frames)}, "meta": meta | sheet_size}


def write(job: Job) -> None:
    image, output = job.outlet.path, Path(job.outlet.output)
    if job.outlet.pipe or image.suffix == ".json":
        raise InputError("a sprite sheet is two files, NAME.png and NAME.json; give a name that ends in .png")
    refuse_inputs([output.resolve().with_suffix(".json")], job.clip.scene.inputs)
    grid = _grid(job.clip)
    job.outlet.write(_image(job, *grid))
    image.with_suffix(".json").write_text(json.dumps(_atlas(job.clip, image, *grid), indent=1), encoding="ascii")
