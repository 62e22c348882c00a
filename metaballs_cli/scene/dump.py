"""Writing a scene out: as TOML for people, as plain data for rendered files, and its JSON Schema."""

from dataclasses import replace
from typing import Any

lazy import tomli_w

from metaballs_cli.scene.brushes import Brush, ImageBrush
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import Schema, record_schema, settings_of, write_record
from metaballs_cli.scene.enforcing import idle_keys
from metaballs_cli.scene.files import NOT_STORED
from metaballs_cli.scene.gradients import Gradient
from metaballs_cli.scene.layers import GIVEN_AGAIN
from metaballs_cli.scene.model import DELIVERY, FLEXIBLE, GROUPS, VERSION, Scene
from metaballs_cli.scene.origins import Rank
from metaballs_cli.scene.seeds import Seed

TABLE_LISTS = ("pose", "ball")  # written as [[pose]] and [[ball]]
FLEXIBLE_HELP = "--max-size may lower these, as long as they match the settings above."


def _left_out(scene: Scene) -> set[str]:
    """The settings that say nothing about this scene."""
    keys = idle_keys(scene)
    if scene.duration:
        keys.add("frames")
    return keys | {key for key in TABLE_LISTS if not getattr(scene, key)}


def to_table(scene: Scene) -> dict[str, Any]:
    """Plain data that loads as the same scene. Automatic values stay automatic."""
    left_out = _left_out(scene)
    table = {key: value for key, value in write_record(scene).items() if key not in left_out}
    return {"version": VERSION, **table}


def _without_file_name(brush: Brush | None) -> Brush | None:
    return replace(brush, file=None) if isinstance(brush, ImageBrush) else brush


def _hide_files(record: object, table: dict[str, Any]) -> None:
    for key in GIVEN_AGAIN.keys() & table.keys():
        if not isinstance(getattr(record, key), str | Curve | Gradient):  # a name or colours, and not a file
            table[key] = NOT_STORED


def to_stored(scene: Scene, anonymous_seed: Seed) -> dict[str, Any]:
    """What a rendered file carries: no file names, no text seed, and nothing that was only about that one file."""
    public = scene.unchecked(
        seed=anonymous_seed,
        brush=_without_file_name(scene.brush),
        ball=tuple(replace(ball, brush=_without_file_name(ball.brush)) for ball in scene.ball),
        quality=None,
        max_size=None,
    )
    table = to_table(public)
    _hide_files(scene, table)
    for pose, pose_table in zip(scene.pose, table.get("pose", ()), strict=True):
        _hide_files(pose, pose_table)
    return table


def _on_one_line(value: object) -> str:
    """Any value in TOML, such as `[90, 130]` or `{ fps = 50 }`."""
    # Inside an array of arrays, tomli-w gives no table a [heading] of its own.
    text = tomli_w.dumps({"value": [[value]]}, indent=0)
    # It gives each item a line. It escapes the line ends in strings, so these are all its own.
    text = text.replace("[\n", "[").replace(",\n]", "]").replace(",\n", ", ")
    return text.removeprefix("value = [[").removesuffix("]]\n")


def _assignments(table: dict[str, Any], prefix: str = "") -> list[str]:
    """A line for each value, with dotted keys for those of an inner table: `path.kind = "orbit"`."""
    lines = []
    for key, value in table.items():
        if isinstance(value, dict):
            lines += _assignments(value, prefix=f"{prefix}{key}.")
        else:
            lines.append(f"{prefix}{key} = {_on_one_line(value)}")
    return lines


def _lines_by_group(scene: Scene, table: dict[str, Any]) -> dict[str, list[str]]:
    left_out = _left_out(scene)
    groups: dict[str, list[str]] = {group: [] for group in GROUPS}
    for key, declared in settings_of(Scene).items():
        if not declared.group or key in left_out:
            continue
        if key in table:
            groups[declared.group] += _assignments({key: table[key]})
        elif declared.automatic:
            groups[declared.group].append(f"# {key} is automatic: {declared.automatic}")
    flexible = {key: table[key] for key in FLEXIBLE if scene.origin(key).rank < Rank.FILE}
    if flexible:
        groups[DELIVERY] += [f"# {FLEXIBLE_HELP}", f"flexible = {_on_one_line(flexible)}"]
    return groups


def to_toml(scene: Scene) -> str:
    """A scene file to read and edit, in the groups of --help, with a comment for each automatic value."""
    table = to_table(scene)
    paragraphs = [[f"version = {VERSION}"]]
    for group, lines in _lines_by_group(scene, table).items():
        if lines:
            paragraphs.append([f"# {group}", *lines])
    for key in TABLE_LISTS:
        paragraphs += [[f"[[{key}]]", *_assignments(entry)] for entry in table.get(key, ())]
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def schema() -> Schema:
    version = {"description": "The version of the scene format.", "type": "integer", "minimum": 1, "maximum": VERSION}
    flexible = {"description": FLEXIBLE_HELP, "type": "object"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A metaballs scene",
        **record_schema(Scene, version=version, flexible=flexible),
    }
