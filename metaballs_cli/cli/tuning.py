"""The scene that a preview shows: the user's flags, what the keys changed, and the scene file as last saved."""

import os

from metaballs_cli import limits
from metaballs_cli.cli.options import Recipe, flag_name
from metaballs_cli.cli.quoting import command_line
from metaballs_cli.errors import MetaballsError
from metaballs_cli.pipeline.renderer import Renderer, shrunk
from metaballs_cli.scene.bands import alphas, bands_of
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Scene

THRESHOLD_STEP, DECAY_STEP = 4, 0.05


def _levels_text(scene: Scene, shift: float = 0) -> str:
    levels = bands_of(scene).levels
    stops = [stop for level in levels for stop in level.stops]
    shift = max(min(shift, 255 - max(stops)), min(1 - min(stops), 0))
    return ",".join("..".join(f"{stop + shift:g}" for stop in level.stops) for level in levels)


class Tuning:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._changes = recipe, dict[str, object]()
        self._untuned = self.scene = recipe.load()
        self._saved, self._room = self._file_states(), (2, 2)
        self.renderer = Renderer(shrunk(self.scene, self._room))
        self.problem = ""

    def _file_states(self) -> list[object]:
        states: list[object] = []
        for file in self.scene.inputs:
            try:
                states.append(((stat := os.stat(file)).st_mtime_ns, stat.st_size) if os.path.isfile(file) else None)
            except OSError:  # editors remove a file for a moment as they save it
                states.append(None)
        return states

    def _try(self, changes: dict[str, object]) -> None:
        """Show the scene with these changes or, if it is faulty, keep the last good one and say why."""
        try:
            scene = self._recipe.load(**changes)
            self.renderer = Renderer(shrunk(scene, self._room, enlarge=True))
            self.scene, self._changes, self.problem = scene, changes, ""
        except MetaballsError as error:
            self.problem = str(error)

    def fit(self, room: tuple[int, int]) -> None:
        self._room = room
        self.renderer = Renderer(shrunk(self.scene, room, enlarge=True))

    def reload_if_saved(self) -> None:
        if (states := self._file_states()) == self._saved:
            return
        self._saved = states
        try:
            before, self._untuned = self._untuned, self._recipe.load()
        except MetaballsError as error:
            self.problem = str(error)
            return
        # A value just edited in the file beats an older one from the keys.
        self._try({k: v for k, v in self._changes.items() if getattr(before, k) == getattr(self._untuned, k)})

    def nudge(self, key: str, direction: int) -> None:
        scene = self.scene
        value: object
        if key == "threshold":
            value = _levels_text(scene, direction * THRESHOLD_STEP)
        elif key == "decay":
            step = DECAY_STEP if scene.decay_factor + direction * 1e-6 < 0.9 else 0.01
            value = round(min(max(scene.decay_factor + direction * step, 0), limits.DECAY), 2)
        else:
            value = (scene.seed if isinstance(scene.seed, int) else 0) + direction
        self._try(self._changes | {key: value})

    def status(self) -> str:
        decay = settings_of(Scene)["decay"].kind.write(self.scene.decay)
        return f"threshold {_levels_text(self.scene)} [up/down]  decay {decay} [d/D]  seed {self.scene.seed} [s/S]"

    def command(self) -> str:
        """The render command for what is on screen."""
        words = ["metaballs", "render"]
        for key, value in {"scene": self._recipe.source, **self._recipe.settings, **self._changes}.items():
            if isinstance(value, bool):
                words.append(flag_name(key if value else f"no_{key}"))
            elif value is not None:
                words += [flag_name(key), str(value)]
        scene = self.scene
        soft = alphas(scene) - {0, 255} or (scene.glow and 0 in alphas(scene))
        return command_line([*words, "out.webp" if scene.quality or (soft and not scene.matte) else "out.gif"])
