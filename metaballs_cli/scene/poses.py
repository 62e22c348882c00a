"""A pose: a word or a logo that the liquid takes the shape of."""

from dataclasses import dataclass, replace

from metaballs_cli import limits
from metaballs_cli.assets.files import Picture
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import Time
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import COLORS, SOURCE
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.declare import ReadContext, read_record, record_kind, setting
from metaballs_cli.scene.files import PICTURE
from metaballs_cli.scene.fonts import FONT, Font
from metaballs_cli.scene.times import TIME
from metaballs_cli.scene.units import RECTANGLE, Rectangle
from metaballs_cli.scene.values import TEXT, choice, several, whole

INK = choice(("auto", "alpha", "dark", "light"))
WEIGHT = whole(100, 900)
INHERITED = ("font", "weight", "ink", "place", "hold", "morph")
SCENES = "the scene's"


@dataclass(frozen=True, kw_only=True)
class Pose:
    text: str | None = setting(TEXT, help="Its words.")
    shape: Picture | None = setting(PICTURE, help="Its logo, in place of words.")
    font: Font | None = setting(FONT, help="The font of its words.", automatic=SCENES)
    weight: int | None = setting(WEIGHT, help="Their weight.", automatic=SCENES)
    ink: str | None = setting(INK, help="Which part of the image is the logo.", automatic=SCENES)
    place: Rectangle | None = setting(RECTANGLE, help="The box that it is scaled to fit.", automatic=SCENES)
    color: tuple[Curve[Color], ...] | None = setting(
        COLORS, help="The colours while it holds, or `source`.", automatic=SCENES
    )
    hold: Time | None = setting(TIME, help="How long it stays.", automatic=SCENES)
    morph: Time | None = setting(TIME, help="How long the change into it takes.", automatic=SCENES)

    def with_defaults(self, scene: object) -> Pose:
        return replace(self, **{key: getattr(scene, key) for key in INHERITED if getattr(self, key) is None})


def _read_pose(table: object, context: ReadContext) -> Pose:
    pose = read_record(Pose, table, context)
    if (pose.text is None) == (pose.shape is None):
        raise Invalid("takes either text or shape")
    for key in ("ink",) if pose.shape is None else ("font", "weight"):
        if getattr(pose, key) is not None:
            raise Invalid(f"has no effect: it needs {'shape' if pose.shape is None else 'text'}", key)
    if pose.color == SOURCE and pose.shape is None:
        raise Invalid("`source` is a logo's own colours, so it needs shape", "color")
    if pose.color and not all(color.is_constant for color in pose.color):
        raise Invalid("takes no curve: it changes with the poses. The scene's color takes one", "color")
    return pose


POSES = several(record_kind(Pose)._replace(read=_read_pose), most=limits.POSES, least=0)
