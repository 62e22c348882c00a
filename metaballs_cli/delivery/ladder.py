"""The ways to save bytes, as one ladder with what shows least at the top."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from metaballs_cli.delivery.plan import Plan, Rung
from metaballs_cli.export.formats import DEFAULT_QUALITY, Can
from metaballs_cli.look.chain import Look
from metaballs_cli.scene.model import FLEXIBLE, Scene
from metaballs_cli.scene.origins import Rank

QUALITY_STEP = 4
SHADES_STEP = 0.75
SIZE_STEP = 0.95
SMALLEST_SIDE = 48


class Leeway(NamedTuple):
    """What may be given up of a scene."""

    scene: Scene
    shades: bool
    rate: bool
    size: bool
    scale: bool


def _lower_quality(rung: Rung, floor: float, leeway: Leeway) -> Iterator[Rung]:
    quality = rung.quality
    while quality and quality > floor:
        quality = max(int(floor), quality - QUALITY_STEP)
        yield rung._replace(quality=quality)


def _fewer_shades(rung: Rung, floor: float, leeway: Leeway) -> Iterator[Rung]:
    shades = rung.shades
    while leeway.shades and shades > floor:
        shades = int(shades * SHADES_STEP)
        yield rung._replace(shades=shades)


def _lower_rate(rung: Rung, floor: float, leeway: Leeway) -> Iterator[Rung]:
    """Only every second or third frame, and so on: any other rate judders."""
    if not leeway.rate:
        return
    scene = leeway.scene
    for every in range(2, int(scene.fps / floor) + 1):
        if scene.fps / every < rung.fps and scene.output_frames >= 2 * every:
            yield rung._replace(fps=scene.fps / every)


def _half_rate_at_first_quality(rung: Rung, floor: float, leeway: Leeway) -> Iterator[Rung]:
    for slower in islice(_lower_rate(rung, floor, leeway), 1):
        yield slower._replace(quality=leeway.scene.quality or DEFAULT_QUALITY)


def _less_enlarged(rung: Rung, floor: float, leeway: Leeway) -> Iterator[Rung]:
    """Pixel art loses nothing but its scale. Even sides stay even, as video needs."""
    has_odd_side = any(side % 2 for side in rung.size)
    step = 2 if has_odd_side else 1
    for scale in range(rung.scale - step, 0, -step):
        if leeway.scale and scale >= floor * leeway.scene.scale:
            yield rung._replace(scale=scale)


def _smaller(rung: Rung, floor: float, leeway: Leeway) -> Iterator[Rung]:
    """The floor is a share of the full size. Sides stay even, as video needs."""
    if not leeway.size:
        return
    if leeway.scale and floor:  # the picture keeps every pixel until the last resort
        return
    full_width, full_height = leeway.scene.size
    least_scale = max(floor, SMALLEST_SIDE / min(full_width, full_height))
    width, _ = rung.size
    scale = width / full_width * SIZE_STEP
    while scale >= least_scale:
        size = 2 * round(full_width * scale / 2), 2 * round(full_height * scale / 2)
        if size != rung.size:
            rung = rung._replace(size=size)
            yield rung
        scale *= SIZE_STEP


# Each saving in turn, and the floor that it goes down to.
DESCENT: tuple[tuple[Callable[[Rung, float, Leeway], Iterator[Rung]], float], ...] = (
    (_fewer_shades, 4),
    (_lower_quality, 52),
    (_lower_rate, 24),
    (_less_enlarged, 0.7),
    (_smaller, 0.7),
    (_lower_quality, 36),
    (_lower_rate, 16),
    (_less_enlarged, 0.45),
    (_smaller, 0.45),
    (_fewer_shades, 2),
    (_lower_rate, 12),
    (_lower_quality, 20),
    (_less_enlarged, 0),
    (_smaller, 0),
    (_lower_rate, 10),
    (_lower_quality, 1),
)
# Half the drawings save more than all the quality given up before them, so that is won back.
VECTOR_DESCENT = ((_lower_quality, 52), (_half_rate_at_first_quality, 24), *DESCENT)


def fixed_by_user(scene: Scene) -> list[str]:
    return [key for key in FLEXIBLE if scene.origin(key).rank >= Rank.FILE]


def _is_lossy(plan: Plan, look: Look) -> bool:
    is_lossless = plan.format.load().is_lossless
    if is_lossless and is_lossless(look, plan.scene.quality):
        return False
    return Can.QUALITY in plan.format.can


def _has_shades(plan: Plan, look: Look) -> bool:
    """Whether an exact format would be smaller with fewer colours."""
    if look.flat:
        return plan.scene.edges == "smooth"
    return plan.format.quantizes


def ladder(plan: Plan, look: Look) -> list[Rung]:
    lossy = _is_lossy(plan, look)
    fixed = fixed_by_user(plan.scene)
    if plan.format.sticker:
        fixed.append("size")
    leeway = Leeway(
        scene=plan.scene,
        shades=not lossy and _has_shades(plan, look),
        rate="fps" not in fixed and Can.STILL not in plan.format.can,
        size="size" not in fixed,
        scale="size" not in fixed and plan.scene.scale > 1 and plan.scene.origin("scale").rank < Rank.FILE,
    )
    top = plan.top
    if lossy:
        top = top._replace(quality=top.quality or DEFAULT_QUALITY)
    rungs = [top]
    descent = VECTOR_DESCENT if plan.format.vector and lossy else DESCENT
    for saving, floor in descent:
        rungs.extend(saving(rungs[-1], floor, leeway))
    return rungs
