"""Merging defaults, a preset, a scene file and flags into one checked scene."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
lazy import tomllib

from metaballs_cli.assets.files import read_text
from metaballs_cli.assets.fontnames import font_file
from metaballs_cli.catalog.presets import PRESET_FOLDER, presets
from metaballs_cli.errors import InputError, shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene import enforcing
from metaballs_cli.scene.checks import checked
from metaballs_cli.scene.declare import ReadContext, read_key, read_values, tidy_keys
from metaballs_cli.scene.given_again import with_files_supplied
from metaballs_cli.scene.migration import with_version_1_alphas
from metaballs_cli.scene.misplaced import misplaced_name
from metaballs_cli.scene.model import FLEXIBLE, VERSION, Scene
from metaballs_cli.scene.origins import Origin, Rank
from metaballs_cli.scene.units import SIZE, Size, to_size
from metaballs_cli.scene.values import escaped, to_name

# Giving a key clears these from the layers below.
REPLACES = {
    "frames": ("duration",),
    "duration": ("frames",),
    "palette": ("color", "fill", "background"),
    "text": ("pose",),
    "shape": ("pose",),
    "pose": ("text", "shape"),
}
# A rendered file only names these when they are files, so a higher layer must supply one of the keys beside them.
GIVEN_AGAIN = {
    "finish": {"finish"},
    "audio": {"audio"},
    "shape": {"shape", "text", "pose"},
    "font": {"font", "shape"},
    "background": {"background"},
    "fill": {"fill", "color"},
}


class Layer(NamedTuple):
    """The settings from one source, not yet read: a preset, a scene file, a rendered file or the flags."""

    table: Mapping[str, Any]
    origin: Origin
    folder: Path | None  # where its file names start from; None if it may open no files
    file: Path | None = None  # the file that it came from, which an output must not replace
    still_at: Fraction | None = None  # in a rendered still, how far into the clip it was


def flag_layer(settings: Mapping[str, Any]) -> Layer:
    given = {key: value for key, value in settings.items() if value is not None}
    return Layer(given, Origin(Rank.FLAG), folder=Path())


def toml_layer(stream: BinaryIO, origin: Origin, file: Path | None) -> Layer:
    try:
        table = tomllib.loads(read_text(stream))
    except Invalid as error:
        raise InputError(f"{origin.source} {error.problem}") from None
    except (ValueError, RecursionError) as error:
        advice = ". Text and colours go in straight quotes, and decimals take a point"
        raise InputError(f"{origin.source} is not valid TOML: {error}{advice}") from None
    folder = file.parent if file and file.is_file() else Path()  # nothing lies beside a pipe
    return Layer(table, origin, folder=folder, file=file)


def preset_layer(name: object) -> Layer:
    try:
        file = PRESET_FOLDER / f"{to_name(name, presets())}.toml"
    except Invalid as error:
        problem = misplaced_name("preset", name) or error.problem
        raise InputError(f"--preset: {problem}") from None
    with file.open("rb") as stream:
        return toml_layer(stream, Origin(Rank.PRESET, f"preset {file.stem}"), file)


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise Invalid(f"expected {VERSION}, not {shown(version)}", "version")
    if version > VERSION:
        raise Invalid(f"{version} is newer than this program reads ({VERSION}); upgrade metaballs", "version")


def _without_given_again(table: dict[str, Any], later_keys: set[str]) -> dict[str, Any]:
    """A rendered file's table, less the files that it only names and that a higher layer supplies."""
    supplied = {key for key, substitutes in GIVEN_AGAIN.items() if substitutes & later_keys}
    return {key: value for key, value in table.items() if key not in supplied}


def _read_layer(layer: Layer, context: ReadContext, later_keys: set[str]) -> dict[str, Any]:
    """The checked value of each setting that the layer gives."""
    table = tidy_keys(layer.table)
    version = table.pop("version", VERSION)
    _check_version(version)
    if version == 1 and isinstance(table.get("text"), str):  # its backslashes stand for themselves
        table["text"] = escaped(table["text"])
    if layer.origin.rank is Rank.STORED:
        table = _without_given_again(table, later_keys)
    table.pop("flexible", None)
    if "preset" in table:
        raise Invalid("is not a scene key; use --preset, or copy what `metaballs scene --preset NAME` prints", "preset")
    if "frames" in table and "duration" in table:
        raise Invalid("give frames or duration, not both", "duration")
    if table.get("pose") and table.keys() & {"text", "shape"}:
        raise Invalid("give [[pose]] tables, or one text or shape; not both", "pose")
    if "size" in table:  # read first, as the layer's pixels are measured against it
        context = context._replace(picture_size=read_key(SIZE, table["size"], context, key="size"))
    given = read_values(Scene, table, context, also=("version",))
    return with_version_1_alphas(given) if version == 1 else given


