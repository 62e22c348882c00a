"""The scene. Every setting is declared here, once."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from pathlib import Path as File
from typing import Any, NamedTuple

from metaballs_cli import limits
from metaballs_cli.assets.files import Picture
from metaballs_cli.catalog.motions import MOTIONS, Motion
from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.catalog.styles import STYLES, Style
from metaballs_cli.errors import InputError
from metaballs_cli.scene import values
from metaballs_cli.scene.brushes import BRUSH, Brush
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.colors import COLOR, COLORS, OPAQUE_COLOR
from metaballs_cli.scene.curves import Curve, Moment
from metaballs_cli.scene.declare import record_kind, setting
from metaballs_cli.scene.files import ARTWORK_FILE, PICTURE
from metaballs_cli.scene.paths import PATH, SHARED_TABLE, Path, Sines, Table
from metaballs_cli.scene.seeds import SEED, PickedSeed, Seed
from metaballs_cli.scene.values import SWITCH, choice, length, number, several, sweep, whole

VERSION = 2
FLEXIBLE = ("size", "fps")  # what --max-size may lower, unless the user chose it
DEFAULT_FRAMES = 300
DEFAULT_BALLS = 8

Rectangle = tuple[float, float, float, float]  # x, y, width and height, as shares of the picture


class Rank(IntEnum):
    """Where a value came from. A higher rank wins."""

    DEFAULT = 0
    PRESET = 1
    STORED = 2  # the scene inside a rendered file
    FILE = 3
    FLAG = 4


class Origin(NamedTuple):
    rank: Rank = Rank.DEFAULT
    source: str = ""

    def name(self, key: str, *within: str | int) -> str:
        """The setting as the user wrote it, for messages. Lists count from 1."""
        if not self.source:
            inner = "".join(f", value {step + 1}" if isinstance(step, int) else f", {step}" for step in within)
            return "--" + key.replace("_", "-") + inner.removesuffix(", value 1")
        inner = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in within)
        return f"{self.source}: {key}{inner}"


CLIP, BALLS, MOTION, ARTWORK, LOOK, DELIVERY = "Clip", "Balls", "Motion", "Text and logos", "Look", "Delivery"
GROUPS = (CLIP, BALLS, MOTION, ARTWORK, LOOK, DELIVERY)


@dataclass(frozen=True, kw_only=True)
class BallDefaults:
    """The settings that a scene gives to every ball, and that one ball may give to itself."""

    brush: Brush | None = setting(
        BRUSH, None, "One ball's height map: a name, a profile such as 1,0.8,0, or a grey image.", BALLS, "cosine"
    )
    radius: Curve[float] | None = setting(
        sweep(length(0, limits.RADIUS, min)),
        None,
        "The brush's reach, as a share of the shorter side or as 16px. Takes a sweep.",
        BALLS,
        "shrinks as balls are added",
    )
    strength: Curve[float] | None = setting(
        sweep(number(-limits.STRENGTH, limits.STRENGTH, "LEVELS")),
        None,
        "Levels added at the brush's peak; negative carves. Takes a sweep.",
        BALLS,
        "follows decay and overlap",
    )
    form: str | None = setting(choice(("circle", "ellipse", "capsule")), None, "A ball's outline.", BALLS, "circle")
    stretch: float | None = setting(number(1, 20), None, "An ellipse's or capsule's length over its width.", BALLS, "2")
    angle: Curve[float] | None = setting(
        sweep(number(-3600, 3600, "DEGREES")),
        None,
        "The clockwise turn of an ellipse, a capsule, or a square or image brush. Takes a sweep.",
        BALLS,
        "0, or varied for generated ellipses and capsules",
    )


@dataclass(frozen=True, kw_only=True)
class Ball(BallDefaults):
    path: Path = setting(PATH, Sines(), "Where the ball goes; path.center = [x, y] holds it still.")
    color: Curve[Color] | None = setting(
        sweep(COLOR), None, "Its colour in the mix style.", automatic="the next colour"
    )


@dataclass(frozen=True, kw_only=True)
class Scene(BallDefaults):
    """Everything that decides the pixels. None means automatic. Make one with `load_scene`."""

    size: tuple[int, int] = setting(
        values.SIZE, (640, 360), "WxH, one number for a square, or one of " + ", ".join(values.NAMED_SIZES) + ".", CLIP
    )
    frames: int = setting(whole(1, limits.FRAMES), DEFAULT_FRAMES, "The length in frames.", CLIP)
    duration: float | None = setting(values.SECONDS, None, "The length in seconds, in place of frames.", CLIP)
    fps: Fraction = setting(values.RATE, Fraction(50), "Frames a second: 50, 12.5 or 30000/1001.", CLIP)
    loop: bool = setting(SWITCH, True, "Seamless and endless; or start from an empty buffer and play once.", CLIP)

    balls: int | None = setting(
        whole(0, limits.BALLS),
        None,
        "How many balls are generated from the seed.",
        BALLS,
        f"{DEFAULT_BALLS}, more to gather, 0 if the scene has [[ball]]",
    )
    seed: Seed = setting(SEED, 0, "A number or any text; `random` picks one and prints it.", BALLS)
    variety: float | None = setting(
        number(0, 0.9, "SHARE"), None, "How much generated balls differ in size.", BALLS, "0.22, or 0 with a radius"
    )

    motion: str = setting(choice(MOTIONS), "sines", "How generated balls move.", MOTION)
    speed: float = setting(number(0, 100), 1.0, "Their pace; 0 holds them still. On a path, laps a clip.", MOTION)
    path: Table | None = setting(SHARED_TABLE, None, "A CSV of x,y rows that generated balls share.", MOTION)
    spline: bool = setting(SWITCH, False, "Curve smoothly through the points of table paths.", MOTION)
    region: Rectangle | None = setting(values.RECTANGLE, None, "Keep whole blobs inside this box.", MOTION)
    tile: bool = setting(SWITCH, False, "Wrap around the edges, so that the picture tiles.", MOTION)

    text: str | None = setting(values.TEXT, None, "Words for the balls to melt into.", ARTWORK)
    font: File | None = setting(ARTWORK_FILE, None, "A TrueType or OpenType file.", ARTWORK, "a built-in sans")
    shape: Picture | None = setting(PICTURE, None, "A logo for the balls to melt into.", ARTWORK)
    place: Rectangle | None = setting(
        values.RECTANGLE, None, "The box that the text or logo is scaled to fit.", ARTWORK, "the middle"
    )

    decay: float = setting(
        values.DECAY, 0.5, f"The share of the buffer kept each frame, 0 to {limits.DECAY}, or a half-life: 0.1s.", LOOK
    )
    trail: str = setting(choice(("add", "hold")), "add", "`hold` gives long tails without swelling the balls.", LOOK)
    style: str = setting(choice(STYLES), "bands", "How the buffer becomes a picture.", LOOK)
    threshold: tuple[Curve[float], ...] | None = setting(
        several(sweep(number(0, 255, "LEVEL")), limits.BANDS),
        None,
        "Levels on the 0-255 scale: 90,130,190. Each takes a sweep: 60..180.",
        LOOK,
        "one for each colour",
    )
    color: tuple[Curve[Color], ...] | None = setting(
        COLORS,
        None,
        "One for each threshold: CSS names, hex with or without #, rgb(), hsl(). Each takes a sweep: red..blue.",
        LOOK,
        "the palette's",
    )
    background: Curve[Color] | None = setting(
        sweep(COLOR), None, "A colour, a sweep or `transparent`.", LOOK, "the palette's"
    )
    palette: str = setting(choice(PALETTES), "ember", "Colours and a background that go together.", LOOK)
    edges: str = setting(choice(("smooth", "hard")), "smooth", "`hard` is the pure threshold.", LOOK)
    line: float | None = setting(
        length(0.0001, 0.05, min),
        None,
        "The outline's width, as a share or as 3px.",
        LOOK,
        "0.006, and at least 1.25px",
    )
    metal: float = setting(number(0, 1, "SHARE"), 0.0, "The gloss style's finish, from goo (0) to chrome (1).", LOOK)
    glow: bool = setting(SWITCH, False, "A soft light around everything.", LOOK)
    depth: int | None = setting(
        values.DEPTH, None, "Bits in the buffer.", LOOK, "8 where that stays clean, else 16 or 32"
    )

    plays: int | None = setting(
        whole(0, 65_535),
        None,
        "How often it plays; 0 is for ever.",
        DELIVERY,
        "for ever; once for streams or --no-loop",
    )
    quality: int | None = setting(
        whole(1, 100), None, "1 to 100, for MP4, WebM, ProRes and WebP.", DELIVERY, "80; lossless for flat WebP"
    )
    matte: Color | None = setting(OPAQUE_COLOR, None, "The page colour behind a transparent GIF's soft edge.", DELIVERY)
    max_size: int | None = setting(values.BYTE_COUNT, None, "Find the best file that fits: 256KB, 8MiB.", DELIVERY)

    ball: tuple[Ball, ...] = setting(
        several(record_kind(Ball), limits.BALLS, least=0), (), "Balls written out by hand."
    )

    origins: Mapping[str, Origin] = field(default_factory=dict, compare=False, repr=False)
    designed_at: tuple[int, int] | None = None  # in a smaller stand-in, the size that the balls were laid out for
    inputs: tuple[File, ...] = field(default=(), compare=False, repr=False)  # files that an output must not replace
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # what was left out of those files
    still_at: Fraction = field(default=Fraction(0), compare=False, repr=False)  # how far into the clip a still is
    vouched_for: InitVar[bool] = False

    def __post_init__(self, vouched_for: bool) -> None:
        if not vouched_for:
            raise InputError("a Scene is made by load_scene(), and changed by load_scene(scene, duration=1)")

    def unchecked(self, **changes: Any) -> "Scene":
        """A copy with other values, which the caller has checked."""
        return replace(self, vouched_for=True, **changes)

    @property
    def style_traits(self) -> Style:
        return STYLES[self.style]

    @property
    def motion_traits(self) -> Motion:
        return MOTIONS[self.motion]

    @property
    def generated(self) -> int:
        """How many balls come from the seed."""
        if self.balls is not None:
            return self.balls
        return 0 if self.ball else DEFAULT_BALLS * (4 if self.motion == "gather" else 1)

    @property
    def decay_factor(self) -> float:
        """The share of the buffer that survives each frame."""
        if isinstance(self.decay, values.HalfLife):
            return float(0.5 ** (1 / (self.decay * float(self.fps))))
        return self.decay

    @property
    def seconds(self) -> float:
        return float(self.frames / self.fps)

    @property
    def seed_was_picked(self) -> bool:
        return isinstance(self.seed, PickedSeed)

    @property
    def sides(self) -> tuple[float, float]:
        """The width and height, in shorter sides."""
        size = self.designed_at or self.size
        return size[0] / min(size), size[1] / min(size)

    @property
    def has_artwork(self) -> bool:
        return self.text is not None or self.shape is not None

    def moment(self, frame: int) -> Moment:
        progress = frame % self.frames / self.frames if self.loop else frame / max(self.frames - 1, 1)
        return Moment(progress if self.loop or self.frames > 1 else 1.0, self.loop)

    def origin(self, key: str) -> Origin:
        return self.origins.get(key, Origin())

    def error(self, key: str, problem: str, *within: Any) -> InputError:
        """An error that names the flag, or the file and key, where the setting was given."""
        return InputError(f"{self.origin(key).name(key, *within)}: {problem}")
