"""What is done with one row, here or in a worker process: checking it, and rendering it."""

import io
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

from metaballs_cli.api import Result, Scene, load_scene, render
from metaballs_cli.batching.table import Order
from metaballs_cli.delivery.plan import make_plan
from metaballs_cli.delivery.ranges import Range
from metaballs_cli.errors import InputError, MetaballsError, NoEffect
from metaballs_cli.export.job import Options
from metaballs_cli.export.outlet import is_pipe, refuse_inputs, refuse_unwritable
from metaballs_cli.pipeline.renderer import Renderer
from metaballs_cli.scene.curves import constant

ANY_STRENGTH = constant(100.0)  # finding the automatic one is half of a check, and cannot fail


class Common(NamedTuple):
    """What all the rows share."""

    table: Path
    scene: str | bytes  # a file's name, or what a stream held
    format: str | None
    span: Range | None
    options: Options


class Checked(NamedTuple):
    pixels: int
    inputs: tuple[Path, ...]


class Failure(NamedTuple):
    message: str
    column: str | None = None
    scratch_prefix: str | None = None  # of a worker that died, and so could not clear up


def _loaded(common: Common, order: Order, settings: dict[str, Any]) -> Scene:
    """A cell lies above the flags, so a flag that it makes pointless gives way."""
    try:
        return load_scene(common.scene if isinstance(common.scene, str) else io.BytesIO(common.scene), **settings)
    except NoEffect as error:
        if not order.own_keys or error.key in order.own_keys or error.key not in settings:
            raise
        return _loaded(common, order, {key: value for key, value in settings.items() if key != error.key})


def _scene_of(common: Common, order: Order) -> Scene:
    scene = _loaded(common, order, order.settings)
    return scene.unchecked(inputs=(*scene.inputs, common.table))


def _failure(error: Exception, order: Order) -> Failure:
    if isinstance(error, MemoryError):
        return Failure("out of memory; lower --size or --jobs")
    flag = re.match(r"--([a-z-]+)", str(error))
    return Failure(str(error), order.columns.get(flag[1].replace("-", "_")) if flag else None)


def check(common: Common, order: Order) -> Checked | Failure:
    """All that a render does before frame 0, short of touching the disk."""
    try:
        scene = _scene_of(common, order)
        if is_pipe(order.output):
            raise InputError(f"{order.output} is a pipe or a device, and a batch writes files")
        plan = make_plan(
            scene, order.output, common.options, name=common.format, span=common.span, shard=None, to_stream=False
        )
        if not plan.pattern and not common.options.no_clobber:
            refuse_inputs([Path(order.output)], scene.inputs)
            refuse_unwritable([Path(order.output)])
        Renderer(plan.scene.unchecked(strength=plan.scene.strength or ANY_STRENGTH))
    except (MetaballsError, MemoryError, OSError) as error:
        return _failure(error, order)
    return Checked(math.prod(scene.output_size), scene.inputs)


def draw(common: Common, order: Order, jobs: int) -> Result | Failure:
    try:
        scene = _scene_of(common, order)
        options = common.options._asdict()
        return render(scene, order.output, format=common.format, range=common.span, jobs=jobs, **options)
    except (MetaballsError, MemoryError, OSError) as error:
        return _failure(error, order)
