"""Everything that a format's writer is given."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

from metaballs_cli.export.formats import Can, Format
from metaballs_cli.export.outlet import Outlet
from metaballs_cli.export.pattern import Pattern
from metaballs_cli.export.record import Record, identity_of
from metaballs_cli.pipeline.clip import Clip


class Options(NamedTuple):
    """How one run writes its output. None of it changes the pixels."""

    metadata: bool = True
    realtime: bool = False
    clean: bool = False
    no_clobber: bool = False
    overwrite: bool = False


@dataclass(frozen=True)
class Job:
    clip: Clip
    format: Format
    outlet: Outlet
    options: Options
    contents: Record
    notes: list[str]  # a writer adds what the user should know
    quality: int | None
    gif_colors: int | None = None  # fewer than a palette holds, to fit a size
    pattern: Pattern | None = None

    @property
    def record(self) -> str:
        return self.contents.text()

    @cached_property
    def identity(self) -> str:
        return identity_of(self.clip)

    @property
    def plays(self) -> int:
        """0 is for ever."""
        scene = self.clip.scene
        return scene.plays if scene.plays is not None else int(Can.RAW in self.format.can or not scene.loop)

    def run(self) -> None:
        name, function = self.format.writer.split(".")
        module = import_module(f"metaballs_cli.export.{name}")
        if self.pattern:
            from metaballs_cli.export import sequence

            sequence.write(self, self.pattern, module.stills)
        else:
            getattr(module, function)(self)
