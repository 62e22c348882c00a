"""Which settings go together. One that can have no effect is refused or, when it comes from a lower layer, dropped."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from metaballs_cli.errors import NoEffect
from metaballs_cli.scene.brushes import ImageBrush
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Ball, Rank, Scene
from metaballs_cli.scene.paths import Table

ONE_EDGE_STYLES = ("mix", "gloss")


class Rule(NamedTuple):
    keys: str
    applies: Callable[[Scene], object]
    depends_on: str
    why_not: str
    flags_only: bool = False  # a scene file may keep a default that its own balls happen not to use


def _balls(scene: Scene) -> tuple[Ball, ...]:
    """The written balls, and one blank ball that stands for the generated ones."""
    return scene.ball + (Ball(),) * (scene.generated > 0)


def _is_long(ball: Ball, scene: Scene) -> bool:
    return (ball.form or scene.form or "circle") != "circle"


def _can_turn(ball: Ball, scene: Scene) -> bool:
    brush = ball.brush or scene.brush
    return _is_long(ball, scene) or isinstance(brush, ImageBrush) or str(brush).startswith("square")


def _inherited(key: str) -> Rule:
    why_not = f"no ball takes its {key} from the scene"
    return Rule(key, lambda s: any(getattr(ball, key) is None for ball in _balls(s)), "ball balls", why_not, True)


def _has_table(scene: Scene) -> bool:
    paths = [scene.path, *(ball.path for ball in scene.ball)]
    return any(isinstance(path, Table) and path.spline is None for path in paths)


NO_GENERATED = (
    "it is for generated balls, and there are none; written balls follow their own paths, and --balls N adds some"
)
LONG_FORMS = "--form ellipse or --form capsule"
RULES = (
    Rule("motion speed path variety", lambda s: s.generated, "ball balls", NO_GENERATED),
    Rule("seed", lambda s: s.generated, "ball balls", NO_GENERATED, flags_only=True),
    Rule("path", lambda s: s.origin("motion").rank <= s.origin("path").rank, "motion", "a motion is given"),
    Rule("motion", lambda s: s.path is None, "path", "the balls follow `path`; give one of the two"),
    Rule("spline", _has_table, "path ball motion", "it is for table paths, and none follows it; add --path FILE"),
    *map(_inherited, ("brush", "radius", "strength", "form", "stretch", "angle")),
    Rule("stretch", lambda s: any(_is_long(b, s) for b in _balls(s)), "form ball", f"it needs {LONG_FORMS}"),
    Rule("angle", lambda s: any(_can_turn(b, s) for b in _balls(s)), "form brush ball", f"it needs {LONG_FORMS}"),
    Rule("text", lambda s: s.origin("shape").rank < s.origin("text").rank, "shape", "give text or a shape, not both"),
    Rule("shape", lambda s: s.text is None, "text", "give text or a shape, not both"),
    Rule("font", lambda s: s.text, "text shape", "it needs --text"),
    Rule("place", lambda s: s.has_artwork, "text shape", "it needs --text or --shape"),
    Rule(
        "region", lambda s: not s.tile or s.origin("region").rank > s.origin("tile").rank, "tile", "tiles have no walls"
    ),
    Rule("tile", lambda s: s.region is None, "region", "a region keeps the balls off the edges"),
    Rule("tile", lambda s: s.motion != "bounce", "motion", "bouncing balls never cross the edges"),
    Rule("trail", lambda s: s.decay, "decay", "decay 0 leaves no trail"),
    Rule(
        "threshold color background palette edges",
        lambda s: s.style != "field",
        "style",
        "the field style shows the buffer itself, in grey",
    ),
    Rule(
        "palette",
        lambda s: not (s.color and s.background),
        "color background",
        "the colours and the background are both given",
    ),
    Rule("line", lambda s: s.style == "outline", "style", "it needs --style outline"),
    Rule("metal", lambda s: s.style == "gloss", "style", "it needs --style gloss"),
)


def overruled(scene: Scene, key: str, rivals: str) -> bool:
    """Whether a setting quietly gives way: it came with a preset or a rendered file, or a higher layer disagrees."""
    rank = scene.origin(key).rank
    return rank <= Rank.STORED or any(scene.origin(rival).rank > rank for rival in rivals.split())


def without(scene: Scene, key: str) -> Scene:
    origins = {name: origin for name, origin in scene.origins.items() if name != key}
    return scene.unchecked(origins=origins, **{key: settings_of(Scene)[key].default})


def _check_balls(scene: Scene) -> None:
    for index, ball in enumerate(scene.ball):
        for key, useful, rival, needs in (
            ("color", scene.style == "mix", "style", 'style = "mix"'),
            ("stretch", _is_long(ball, scene), "form", 'form = "ellipse" or "capsule"'),
            ("angle", _can_turn(ball, scene), "form brush", 'form = "ellipse" or "capsule"'),
        ):
            if getattr(ball, key) is not None and not useful and not overruled(scene, "ball", rival):
                raise scene.error("ball", f"has no effect: it needs {needs}", index, key)


def enforce(scene: Scene) -> Scene:
    for rule in RULES:
        for key in rule.keys.split():
            if key not in scene.origins or getattr(scene, key) is False or rule.applies(scene):
                continue
            is_default = getattr(scene, key) == settings_of(Scene)[key].default  # as `metaballs scene` prints them
            harmless = (rule.flags_only or is_default) and scene.origin(key).rank < Rank.FLAG
            if not (harmless or overruled(scene, key, rule.depends_on)):
                raise NoEffect(key, str(scene.error(key, f"has no effect: {rule.why_not}")))
            scene = without(scene, key)
    _check_balls(scene)
    if scene.style != "mix" and any(ball.color for ball in scene.ball):
        scene = scene.unchecked(ball=tuple(replace(ball, color=None) for ball in scene.ball))
    return scene


def idle_keys(scene: Scene) -> set[str]:
    """The settings that have no effect on this scene."""
    idle = {key for rule in RULES if not rule.applies(scene) for key in rule.keys.split()}
    return idle - scene.origins.keys()
