"""Which settings go together."""

from collections.abc import Callable
from typing import NamedTuple

from metaballs_cli.scene.brushes import ImageBrush, is_square
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Ball, BallDefaults, Scene
from metaballs_cli.scene.paths import Table


class Rule(NamedTuple):
    """The settings in `keys` have an effect only where `needs` is true of the scene."""

    keys: tuple[str, ...]
    needs: Callable[[Scene], bool]
    decided_by: tuple[str, ...]  # the settings that `needs` looks at
    otherwise: str  # why there is no effect, for the message
    files_may_keep: bool = False  # a scene file may give a value that its own balls happen not to use


class BallRule(NamedTuple):
    """The same, for a setting of one written ball."""

    key: str
    needs: Callable[[Ball, Scene], bool]
    decided_by: tuple[str, ...]
    remedy: str


def is_given(scene: Scene, key: str) -> bool:
    """Turning a switch off asks for nothing."""
    return key in scene.origins and getattr(scene, key) is not False


def _every_ball(scene: Scene) -> tuple[Ball, ...]:
    """The written balls, and one blank ball that stands for the generated ones."""
    if scene.generated:
        return (*scene.ball, Ball())
    return scene.ball


def _is_long(ball: Ball, scene: Scene) -> bool:
    form = ball.form or scene.form
    return form not in (None, "circle")


def _can_turn(ball: Ball, scene: Scene) -> bool:
    return _is_long(ball, scene) or is_square(ball.brush or scene.brush)


def _shows_its_color(_: Ball, scene: Scene) -> bool:
    return scene.style_traits.colors_balls


def _has_generated_balls(scene: Scene) -> bool:
    return scene.generated > 0


def _has_undirected_ball(scene: Scene) -> bool:
    return any(not ball.path.is_directed for ball in _every_ball(scene))


def _takes_speed(scene: Scene) -> bool:
    """A curve also warps time along written paths."""
    return _has_generated_balls(scene) or (not scene.speed.is_constant and _has_undirected_ball(scene))


def _has_long_ball(scene: Scene) -> bool:
    return any(_is_long(ball, scene) for ball in _every_ball(scene))


def _has_turning_ball(scene: Scene) -> bool:
    return any(_can_turn(ball, scene) for ball in _every_ball(scene))


def _has_image(scene: Scene) -> bool:
    brushes = [scene.brush, *(ball.brush for ball in scene.ball)]
    return any(pose.shape for pose in scene.poses) or any(isinstance(brush, ImageBrush) for brush in brushes)


def _has_undecided_table(scene: Scene) -> bool:
    """Whether some table leaves it to the scene to choose a spline."""
    paths = [scene.path, *(ball.path for ball in scene.ball)]
    return any(isinstance(path, Table) and path.spline is None for path in paths)


def _shows_fill(scene: Scene) -> bool:
    return scene.style_traits.traceable


def _style_outranks_fill(scene: Scene) -> bool:
    return is_given(scene, "fill") and scene.origin("style").rank > scene.origin("fill").rank


def _inherited(key: str) -> Rule:
    """A setting that each ball may also give to itself."""

    def some_ball_inherits(scene: Scene) -> bool:
        return any(getattr(ball, key) is None for ball in _every_ball(scene))

    return Rule(
        keys=(key,),
        needs=some_ball_inherits,
        decided_by=("ball", "balls"),
        otherwise=f"no ball takes its {key} from the scene",
        files_may_keep=True,
    )


def _excluded(key: str, *, by: str, wins_ties: bool, otherwise: str) -> Rule:
    """One of two settings that cannot both stand. The one from the higher layer wins."""

    def wins(scene: Scene) -> bool:
        if not is_given(scene, by) or getattr(scene, by) is None:
            return True
        rank = scene.origin(key).rank
        rival_rank = scene.origin(by).rank
        return wins_ties if rank == rival_rank else rank > rival_rank

    return Rule(keys=(key,), needs=wins, decided_by=(by,), otherwise=otherwise)


NONE_GENERATED = (
    "it is for generated balls, and there are none; written balls follow their own paths, and --balls N adds some"
)
NOT_LONG = "it needs --form ellipse or --form capsule"
LONG_FORMS = 'form = "ellipse" or "capsule"'

