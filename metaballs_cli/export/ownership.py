"""Whose a file is. Beside the output that the user named, we replace or remove only files that we wrote.

Each frame of a sequence begins with a mark that names its clip by a hash, with or without `--no-metadata`.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from metaballs_cli import limits
from metaballs_cli.errors import InputError
from metaballs_cli.export import record
from metaballs_cli.export.metadata import IDENTITY_DIGITS

APP = "metaballs"
# The case of these letters makes the chunk private and "unsafe to copy": an editor drops it from a retouched frame.
PNG_MARK = b"mbLS"
UNKNOWN_CLIP = "unknown"
MARK_BYTES = 256  # a mark lies within this many bytes of the start
_MARK = re.compile(rb"(?:%s|<!-- metaballs frame of )([0-9a-f]{%d})" % (PNG_MARK, IDENTITY_DIGITS))


def svg_mark(clip: str) -> str:
    return f"<!-- metaballs frame of {clip} -->"


def _is_unmarked_frame(file: Path) -> bool:
    """Whether it is from a release whose frames had no mark. Those carry a scene, but no frame number."""
    try:
        contents = record.read_file(file)
    except InputError:
        return False
    return "scene" in contents and "frame" not in contents


def clip_of_frame(file: Path) -> str | None:
    """The hash of the clip that we wrote this file for, or None if it is not one of our frames."""
    if not file.is_file():
        return None
    try:
        with file.open("rb") as stream:
            mark = _MARK.search(stream.read(MARK_BYTES))
    except OSError:
        return None
    if mark:
        return mark[1].decode()
    if _is_unmarked_frame(file):
        return UNKNOWN_CLIP
    return None


def is_our_atlas(file: Path) -> bool:
    if not file.is_file() or file.stat().st_size > limits.TEXT_FILE_BYTES:
        return False
    try:
        return bool(json.loads(file.read_bytes())["meta"]["app"] == APP)
    except OSError, ValueError, KeyError, TypeError, RecursionError:
        return False


def listed(files: Sequence[Path]) -> str:
    """The first of some files, and how many follow."""
    if len(files) == 1:
        return str(files[0])
    return f"{min(files)} and {len(files) - 1:,} more"


def refuse_strangers(strangers: Sequence[Path], overwrite: bool) -> None:
    """`strangers` are files in the output's way that we did not write."""
    if strangers and not overwrite:
        advice = "Choose another name or folder, or add --overwrite if you can spare what is there"
        raise InputError(f"the output would take the place of {listed(strangers)}, not written by metaballs. {advice}")
