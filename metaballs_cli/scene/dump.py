"""Writing a scene out: as TOML for people, as plain data for rendered files, and its JSON Schema."""

import json
from dataclasses import replace
from typing import Any

from metaballs_cli.scene.brushes import Brush, ImageBrush
from metaballs_cli.scene.declare import record_schema, settings_of, write_record
from metaballs_cli.scene.files import NOT_STORED
from metaballs_cli.scene.layers import GIVEN_AGAIN
from metaballs_cli.scene.model import DELIVERY, FLEXIBLE, GROUPS, VERSION, Rank, Scene
from metaballs_cli.scene.rules import idle_keys
from metaballs_cli.scene.seeds import Seed

FLEXIBLE_HELP = "--max-size may lower these, as long as they match the settings above."


def to_table(scene: Scene) -> dict[str, Any]:
    """Plain data that loads as the same scene. Automatic values stay automatic."""
    left_out = idle_keys(scene) | ({"frames"} if scene.duration else set()) | (set() if scene.ball else {"ball"})
    table = {key: value for key, value in write_record(scene).items() if key not in left_out}
    return {"version": VERSION, **table}


def _inline(brush: Brush | None) -> Brush | None:
    return replace(brush, file=None) if isinstance(brush, ImageBrush) else brush


def to_stored(scene: Scene, anonymous_seed: Seed) -> dict[str, Any]:
    """What a rendered file carries: no file names, no text seed, and nothing that was only about that one file."""
    balls = tuple(replace(ball, brush=_inline(ball.brush)) for ball in scene.ball)
    public = scene.unchecked(seed=anonymous_seed, brush=_inline(scene.brush), ball=balls, quality=None, max_size=None)
    return to_table(public) | {key: NOT_STORED for key in GIVEN_AGAIN if getattr(scene, key)}


def _toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # JSON's scalars are TOML's, but for DEL


def _toml_lines(table: dict[str, Any], prefix: str = "") -> list[str]:
    lines = []
    for key, value in table.items():
        nested = isinstance(value, dict)
        lines += _toml_lines(value, f"{key}.") if nested else [f"{prefix}{key} = {_toml_value(value)}"]
    return lines


def to_toml(scene: Scene) -> str:
    table, idle = to_table(scene), idle_keys(scene)
    groups: dict[str, list[str]] = {group: [] for group in GROUPS}
    for key, declared in settings_of(Scene).items():
        if declared.group and key in table:
            groups[declared.group].extend(_toml_lines({key: table[key]}))
        elif declared.automatic and key not in idle:
            groups[declared.group].append(f"# {key} is automatic: {declared.automatic}")
    if flexible := {key: table[key] for key in FLEXIBLE if scene.origin(key).rank < Rank.FILE}:
        groups[DELIVERY] += [f"# {FLEXIBLE_HELP}", f"flexible = {_toml_value(flexible)}"]
    blocks = [[f"version = {VERSION}"], *([f"# {group}", *lines] for group, lines in groups.items() if lines)]
    blocks += (["[[ball]]", *_toml_lines(ball)] for ball in table.get("ball", ()))
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def schema() -> dict[str, Any]:
    version = {"description": "The version of the scene format.", "type": "integer", "minimum": 1, "maximum": VERSION}
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A metaballs scene"}
    return header | record_schema(Scene, version=version, flexible={"description": FLEXIBLE_HELP, "type": "object"})