FOR_GENERATED_BALLS = (
    Rule(
        keys=("motion", "path", "variety"),
        needs=_has_generated_balls,
        decided_by=("ball", "balls"),
        otherwise=NONE_GENERATED,
    ),
    Rule(keys=("speed",), needs=_takes_speed, decided_by=("ball", "balls"), otherwise=NONE_GENERATED),
    Rule(
        keys=("seed",),
        needs=lambda scene: _has_generated_balls(scene) or scene.has_morphs or "grain" in scene.effects,
        decided_by=("ball", "balls"),
        otherwise=NONE_GENERATED,
        files_may_keep=True,
    ),
)
RIVALS = (
    _excluded("path", by="motion", wins_ties=True, otherwise="a motion is given"),
    _excluded("motion", by="path", wins_ties=False, otherwise="the balls follow `path`; give one of the two"),
    _excluded("shape", by="text", wins_ties=True, otherwise="give text or a shape, not both"),
    _excluded("text", by="shape", wins_ties=False, otherwise="give text or a shape, not both"),
    _excluded("fill", by="color", wins_ties=True, otherwise="colours are given"),
    _excluded("color", by="fill", wins_ties=False, otherwise="the blobs show `fill`; give one of the two"),
    _excluded("tile", by="region", wins_ties=True, otherwise="a region keeps the balls off the edges"),
    _excluded("region", by="tile", wins_ties=False, otherwise="tiles have no walls"),
)
FOR_FILLS = (
    Rule(
        keys=("fill",),
        needs=lambda scene: _shows_fill(scene) or not _style_outranks_fill(scene),
        decided_by=("style",),
        otherwise="the style has colours of its own",
    ),
    Rule(
        keys=("style",),
        needs=lambda scene: scene.fill is None or _shows_fill(scene) or _style_outranks_fill(scene),
        decided_by=("fill",),
        otherwise="`fill` takes the place of its colours; give one of the two, and light a fill with --finish",
    ),
)
DETAILS = (
    Rule(
        keys=("spline",),
        needs=_has_undecided_table,
        decided_by=("path", "ball", "motion"),
        otherwise="it is for table paths, and none follows it; add --path FILE",
    ),
    Rule(
        keys=("region",),
        needs=lambda scene: not scene.ball or _has_undirected_ball(scene),
        decided_by=("ball", "balls"),
        otherwise="balls with keys go just where their keys say",
    ),
    *(_inherited(key) for key in settings_of(BallDefaults)),
    Rule(keys=("stretch",), needs=_has_long_ball, decided_by=("form", "ball"), otherwise=NOT_LONG),
    Rule(keys=("angle",), needs=_has_turning_ball, decided_by=("form", "brush", "ball"), otherwise=NOT_LONG),
    Rule(
        keys=("font", "weight"),
        needs=lambda scene: any(pose.text for pose in scene.poses),
        decided_by=("text", "shape", "pose"),
        otherwise="it needs --text",
    ),
    Rule(
        keys=("ink",),
        needs=_has_image,
        decided_by=("text", "shape", "pose", "brush", "ball"),
        otherwise="it needs --shape, or an image as --brush",
    ),
    Rule(
        keys=("place", "round", "wobble"),
        needs=lambda scene: scene.has_artwork,
        decided_by=("text", "shape", "pose"),
        otherwise="it needs --text or --shape",
    ),
    Rule(
        keys=("hold", "morph"),
        needs=lambda scene: scene.has_morphs,
        decided_by=("text", "shape", "pose", "motion"),
        otherwise="it needs several --text or --shape, or --motion gather",
    ),
    Rule(
        keys=("tile",),
        needs=lambda scene: not scene.motion_traits.has_walls,
        decided_by=("motion",),
        otherwise="bouncing balls never cross the edges",
    ),
    Rule(
        keys=("audio_from",),
        needs=lambda scene: scene.audio is not None,
        decided_by=("audio",),
        otherwise="it needs --audio",
    ),
    Rule(
        keys=("direction",),
        needs=lambda scene: scene.motion_traits.floods,
        decided_by=("motion", "path", "ball", "balls"),
        otherwise="it needs --motion flood",
    ),
    Rule(
        keys=("brush", "strength", "form", "stretch", "angle", "region", "tile"),
        needs=lambda scene: not scene.motion_traits.floods,
        decided_by=("motion",),
        otherwise="a flood has its own shape, and covers the whole picture",
    ),
    Rule(
        keys=("trail",),
        needs=lambda scene: scene.decay > 0,
        decided_by=("decay",),
        otherwise="decay 0 leaves no trail",
    ),
    Rule(
        keys=("threshold", "color", "background", "cutout", "palette", "edges"),
        needs=lambda scene: scene.style_traits.takes_colors,
        decided_by=("style",),
        otherwise="the field style shows the raw height map, in grey",
    ),
    Rule(
        keys=("palette",),
        needs=lambda scene: (scene.color is None and scene.fill is None) or scene.background is None,
        decided_by=("color", "fill", "background"),
        otherwise="the colours and the background are both given",
    ),
    Rule(
        keys=("line",),
        needs=lambda scene: scene.style_traits.draws_lines,
        decided_by=("style",),
        otherwise="it needs --style outline",
    ),
    Rule(
        keys=("light",),
        needs=lambda scene: scene.finish_traits.is_lit or scene.shadow.highest > 0,
        decided_by=("style", "finish", "shadow"),
        otherwise="it needs --finish, --shadow or --style gloss",
    ),
    Rule(
        keys=("metal",),
        needs=lambda scene: scene.finish_traits.takes_metal,
        decided_by=("style", "finish"),
        otherwise="it needs --style gloss or --finish gloss",
    ),
)
# Each round judges the scene that the round before left. Within one, order decides only which fault is named first.
ROUNDS = (FOR_GENERATED_BALLS, RIVALS, FOR_FILLS, DETAILS)

BALL_RULES = (
    BallRule(key="color", needs=_shows_its_color, decided_by=("style",), remedy='style = "mix"'),
    BallRule(key="stretch", needs=_is_long, decided_by=("form",), remedy=LONG_FORMS),
    BallRule(key="angle", needs=_can_turn, decided_by=("form", "brush"), remedy=LONG_FORMS),
)