def _still_flexible(layer: Layer, given: dict[str, Any], context: ReadContext) -> list[str]:
    """The settings that stand as `metaballs scene` printed them, and so were not chosen by the user."""
    flexible = tidy_keys(layer.table).get("flexible", {})
    try:
        printed = read_values(Scene, tidy_keys(flexible), context)
    except Invalid as error:
        raise error.under("flexible") from None
    return [key for key in FLEXIBLE if key in printed and printed[key] == given.get(key)]


def _is_overlay(scene: Scene) -> bool:
    return scene.background is not None and min(scene.background.alphas) < 255


def _without_replaced(scene: Scene, given: dict[str, Any]) -> Scene:
    replaced = {lower for key in given for lower in REPLACES.get(key, ())}
    replaced -= scene.media.keys()  # a palette replaces colours, and leaves the user's pictures
    if _is_overlay(scene):  # it must not hide what is behind an overlay
        replaced.discard("background")
    for key in replaced:
        scene = enforcing.without(scene, key)
    return scene


def _input_error(error: Invalid, origin: Origin) -> InputError:
    if not error.where:
        return InputError(f"{origin.source}: {error.problem}")
    key, *within = error.where
    return InputError(f"{origin.as_written(str(key), *within)}: {error.problem}")


def _layer_error(error: Invalid, layer: Layer) -> InputError:
    if layer.origin.rank is Rank.FLAG and error.where:
        key = str(error.where[0])
        if problem := misplaced_name(key, layer.table.get(key)):
            error = Invalid(problem, key)
    return _input_error(error, layer.origin)


def _files_used(layer: Layer, given: dict[str, Any], context: ReadContext) -> list[Path]:
    already_read = [file for file, _ in context.files_read]
    read_when_rendering = [given.get("audio"), given.get("finish"), given.get("shape"), font_file(given.get("font"))]
    for pose in given.get("pose", ()):
        read_when_rendering += [pose.shape, font_file(pose.font)]
    return [file for file in (layer.file, *already_read, *read_when_rendering) if isinstance(file, Path)]


def _laid_over(scene: Scene, layer: Layer, later_keys: set[str], final_size: Size) -> Scene:
    """The scene with one more layer. `later_keys` are those that the layers above it give."""
    context = ReadContext(picture_size=scene.size, final_size=final_size, folder=layer.folder, files_read={}, notes=[])
    try:
        given = _read_layer(layer, context, later_keys)
        flexible = _still_flexible(layer, given, context)
    except Invalid as error:
        raise _layer_error(error, layer) from None
    scene = _without_replaced(scene, given)
    origins = dict(scene.origins)
    for key in given:
        origins[key] = layer.origin
    for key in flexible:
        origins[key] = layer.origin._replace(rank=Rank.PRESET)
    return scene.unchecked(
        origins=origins,
        inputs=(*scene.inputs, *_files_used(layer, given, context)),
        notes=(*scene.notes, *context.notes),
        still_at=scene.still_at if layer.still_at is None else layer.still_at,
        **given,
    )


def _below_flags(scene: Scene) -> Scene:
    """The scene as a starting point, whose own flags give way to new ones."""
    origins = {key: origin._replace(rank=min(origin.rank, Rank.FILE)) for key, origin in scene.origins.items()}
    for key in ("frames", "style", "edges", "background"):
        if key not in origins:  # it was worked out, and will be again
            scene = enforcing.without(scene, key)
    return scene.unchecked(origins=origins)


def _final_size(layers: Sequence[Layer], size: Size) -> Size:
    for layer in layers:
        with suppress(Invalid):  # it is reported when its layer is read
            size = to_size(tidy_keys(layer.table).get("size", size))
    return size


def _with_files_supplied(layers: Sequence[Layer]) -> Sequence[Layer]:
    match layers:
        case [*lower, stored, flags] if stored.origin.rank is Rank.STORED and isinstance(stored.table, dict):
            try:
                stored_table, flag_table = with_files_supplied(stored.table, dict(flags.table))
            except Invalid as error:
                raise _input_error(error, flags.origin) from None
            return [*lower, stored._replace(table=stored_table), flags._replace(table=flag_table)]
    return layers


def merge(layers: Sequence[Layer], base: Scene | None = None) -> Scene:
    """The scene that `layers` describe, lowest first, over the defaults or over `base`."""
    scene = _below_flags(base) if base else Scene(vouched_for=True)
    layers = _with_files_supplied(layers)
    final_size = _final_size(layers, scene.size)
    for index, layer in enumerate(layers):
        later_keys = {key for later in layers[index + 1 :] for key in later.table}
        scene = _laid_over(scene, layer, later_keys, final_size)
    return checked(scene)
