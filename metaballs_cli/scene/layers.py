"""Merging defaults, a preset, a scene file and flags into one checked scene."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from metaballs_cli import limits
from metaballs_cli.assets.files import read_text
from metaballs_cli.catalog.presets import PRESET_FOLDER, presets
from metaballs_cli.errors import InputError, shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene import bands, length, rules
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.declare import Context, read_key, read_values, tidy_keys
from metaballs_cli.scene.model import FLEXIBLE, VERSION, Origin, Rank, Scene
from metaballs_cli.scene.paths import Gather
from metaballs_cli.scene.values import SIZE, to_name

# Giving a key clears these from the layers below.
REPLACES = {"frames": ("duration",), "duration": ("frames",), "palette": ("color", "background")}
# A rendered file only names these, so a higher layer must supply one of the keys beside them.
GIVEN_AGAIN = {"shape": {"shape", "text"}, "font": {"font", "shape"}}


class Layer(NamedTuple):
    table: Mapping[str, Any]
    origin: Origin
    folder: Path | None
    file: Path | None = None
    still_at: Fraction = Fraction(0)  # in a rendered still, how far into the clip it was


def flag_layer(settings: Mapping[str, Any]) -> Layer:
    return Layer({key: value for key, value in settings.items() if value is not None}, Origin(Rank.FLAG), Path())


def toml_layer(stream: BinaryIO, origin: Origin, file: Path | None) -> Layer:
    try:
        table = tomllib.loads(read_text(stream))
    except Invalid as error:
        raise InputError(f"{origin.source} {error.problem}") from None
    except (ValueError, RecursionError) as error:
        advice = ". Text and colours go in straight quotes, and decimals take a point"
        raise InputError(f"{origin.source} is not valid TOML: {error}{advice}") from None
    return Layer(table, origin, file.parent if file and file.is_file() else Path(), file)


def preset_layer(name: object) -> Layer:
    try:
        file = PRESET_FOLDER / f"{to_name(name, presets())}.toml"
    except Invalid as error:
        raise InputError(f"--preset: {error.problem}") from None
    with file.open("rb") as stream:
        return toml_layer(stream, Origin(Rank.PRESET, f"preset {file.stem}"), file)


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise Invalid(f"expected {VERSION}, not {shown(version)}", "version")
    if version > VERSION:
        raise Invalid(f"{version} is newer than this program reads ({VERSION}); upgrade metaballs", "version")


def _read_layer(layer: Layer, context: Context, later_keys: set[str]) -> dict[str, Any]:
    table = tidy_keys(layer.table)
    _check_version(table.pop("version", VERSION))
    if layer.origin.rank is Rank.STORED:
        table = {key: value for key, value in table.items() if not GIVEN_AGAIN.get(key, set()) & later_keys}
    table.pop("flexible", None)
    if "preset" in table:
        raise Invalid("is not a scene key; use --preset, or copy what `metaballs scene --preset NAME` prints", "preset")
    if "frames" in table and "duration" in table:
        raise Invalid("give frames or duration, not both", "duration")
    if "size" in table:
        context = context._replace(size=read_key(SIZE, "size", table["size"], context))
    return read_values(Scene, table, context, also=("version",))


def _check(scene: Scene) -> None:
    if scene.loop:
        length.check_closed(scene)
    if scene.decay_factor > limits.DECAY:
        longest = math.floor(1000 * math.log(0.5) / math.log(limits.DECAY) / scene.fps) / 1000
        raise scene.error("decay", f"the longest half-life at {float(scene.fps):g} fps is {longest:g}s")
    if scene.generated + len(scene.ball) > limits.BALLS:
        raise scene.error("balls", f"with the written balls, that is over the limit of {limits.BALLS:,}")
    if not scene.has_artwork:
        if scene.motion == "gather":
            raise scene.error("motion", "gather needs --text or --shape to gather into")
        if any(isinstance(ball.path, Gather) for ball in scene.ball):
            raise scene.error("ball", "a gather path needs text or a shape to gather into")
    if scene.radius == constant(0.0):
        raise scene.error("radius", "must be above 0")
    for index, ball in enumerate(scene.ball):
        if ball.radius == constant(0.0):
            raise scene.error("ball", "must be above 0", index, "radius")


def checked(scene: Scene) -> Scene:
    """The scene with its settings brought into agreement, or an error that says which cannot be."""
    scene = bands.pair(length.with_length(rules.enforce(scene)))
    _check(scene)
    return scene


def _still_flexible(layer: Layer, given: dict[str, Any], context: Context) -> list[str]:
    """The settings that stand as `metaballs scene` printed them, and so were not chosen by the user."""
    try:
        printed = read_values(Scene, tidy_keys(tidy_keys(layer.table).get("flexible", {})), context)
    except Invalid as error:
        raise error.under("flexible") from None
    return [key for key in FLEXIBLE if key in printed and printed[key] == given.get(key)]


def _without_replaced(scene: Scene, given: dict[str, Any]) -> Scene:
    for key in given:
        for replaced in REPLACES.get(key, ()):
            is_overlay = replaced == "background" and scene.background and min(scene.background.alphas) < 255
            if not is_overlay:  # a palette recolours an overlay, and must not make it opaque
                scene = rules.without(scene, replaced)
    return scene


def _laid_over(scene: Scene, layer: Layer, later_keys: set[str]) -> Scene:
    context = Context(scene.size, layer.folder, files_read={}, notes=[])
    try:
        given = _read_layer(layer, context, later_keys)
        flexible = _still_flexible(layer, given, context)
    except Invalid as error:
        where = layer.origin.name(str(error.where[0]), *error.where[1:]) if error.where else layer.origin.source
        raise InputError(f"{where}: {error.problem}") from None
    scene = _without_replaced(scene, given)
    origins = {**scene.origins, **dict.fromkeys(given, layer.origin)}
    origins |= dict.fromkeys(flexible, layer.origin._replace(rank=Rank.PRESET))
    named = [layer.file, *(file for file, _ in context.files_read), *map(given.get, GIVEN_AGAIN)]
    return scene.unchecked(
        origins=origins,
        inputs=(*scene.inputs, *(file for file in named if isinstance(file, Path))),
        notes=(*scene.notes, *context.notes),
        still_at=layer.still_at or scene.still_at,
        **given,
    )


def _below_flags(scene: Scene) -> Scene:
    """The scene as a starting point, whose own flags give way to new ones."""
    origins = {key: origin._replace(rank=min(origin.rank, Rank.FILE)) for key, origin in scene.origins.items()}
    if "frames" not in origins:  # it was worked out, and will be again
        scene = rules.without(scene, "frames")
    return scene.unchecked(origins=origins)


def merge(layers: Sequence[Layer], base: Scene | None = None) -> Scene:
    """The scene that `layers` describe, lowest first, over the defaults or over `base`."""
    scene = _below_flags(base) if base else Scene(vouched_for=True)
    for index, layer in enumerate(layers):
        later_keys = {key for later in layers[index + 1 :] for key in later.table}
        scene = _laid_over(scene, layer, later_keys)
    return checked(scene)
