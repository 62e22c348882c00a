"""The kinds of path that a ball can follow. `engine.tracks` turns each into positions."""

from dataclasses import dataclass
from typing import ClassVar

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import Clock, Time
from metaballs_cli.scene.declare import (
    REQUIRED,
    ReadContext,
    ValueKind,
    record_kind,
    setting,
)
from metaballs_cli.scene.easing import DEFAULT_EASE, EASES, to_ease
from metaballs_cli.scene.table_times import MOST_TIME
from metaballs_cli.scene.times import TIME
from metaballs_cli.scene.timing import Cue, Cues, check_cues
from metaballs_cli.scene.units import ACROSS, DOWN, POINT, Point, length
from metaballs_cli.scene.values import SWITCH, number, row, several, whole

ANY_NUMBER = number(-limits.CYCLES, limits.CYCLES)
PAIR = row("X,Y", (ANY_NUMBER, ANY_NUMBER))
POINTS = several(POINT, most=limits.TABLE_POINTS)
TIMES = several(number(-MOST_TIME, MOST_TIME), most=limits.TABLE_POINTS, least=2)
EASE = ValueKind(
    read=lambda value, _: to_ease(value),
    schema={"anyOf": [{"enum": list(EASES)}, {"type": "string"}]},
    metavar="NAME",
    choices=(*EASES, "cubic-bezier(a,b,c,d)"),
)
MIDDLE = (0.5, 0.5)


@dataclass(frozen=True)
class Wave:
    amplitude: float = setting(ACROSS, default=REQUIRED, help="How far the wave swings each way.")
    cycles: float = setting(ANY_NUMBER, default=REQUIRED, help="Swings in one clip.")
    phase: float = setting(ANY_NUMBER, default=0.0, help="Where the wave starts, in turns.")


WAVES_ACROSS = several(record_kind(Wave), most=limits.WAVES, least=0)


def _read_waves_down(value: object, context: ReadContext) -> object:
    """An amplitude in pixels is a share of its own axis, so these are read with the picture on its side."""
    width, height = context.picture_size
    return WAVES_ACROSS.read(value, context._replace(picture_size=(height, width)))


WAVES_DOWN = WAVES_ACROSS._replace(read=_read_waves_down)


class Path:
    """Where one ball goes. Each kind is a record of settings."""

    is_directed: ClassVar[bool] = False  # it says just where the ball is and when, whatever the region and the speed

    def cycle_counts(self) -> list[float]:
        """The numbers that must be whole for the path to close."""
        return []


@dataclass(frozen=True)
class Sines(Path):
    """center + the sum of amplitude * sin(2 pi (cycles * frame / frames + phase)), on each axis."""

    center: Point = setting(POINT, default=MIDDLE, help="The point that the waves swing about.")
    x: tuple[Wave, ...] = setting(WAVES_ACROSS, default=(), help="Waves across: tables of amplitude, cycles and phase.")
    y: tuple[Wave, ...] = setting(WAVES_DOWN, default=(), help="Waves down.")

    def cycle_counts(self) -> list[float]:
        return [wave.cycles for wave in self.x + self.y if wave.amplitude]


@dataclass(frozen=True)
class Table(Path):
    """Entry (start + frame * step) of a list of points, which wraps around."""

    points: tuple[Point, ...] = setting(
        POINTS,
        default=REQUIRED,
        help='Give [[x, y], ...], or file = "path.csv" beside the scene.',
    )
    start: float = setting(ANY_NUMBER, default=0.0, help="The point at frame 0.")
    step: float | None = setting(
        ANY_NUMBER,
        help="Points a frame; 1 plays each in turn.",
        automatic="one lap a clip; without loop, to the last point",
    )
    spline: bool | None = setting(SWITCH, help="Curve smoothly through the points.", automatic="the scene's")
    times: tuple[float, ...] | None = setting(
        TIMES, help="When each point is reached, in any unit; stretched to a lap.", automatic="even, or a CSV's"
    )

    def __post_init__(self) -> None:
        if self.times and len(self.times) != len(self.points):
            raise Invalid(f"has {len(self.times):,} values for {len(self.points):,} points; give one for each", "times")

    def is_curved(self, *, by_default: bool) -> bool:
        return by_default if self.spline is None else self.spline

    def one_for_each_track(self) -> list[Table]:
        return [self]


