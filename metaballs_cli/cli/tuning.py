"""The scene that a preview shows: the user's flags, what the keys changed, and the scene file as last saved."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from metaballs_cli import limits
from metaballs_cli.arrays import Size
from metaballs_cli.cli.options import flag_name
from metaballs_cli.cli.quoting import command_line
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.errors import MetaballsError
from metaballs_cli.pipeline.renderer import Renderer, shrunk
from metaballs_cli.scene.bands import alphas, bands_of
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Scene

THRESHOLD_STEP = 4
THRESHOLD_DECIMALS = 3
LOWEST_THRESHOLD = 1
HIGHEST_THRESHOLD = 255
THRESHOLD_LETTERS = 28  # in the status line, where a long curve would push the rest out
DECAY_STEP = 0.05
FINE_DECAY_STEP = 0.01
FINE_DECAY_FROM = 0.9  # above it, a small change makes trails much longer
CLEAR = 0
OPAQUE = 255
FIRST_ROOM = (2, 2)  # until the window is measured


def _thresholds_text(scene: Scene, shift: float = 0) -> str:
    """The thresholds as --threshold takes them, all shifted by as much of `shift` as keeps them in range."""
    levels = bands_of(scene).levels
    stops = [stop for level in levels for stop in level.stops]
    most_up = HIGHEST_THRESHOLD - max(stops)
    most_down = min(LOWEST_THRESHOLD - min(stops), 0)
    shift = max(min(shift, most_up), most_down)
    shifted = tuple(level.map(lambda stop: round(stop + shift, THRESHOLD_DECIMALS)) for level in levels)
    return ",".join(map(str, settings_of(Scene)["threshold"].kind.write(shifted)))


def _nudged_threshold(scene: Scene, direction: int) -> str:
    return _thresholds_text(scene, direction * THRESHOLD_STEP)


def _nudged_decay(scene: Scene, direction: int) -> float:
    decay = scene.decay_factor
    is_fine = decay >= FINE_DECAY_FROM if direction > 0 else decay > FINE_DECAY_FROM
    step = FINE_DECAY_STEP if is_fine else DECAY_STEP
    nudged = min(max(decay + direction * step, 0), limits.DECAY)
    return round(nudged, 2)  # hundredths, as the steps are


def _nudged_seed(scene: Scene, direction: int) -> int:
    number = scene.seed if isinstance(scene.seed, int) else 0
    return number + direction


NUDGED = {"threshold": _nudged_threshold, "decay": _nudged_decay, "seed": _nudged_seed}


class Saved(NamedTuple):
    """Enough about a file to tell that it was saved again."""

    time: int
    bytes: int


def _last_saved(file: Path) -> Saved | None:
    try:
        status = os.stat(file)
    except OSError:  # editors remove a file for a moment as they save it
        return None
    if not os.path.isfile(file):  # a pipe cannot be read again
        return None
    return Saved(status.st_mtime_ns, status.st_size)


def _suggested_output(scene: Scene) -> str:
    """A GIF, unless the scene needs what only a WebP has."""
    found = alphas(scene)
    has_soft_alpha = bool(found - {CLEAR, OPAQUE}) or (bool(scene.soft_effects) and CLEAR in found)
    if has_soft_alpha and not scene.matte:
        return "out.webp"
    return "out.gif"


def _flag_words(key: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag_name(key if value else f"no_{key}")]
    if value is None:
        return []
    if key == "pose":  # --text and --shape, repeated
        return [word for pose in value for name, given in pose.items() for word in _flag_words(name, given)]
    return [flag_name(key), str(value)]


class Tuning:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._changes: dict[str, object] = {}  # made with the keys
        self._untuned = recipe.load()
        self._room = FIRST_ROOM
        self.scene = self._untuned
        self.renderer = Renderer(shrunk(self.scene, self._room))
        self.problem = ""
        self._saved = self._file_states()

    def _file_states(self) -> list[Saved | None]:
        return [_last_saved(file) for file in self.scene.inputs]

    def _show(self, changes: dict[str, object]) -> None:
        """Show the scene with these changes or, if it is faulty, keep the last good one and say why."""
        try:
            scene = self._recipe.load(**changes)
            self.renderer = Renderer(shrunk(scene, self._room, enlarge=True))
        except MetaballsError as error:
            self.problem = str(error)
            return
        self.scene = scene
        self._changes = changes
        self.problem = ""

    def fit(self, room: Size) -> None:
        self._room = room
        self.renderer = Renderer(shrunk(self.scene, room, enlarge=True))

    def reload_if_saved(self) -> None:
        states = self._file_states()
        if states == self._saved:
            return
        self._saved = states
        before = self._untuned
        try:
            self._untuned = self._recipe.load()
        except MetaballsError as error:
            self.problem = str(error)
            return
        # A value just edited in the file beats an older one from the keys.
        edited = {key for key in self._changes if getattr(before, key) != getattr(self._untuned, key)}
        self._show({key: value for key, value in self._changes.items() if key not in edited})

    def nudge(self, key: str, direction: int) -> None:
        """Move a setting one step up (1) or down (-1)."""
        value = NUDGED[key](self.scene, direction)
        self._show(self._changes | {key: value})

    def status(self) -> str:
        scene = self.scene
        decay = settings_of(Scene)["decay"].kind.write(scene.decay)
        thresholds = _thresholds_text(scene)
        if len(thresholds) > THRESHOLD_LETTERS:
            thresholds = thresholds[: THRESHOLD_LETTERS - 1] + "…"
        return f"threshold {thresholds} [up/down]  decay {decay} [d/D]  seed {scene.seed} [s/S]"

    def command(self) -> str:
        """The render command for what is on screen."""
        words = ["metaballs", "render"]
        flags = {"scene": self._recipe.source, **self._recipe.settings, **self._changes}
        for key, value in flags.items():
            words += _flag_words(key, value)
        return command_line([*words, _suggested_output(self.scene)])
