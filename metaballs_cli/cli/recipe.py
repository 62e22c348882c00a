"""From the scene flags of a command line to a scene."""

import io
import sys
from collections.abc import Mapping
from typing import Any, BinaryIO

import click

from metaballs_cli import limits
from metaballs_cli.cli.report import say
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.api import load_scene

STDIN = "-"


def _read_stdin() -> bytes:
    piped = b""
    if sys.stdin and not sys.stdin.isatty():
        piped = sys.stdin.buffer.read(limits.TEXT_FILE_BYTES + 1)  # one more, to tell that it is too long
    if not piped:
        raise click.UsageError("--scene - reads a scene from stdin, and nothing is piped in")
    return piped


class Recipe:
    """The scene flags of one command line. The scene can be loaded again, with changes."""

    def __init__(self, flags: Mapping[str, Any], *, quiet: bool = False, says_notes: bool = True) -> None:
        self.source: str | None = flags["scene"]
        self.settings = {key: value for key, value in flags.items() if key != "scene" and value is not None}
        self._quiet = quiet
        self._notes_are_due = says_notes and not quiet
        self._piped = _read_stdin() if self.source == STDIN else b""

    def scene_file(self) -> str | BinaryIO:
        """Without --scene it is an empty one. Given none at all, `load_scene` might take --path for it."""
        if self.source is None or self.source == STDIN:
            return io.BytesIO(self._piped)
        return self.source

    def load(self, **changes: object) -> Scene:
        scene = load_scene(self.scene_file(), **self.settings | changes)
        if scene.seed_was_picked and "seed" not in changes:
            self.settings["seed"] = str(scene.seed)  # so that the next load does not pick another
            if not self._quiet:
                say(f"seed: {scene.seed}")
        if self._notes_are_due:
            self._notes_are_due = False
            for note in scene.notes:
                say(note)
        return scene
