"""Everything that a format's writer is given."""

from dataclasses import dataclass
from importlib import import_module

from metaballs_cli.clip import Clip
from metaballs_cli.export.formats import Can, Format
from metaballs_cli.export.outlet import Outlet
from metaballs_cli.export.pattern import Pattern


@dataclass(frozen=True)
class Job:
    clip: Clip
    format: Format
    outlet: Outlet
    record: str  # the scene, as one line of ASCII; empty for none
    quality: int | None
    gif_colors: int | None = None  # fewer than a palette holds, to fit a size
    pattern: Pattern | None = None
    realtime: bool = False
    clean: bool = False
    no_clobber: bool = False

    @property
    def plays(self) -> int:
        """0 is for ever."""
        scene = self.clip.scene
        return scene.plays if scene.plays is not None else int(Can.RAW in self.format.can or not scene.loop)

    def run(self) -> None:
        module, function = self.format.writer.split(".")
        getattr(import_module(f"metaballs_cli.export.{module}"), function)(self)
