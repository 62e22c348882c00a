"""The scene. Every setting is declared here, once."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path as File
from typing import TYPE_CHECKING, Any

from metaballs_cli import limits
from metaballs_cli.assets.files import Picture
from metaballs_cli.catalog.finishes import FINISHES, MATCAP, USUAL_LIGHT, Material
from metaballs_cli.catalog.motions import MOTIONS, Motion
from metaballs_cli.catalog.styles import STYLES, Style
from metaballs_cli.errors import InputError
from metaballs_cli.scene import units
from metaballs_cli.scene.backgrounds import BACKGROUND, SCENERY, Background, Media, Scenery
from metaballs_cli.scene.brushes import BRUSH, Brush
from metaballs_cli.scene.clock import Clock, Moment, Time
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import COLOR, COLORS, OPAQUE_COLOR, SOURCE
from metaballs_cli.scene.curve_syntax import curve_of
from metaballs_cli.scene.curves import Curve, constant
from metaballs_cli.scene.declare import record_kind, setting
from metaballs_cli.scene.files import PICTURE
from metaballs_cli.scene.finishes import FINISH
from metaballs_cli.scene.floods import DIRECTION, Direction
from metaballs_cli.scene.fonts import FONT, Font
from metaballs_cli.scene.origins import Origin
from metaballs_cli.scene.palettes import DEFAULT_PALETTE, PALETTE, Palette
from metaballs_cli.scene.path_syntax import PATH, SHARED_TABLE
from metaballs_cli.scene.paths import Gather, Path, Sines, Table, Tracks
from metaballs_cli.scene.poses import INK, POSES, WEIGHT, Pose
from metaballs_cli.scene.seeds import SEED, PickedSeed, Seed
from metaballs_cli.scene.sound_settings import SOUND_FILE, SOUND_START
from metaballs_cli.scene.sound_track import Soundtrack
from metaballs_cli.scene.storyboard import Storyboard, passages_of
from metaballs_cli.scene.times import TIME
from metaballs_cli.scene.units import Rectangle
from metaballs_cli.scene.values import DEPTH, SWITCH, TEXT, choice, number, several, whole
from metaballs_cli.scene.warp import Warp

if TYPE_CHECKING:
    from metaballs_cli.assets.sound_signals import Sound

VERSION = 2
FLEXIBLE = ("size", "fps")  # what --max-size may lower, unless the user chose it
DEFAULT_FRAMES = 300
DEFAULT_BALLS = 8
GATHERING_BALLS = 32  # enough to fill the strokes of a word
MOST_PLAYS = 65_535  # GIF and WebP count them in 16 bits


# The headings in --help and in a printed scene.
CLIP = "Clip"
BALLS = "Balls"
MOTION = "Motion"
ARTWORK = "Text and logos"
SOUND = "Sound"
LOOK = "Look"
DELIVERY = "Delivery"
GROUPS = (CLIP, BALLS, MOTION, ARTWORK, SOUND, LOOK, DELIVERY)


@dataclass(frozen=True, kw_only=True)
class BallDefaults:
    """The settings that a scene gives to every ball, and that one ball may give to itself."""

    brush: Brush | None = setting(
        BRUSH,
        help="How a ball fades from its centre to its rim: a name, heights such as 1,0.8,0, or an image or SVG.",
        group=BALLS,
        automatic="cosine",
    )
    radius: Curve[float] | None = setting(
        curve_of(units.length(0, limits.RADIUS)),
        help="How far a ball reaches: a share of the shorter side, such as 0.2, or 16px. Takes a curve.",
        group=BALLS,
        automatic="shrinks as balls are added",
    )
    strength: Curve[float] | None = setting(
        curve_of(number(-limits.STRENGTH, limits.STRENGTH, "LEVELS")),
        help="How high a ball is, on the thresholds' scale. More is fatter, and negative carves holes. Takes a curve.",
        group=BALLS,
        automatic="follows decay and overlap",
    )
    form: str | None = setting(
        choice(("circle", "ellipse", "capsule")), help="A ball's outline.", group=BALLS, automatic="circle"
    )
    stretch: Curve[float] | None = setting(
        curve_of(number(1, 20)),
        help="An ellipse's or capsule's length over its width. Takes a curve.",
        group=BALLS,
        automatic="2",
    )
    angle: Curve[float] | None = setting(
        curve_of(number(-limits.DEGREES, limits.DEGREES, "DEGREES")),
        help="The clockwise turn of an ellipse, a capsule, or a square or image brush. Takes a curve.",
        group=BALLS,
        automatic="0, or varied for generated ellipses and capsules",
    )


@dataclass(frozen=True, kw_only=True)
class Ball(BallDefaults):
    """A ball that is written out in the scene, as [[ball]]."""

    path: Path = setting(PATH, default=Sines(), help="Where the ball goes; path.center = [x, y] holds it still.")
    color: Curve[Color] | None = setting(
        curve_of(COLOR), help="Its colour in the mix style.", automatic="the next colour"
    )


@dataclass(frozen=True, kw_only=True)
class Scene(BallDefaults):
    """Everything that decides the pixels. None means automatic. Make one with `load_scene`."""

    size: tuple[int, int] = setting(
        units.SIZE,
        default=(640, 360),
        help="WxH, one number for a square, a name such as 720p or 4k, or a ratio such as 9:16.",
        group=CLIP,
    )
    scale: int = setting(
        whole(1, limits.SCALE),
        default=1,
        help="Draw at `size`, then enlarge this many times with crisp pixels.",
        group=CLIP,
    )
    frames: int = setting(whole(1, limits.FRAMES), default=DEFAULT_FRAMES, help="The length in frames.", group=CLIP)
    duration: float | None = setting(units.SECONDS, help="The length, in place of frames: 3, 1m or 1:30.5.", group=CLIP)
    fps: Fraction = setting(
        units.RATE, default=Fraction(50), help="Frames a second: 50, 12.5 or 30000/1001.", group=CLIP
    )
    loop: bool = setting(SWITCH, default=True, help="Loop without a seam, or play once.", group=CLIP)
    start: Time | None = setting(
        TIME, help="Begin here: 1.5s, 75f or 40%. A loop is rotated, and a still shows that moment.", group=CLIP
    )

    balls: int | None = setting(
        whole(0, limits.BALLS),
        help="How many balls are generated from the seed.",
        group=BALLS,
        automatic=f"{DEFAULT_BALLS}, more to gather, one for each track of a CSV, 0 with [[ball]] or poses",
    )
    seed: Seed = setting(
        SEED,
        default=0,
        help="Picks the arrangement: a number or any text. `random` picks one and prints it.",
        group=BALLS,
    )
    variety: Curve[float] | None = setting(
        curve_of(number(0, 0.9, "SHARE")),
        help="How much generated balls differ in size. Takes a curve.",
        group=BALLS,
        automatic="0.22, or 0 with a radius",
    )

    motion: str = setting(choice(MOTIONS), default="sines", help="How generated balls move.", group=MOTION)
    speed: Curve[float] = setting(
        curve_of(number(0, 100)),
        default=constant(1.0),
        help="How fast the balls move; 0 holds them still. With --path, the number of laps. Takes a curve.",
        group=MOTION,
    )
    direction: Direction = setting(
        DIRECTION,
        default="left",
        help="Where a flood comes from: left, right, up, down, center, or degrees clockwise from the top.",
        group=MOTION,
    )
    path: Table | None = setting(
        SHARED_TABLE, help="A CSV of x,y points, or of motion-tracking data, for balls to follow.", group=MOTION
    )
    spline: bool = setting(SWITCH, default=False, help="Curve smoothly through a path's points.", group=MOTION)
    region: Rectangle | None = setting(
        units.RECTANGLE,
        help="Keep whole blobs inside this box, in shares of the picture: 0,0,1,1 is all of it.",
        group=MOTION,
    )
    tile: bool = setting(SWITCH, default=False, help="Wrap around the edges, so that the picture tiles.", group=MOTION)

    text: str | None = setting(
        TEXT,
        help="Words for the balls to melt into. Several, or with --shape, flow into each other.",
        group=ARTWORK,
    )
    font: Font | None = setting(
        FONT,
        help='An installed family, such as Inter or "Inter Bold", or a font file.',
        group=ARTWORK,
        automatic="a built-in bold",
    )
    weight: int | None = setting(
        WEIGHT,
        help="The type's weight, from thin (100) to black (900).",
        group=ARTWORK,
        automatic="the font's",
    )
    shape: Picture | None = setting(PICTURE, help="A logo for the balls to melt into: SVG or an image.", group=ARTWORK)
    ink: str = setting(
        INK,
        default="auto",
        help="Which part of the image is the logo or the brush.",
        group=ARTWORK,
    )
    place: Rectangle | None = setting(
        units.RECTANGLE,
        help="The box that the text or logo is scaled to fit: 0,0,1,0.5 is the top half.",
        group=ARTWORK,
        automatic="the middle",
    )

    audio: File | None = setting(
        SOUND_FILE, help="Music for the balls to dance to, and for a video to carry.", group=SOUND
    )
    audio_from: Time | None = setting(
        SOUND_START, help="Where in the sound the clip begins: 12.5s or 1:30.", group=SOUND, automatic="its start"
    )
    hold: Time | None = setting(
        TIME,
        help="How long each word or logo stays. Give it once for all, or once for each.",
        group=ARTWORK,
        automatic="1s",
    )
    morph: Time | None = setting(
        TIME,
        help="How long the change into each word or logo takes. Once for all, or once for each.",
        group=ARTWORK,
        automatic="1s, and 1.6s to gather",
    )
    round: Curve[float] = setting(
        curve_of(number(0, 1, "SHARE")),
        default=constant(0.0),
        help="Rounds the corners of words and logos like a liquid, 0 to 1.",
        group=ARTWORK,
    )
    wobble: Curve[float] = setting(
        curve_of(number(0, 1, "SHARE")),
        default=constant(0.0),
        help="Ripples the outline of words and logos, 0 to 1.",
        group=ARTWORK,
    )

    decay: float = setting(
        units.DECAY,
        default=0.5,
        help=f"Trail length: how much of each frame stays in the next, 0 to {limits.DECAY}, or a half-life: 0.1s.",
        group=LOOK,
    )
    trail: str = setting(
        choice(("add", "hold")), default="add", help="`hold` gives long tails without swelling the balls.", group=LOOK
    )
    style: str = setting(choice(STYLES), default="bands", help="How the blobs are coloured in.", group=LOOK)
    threshold: tuple[Curve[float], ...] | None = setting(
        several(curve_of(number(0, 255, "LEVEL")), most=limits.BANDS),
        help="The height, 0 to 255, at which each colour begins: 90,130,190. Lower is fatter. "
        "Each takes a curve: 60..180.",
        group=LOOK,
        automatic="one for each colour",
    )
    color: tuple[Curve[Color], ...] | None = setting(
        COLORS,
        help="From a blob's edge to its core: any CSS colour, or hex with or without #. Each takes a curve: red..blue. "
        "`source` keeps a logo's own colours.",
        group=LOOK,
        automatic="the palette's",
    )
    background: Background | None = setting(
        BACKGROUND,
        help="A colour, a curve, `transparent`, a picture, a video, or CSS's linear-gradient() or radial-gradient().",
        group=LOOK,
        automatic="the palette's",
    )
    fill: Scenery | None = setting(
        SCENERY, help="A gradient, a picture or a video that shows through the blobs.", group=LOOK
    )
    cutout: bool = setting(
        SWITCH, default=False, help="Half-clear colours cut through the background, and do not lie over it.", group=LOOK
    )
    palette: Palette = setting(
        PALETTE,
        default=DEFAULT_PALETTE,
        help="Colours and a background that go together: a name, a palette file, an image, or a coolors.co link.",
        group=LOOK,
    )
    edges: str = setting(
        choice(("smooth", "hard")), default="smooth", help="`hard` turns anti-aliasing off.", group=LOOK
    )
    dither: str = setting(
        choice(("none", "bayer")),
        default="none",
        help="Shade between bands with a pattern of only the colours given.",
        group=LOOK,
    )
    line: Curve[float] | None = setting(
        curve_of(units.length(0.0001, 0.05)),
        help="The outline's width, as a share or as 3px. Takes a curve.",
        group=LOOK,
        automatic="0.006, and at least 1.25px",
    )
    finish: str | Picture | None = setting(
        FINISH,
        help="How the colours are lit: a name, or a matcap, which is a picture of a lit sphere.",
        group=LOOK,
        automatic="flat, or gloss for the gloss style",
    )
    light: Curve[float] = setting(
        curve_of(number(-limits.DEGREES, limits.DEGREES, "DEGREES")),
        default=constant(USUAL_LIGHT),
        help="Where the light comes from, clockwise from the top. Takes a curve.",
        group=LOOK,
    )
    metal: Curve[float] = setting(
        curve_of(number(0, 1, "SHARE")),
        default=Curve((0.0,)),
        help="Turns gloss from goo (0) to chrome (1). Takes a curve.",
        group=LOOK,
    )
    glow: bool = setting(SWITCH, default=False, help="A soft light around everything.", group=LOOK)
    shadow: Curve[float] = setting(
        curve_of(number(0, 1, "SHARE")),
        default=constant(0.0),
        help="A soft shadow of this strength, 0 to 1, away from the light. Takes a curve.",
        group=LOOK,
    )
    blur: Curve[float] = setting(
        curve_of(units.length(0, 1)),
        default=constant(0.0),
        help="Softens the blobs, up to a wash of colour: a share of the shorter side, or 12px. Takes a curve.",
        group=LOOK,
    )
    grain: Curve[float] = setting(
        curve_of(number(0, 1, "SHARE")),
        default=constant(0.0),
        help="Film grain, 0 to 1, which stands still. Takes a curve.",
        group=LOOK,
    )
    depth: int | None = setting(
        DEPTH,
        help="The precision of the height map; not the file's colour depth.",
        group=LOOK,
        automatic="8 where that stays clean, else 16 or 32",
    )

    plays: int | None = setting(
        whole(0, MOST_PLAYS),
        help="How often it plays; 0 is for ever.",
        group=DELIVERY,
        automatic="for ever; once for streams or --no-loop",
    )
    quality: int | None = setting(
        whole(1, 100),
        help="1 to 100; lower makes a smaller file. For GIF, WebP, AVIF, JPEG, video, animated SVG and Lottie.",
        group=DELIVERY,
        automatic="80; lossless for flat GIF and WebP",
    )
    columns: int | None = setting(
        whole(1, limits.SIDE), help="Frames in each row of a sprite sheet.", group=DELIVERY, automatic="near a square"
    )
    matte: Color | None = setting(
        OPAQUE_COLOR, help="The page colour behind a transparent GIF's soft edge.", group=DELIVERY
    )
    max_size: int | None = setting(units.BYTE_COUNT, help="Find the best file that fits: 256KB, 8MiB.", group=DELIVERY)

    pose: tuple[Pose, ...] = setting(POSES, default=(), help="Words and logos, in the order that they play.")
    ball: tuple[Ball, ...] = setting(
        several(record_kind(Ball), most=limits.BALLS, least=0), default=(), help="Balls written out by hand."
    )

    origins: Mapping[str, Origin] = field(default_factory=dict, compare=False, repr=False)
    designed_at: tuple[int, int] | None = None  # in a smaller stand-in, the size that the balls were laid out for
    inputs: tuple[File, ...] = field(default=(), compare=False, repr=False)  # files that an output must not replace
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # what was left out of those files
    still_at: Fraction | None = field(default=None, compare=False, repr=False)  # how far into the clip a still was
    sound: Sound | None = field(default=None, compare=False, repr=False)  # the signals of `audio`
    vouched_for: InitVar[bool] = False  # stops `Scene(...)` and `replace(...)`, which would skip the checks

    def __post_init__(self, vouched_for: bool) -> None:
        if not vouched_for:
            raise InputError("a Scene is made by load_scene(), and changed by load_scene(scene, duration=1)")

    def unchecked(self, **changes: Any) -> Scene:
        """A copy with other values, which the caller has checked."""
        return replace(self, vouched_for=True, **changes)

    @property
    def style_traits(self) -> Style:
        return STYLES[self.style]

    @property
    def finish_traits(self) -> Material:
        finish = self.finish or self.style_traits.finish
        return FINISHES[finish] if isinstance(finish, str) else MATCAP

    @property
    def scenery(self) -> Scenery | None:
        """The background, if it is more than one colour."""
        return None if isinstance(self.background, Curve) else self.background

    @property
    def media(self) -> dict[str, Media]:
        """The pictures and videos in the look, by their settings."""
        given = {"background": self.background, "fill": self.fill}
        return {key: value for key, value in given.items() if isinstance(value, Media)}

    @property
    def matcap(self) -> Picture | None:
        return None if isinstance(self.finish, str) else self.finish

    @property
    def motion_traits(self) -> Motion:
        return MOTIONS[self.motion]

    @property
    def generated(self) -> int:
        """How many balls come from the seed."""
        if self.balls is not None:
            return self.balls
        if self.ball:
            return 0
        if isinstance(self.path, Tracks):
            return len(self.path.tracks)
        if len(self.pose) > 1 and not self.origins.keys() & {"motion", "path"}:  # they would only be in the way
            return 0
        return GATHERING_BALLS if self.motion_traits.gathers else DEFAULT_BALLS

    @property
    def decay_factor(self) -> float:
        """The share of the buffer that survives each frame."""
        if isinstance(self.decay, units.HalfLife):
            frames_to_halve = self.decay * float(self.fps)
            return float(0.5 ** (1 / frames_to_halve))
        return self.decay

    @property
    def seconds(self) -> float:
        return float(self.frames / self.fps)

    @property
    def audio_start(self) -> float:
        """How many seconds into the sound frame 0 is."""
        if self.audio_from is None:
            return 0.0
        return Clock(self.frames, self.fps, self.loop).frame_at(self.audio_from) / float(self.fps)

    @property
    def seed_was_picked(self) -> bool:
        return isinstance(self.seed, PickedSeed)

    @property
    def output_size(self) -> tuple[int, int]:
        """The size of a finished frame. The engine and the look work at `size`."""
        width, height = self.size
        return width * self.scale, height * self.scale

    @property
    def dithers(self) -> bool:
        return self.dither != "none"

    @property
    def is_pixel_art(self) -> bool:
        """Whether its pixels are meant to be seen."""
        return self.scale > 1 or self.dithers

    @property
    def sides(self) -> tuple[float, float]:
        """The width and height, in shorter sides."""
        width, height = self.designed_at or self.size
        shorter = min(width, height)
        return width / shorter, height / shorter

    @property
    def soft_effects(self) -> tuple[str, ...]:
        """The effects in use that fade out, and so leave a clear background partly clear."""
        used = {"shadow": self.shadow.highest, "glow": self.glow, "blur": self.blur.highest}
        return tuple(key for key, amount in used.items() if amount)

    @property
    def effects(self) -> tuple[str, ...]:
        """Every effect in use."""
        return (*self.soft_effects, "grain") if self.grain.highest else self.soft_effects

    @property
    def has_artwork(self) -> bool:
        return bool(self.poses)

    @cached_property
    def poses(self) -> tuple[Pose, ...]:
        """Each with the scene's settings where it has none of its own. A lone text or shape is one pose."""
        if self.text is not None or self.shape is not None:
            return (Pose(text=self.text, shape=self.shape).with_defaults(self),)
        return tuple(pose.with_defaults(self) for pose in self.pose)

    @cached_property
    def source_poses(self) -> tuple[int, ...]:
        """The indices of the logos that show in their own colours."""
        colors = (self.color if pose.color is None else pose.color for pose in self.poses)
        return tuple(index for index, color in enumerate(colors) if color == SOURCE and self.poses[index].shape)

    @property
    def gathers(self) -> bool:
        """Whether some balls melt into the first pose."""
        if self.generated and self.motion_traits.gathers:
            return True
        return any(isinstance(ball.path, Gather) for ball in self.ball)

    @property
    def has_morphs(self) -> bool:
        return len(self.poses) > 1 or self.gathers

    @cached_property
    def storyboard(self) -> Storyboard:
        passages = []
        if self.poses:
            passages = passages_of(self.poses, gathers=self.gathers, loop=self.loop, scattering=self.morph)
        return Storyboard(self.poses, passages, self.clock)

    @cached_property
    def clock(self) -> Clock:
        signals = Soundtrack(self.sound, self.audio_start) if self.sound else None
        return Clock(self.frames, self.fps, self.loop, signals)

    def moment(self, frame: float) -> Moment:
        return self.clock.moment(frame)

    @cached_property
    def start_frame(self) -> int:
        """The frame of the scene that an output begins with."""
        return self.clock.first_frame_from(self.start) if self.start else 0

    @property
    def output_frames(self) -> int:
        """How many frames a whole output has. Ranges, shards and file names count these, from 0."""
        return self.frames if self.loop else self.frames - self.start_frame

    def scene_frame(self, output_frame: int) -> int:
        """The frame that an output's frame shows. Curves, paths, the engine and the look count in these."""
        return (output_frame + self.start_frame) % self.frames

    def output_frame(self, scene_frame: int) -> int:
        """Where a frame of the scene is in an output. It is negative if the output begins after it."""
        shifted = scene_frame - self.start_frame
        return shifted % self.frames if self.loop else shifted

    @cached_property
    def warp(self) -> Warp:
        return Warp.of(lambda frame: self.speed.at(self.moment(frame)), self.clock.end)

    @property
    def mean_speed(self) -> float:
        return self.speed.first if self.speed.is_constant else self.warp.mean_speed

    def origin(self, key: str) -> Origin:
        return self.origins.get(key, Origin())

    def error(self, key: str, problem: str, *within: str | int) -> InputError:
        """An error that names the flag, or the file and key, where the setting was given."""
        return InputError(f"{self.origin(key).as_written(key, *within)}: {problem}")