@dataclass(frozen=True)
class Tracks(Table):
    """Several lists of points, all of one length, that play in step. `points` is the first."""

    tracks: tuple[tuple[Point, ...], ...] = ()

    def one_for_each_track(self) -> list[Table]:
        return [Table(points, self.start, self.step, spline=self.spline, times=self.times) for points in self.tracks]


@dataclass(frozen=True)
class Key:
    to: Point = setting(POINT, default=REQUIRED, help="Where the ball is, as [x, y]; it may be outside the picture.")
    at: Time | None = setting(TIME, help="When it is there: 1.5s, 75f or 40%.", automatic="between its neighbours")
    ease: str = setting(EASE, default=DEFAULT_EASE, help="How it arrives.")


@dataclass(frozen=True)
class Keys(Path):
    """Places, each reached at its own time."""

    is_directed = True

    keys: tuple[Key, ...] = setting(
        several(record_kind(Key), most=limits.KEYS),
        default=REQUIRED,
        help='Give [{ at = "1s", to = [x, y], ease = "out" }, ...].',
    )
    spline: bool = setting(SWITCH, default=False, help="Curve smoothly through the keys.")

    @property
    def cues(self) -> Cues:
        return tuple(Cue(key.at, key.ease) for key in self.keys)

    def check(self, clock: Clock) -> None:
        """Raises `Invalid` if its times do not fit the clip."""
        check_cues(self.cues, clock, ends_as_it_starts=self.keys[0].to == self.keys[-1].to)


@dataclass(frozen=True)
class Orbit(Path):
    """A circle."""

    center: Point = setting(POINT, default=MIDDLE, help="The middle of the circle.")
    radius: float = setting(
        length(0, limits.COORDINATE), default=0.25, help="Its radius, as a share of the shorter side."
    )
    cycles: float = setting(ANY_NUMBER, default=1.0, help="Clockwise turns in one clip.")
    phase: float = setting(ANY_NUMBER, default=0.0, help="Where it starts, in turns from three o'clock.")

    def cycle_counts(self) -> list[float]:
        return [self.cycles]


@dataclass(frozen=True)
class Bounce(Path):
    """Straight lines between four walls."""

    center: Point = setting(POINT, default=MIDDLE, help="The middle of the room.")
    amplitude: Point = setting(POINT, default=(0.4, 0.35), help="How far the ball's centre goes each way.")
    cycles: Point = setting(PAIR, default=(1.0, 2.0), help="Round trips in one clip, across and down.")
    phase: Point = setting(PAIR, default=(0.0, 0.0), help="Where each trip starts, in turns.")

    def cycle_counts(self) -> list[float]:
        return list(self.cycles)


@dataclass(frozen=True)
class Drift(Path):
    """Smooth noise."""

    center: Point = setting(POINT, default=MIDDLE, help="The point that it floats about.")
    amplitude: Point = setting(POINT, default=(0.35, 0.35), help="The furthest that it strays.")
    turns: int = setting(whole(3, limits.CYCLES), default=5, help="Changes of direction in one clip.")
    seed: int = setting(whole(0, 2**32 - 1), default=0, help="Picks another route.")


@dataclass(frozen=True)
class Lava(Path):
    """Up and down, lingering at both ends."""

    center: Point = setting(POINT, default=MIDDLE, help="The point halfway up.")
    rise: float = setting(DOWN, default=0.35, help="How far it goes above and below that.")
    sway: float = setting(ACROSS, default=0.02, help="How far it leans to each side.")
    cycles: float = setting(ANY_NUMBER, default=1.0, help="Rises in one clip.")
    phase: float = setting(ANY_NUMBER, default=0.0, help="Where it starts, in turns from the bottom.")

    def cycle_counts(self) -> list[float]:
        return [self.cycles]


@dataclass(frozen=True)
class Gather(Sines):
    """Sines, until the ball melts and flows into the first pose."""

    target: Point | None = setting(POINT, help="The part of the pose that it makes for.", automatic="the nearest")


PATH_KINDS: dict[str, type[Path]] = {
    "sines": Sines,
    "table": Table,
    "keys": Keys,
    "orbit": Orbit,
    "bounce": Bounce,
    "drift": Drift,
    "lava": Lava,
    "gather": Gather,
}
