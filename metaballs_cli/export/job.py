"""What a format's writer is given, and what it offers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from metaballs_cli.export.formats import Can, Format
from metaballs_cli.export.metadata import Record, identity_of
from metaballs_cli.export.outlet import Outlet
from metaballs_cli.export.pattern import Pattern
from metaballs_cli.look.chain import Look
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.export import sequence

if TYPE_CHECKING:
    from metaballs_cli.export.video.sound import Track

FOR_EVER = 0  # plays


class Options(NamedTuple):
    """How one run writes its output. None of it changes the pixels."""

    metadata: bool = True
    realtime: bool = False
    clean: bool = False
    no_clobber: bool = False
    overwrite: bool = False


@dataclass(frozen=True)
class Job:
    """One output to write."""

    clip: Clip
    format: Format
    outlet: Outlet
    options: Options
    record: Record
    notes: list[str]  # a writer adds what the user should know
    quality: int | None
    most_colors: int | None = None  # fewer than a palette holds, to fit a size
    pattern: Pattern | None = None  # the names of a sequence
    sound: Track | None = None

    @cached_property
    def identity(self) -> str:
        return identity_of(self.clip)

    @property
    def plays(self) -> int:
        scene = self.clip.scene
        if scene.plays is not None:
            return scene.plays
        if scene.loop and Can.RAW not in self.format.can:
            return FOR_EVER
        return 1

    def run(self) -> None:
        writer = self.format.load()
        if self.pattern and writer.stills:
            sequence.write(self, self.pattern, writer.stills)
        else:
            writer.write(self)


# It gives the number and the file of each frame that is asked for.
type Stills = Callable[[Job, Iterable[int]], Iterator[tuple[int, bytes]]]


class Writer(NamedTuple):
    """A format's code. Only `write` is needed."""

    write: Callable[[Job], None]
    stills: Stills | None = None  # for `Can.STILL`
    container_arguments: Callable[[Fraction], list[str]] | None = None  # ffmpeg's at a frame rate, for `Can.JOIN`
    is_lossless: Callable[[Look, int | None], bool] | None = None  # at a quality; otherwise `Can.QUALITY` means lossy
    check: Callable[[Scene], list[str]] | None = None  # refuses a scene before frame 0, or gives notes about it


def writer_of_stills(stills: Stills) -> Writer:
    """The writer of a format that holds one frame to a file."""

    def write(job: Job) -> None:
        job.outlet.write(data for _, data in stills(job, job.clip.span))

    return Writer(write, stills=stills)
