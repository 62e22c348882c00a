"""A rendered file carries no logo or font file. Those that its poses lack are filled in from the flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from metaballs_cli.scene.declare import ReadContext, read_key
from metaballs_cli.scene.files import NOT_STORED, PICTURE, Supplied

FIGURE_KEYS = ("text", "shape", "pose")
type Table = dict[str, Any]


def _tables(poses: object) -> list[Table]:
    """Anything else is left for the reader of poses to refuse."""
    if isinstance(poses, list) and all(isinstance(pose, Mapping) for pose in poses):
        return [dict(pose) for pose in poses]
    return []


def _only_shapes(flags: Table) -> list[object]:
    """The logos that the flags give, if they give no words."""
    if "pose" in flags:
        poses = _tables(flags["pose"])
        return [pose["shape"] for pose in poses] if all(pose.keys() == {"shape"} for pose in poses) else []
    return [flags["shape"]] if "shape" in flags and "text" not in flags else []


def with_files_supplied(stored: Table, flags: Table) -> tuple[Table, Table]:
    """Both tables, changed so that as many logos as the stored poses lack go into those poses, in order."""
    poses = _tables(stored.get("pose"))
    if not poses:
        return stored, flags
    for pose in poses:
        if pose.get("font") == NOT_STORED and "font" in flags:
            del pose["font"]
    lacking = [pose for pose in poses if pose.get("shape") == NOT_STORED]
    shapes = _only_shapes(flags)
    if lacking and len(shapes) == len(lacking):
        context = ReadContext(picture_size=(1, 1), final_size=(1, 1), folder=Path(), files_read={}, notes=[])
        for pose, shape in zip(lacking, shapes, strict=True):
            pose["shape"] = Supplied(read_key(PICTURE, shape, context, key="shape"))
        flags = {key: value for key, value in flags.items() if key not in FIGURE_KEYS}
    elif flags.keys() & FIGURE_KEYS:
        poses = []
    return stored | {"pose": poses}, flags
