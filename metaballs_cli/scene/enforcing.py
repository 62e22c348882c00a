"""Applying the rules. A setting that can have no effect is refused or, when it comes from a lower layer, dropped."""

from collections.abc import Iterable
from dataclasses import replace

from metaballs_cli.errors import NoEffect
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.origins import Rank
from metaballs_cli.scene.rules import BALL_RULES, ROUNDS, Rule, is_given


def overruled(scene: Scene, key: str, *, by: Iterable[str]) -> bool:
    """Whether a setting quietly gives way: it came with a preset or a rendered file, or a higher layer disagrees."""
    rank = scene.origin(key).rank
    return rank <= Rank.STORED or any(scene.origin(rival).rank > rank for rival in by)


def without(scene: Scene, key: str) -> Scene:
    """The scene as if the setting had never been given."""
    origins = {name: origin for name, origin in scene.origins.items() if name != key}
    return scene.unchecked(origins=origins, **{key: settings_of(Scene)[key].default})


def _unmet(scene: Scene, rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """Each setting that would have no effect, with the rules that say so."""
    unmet: dict[str, list[Rule]] = {}
    for rule in rules:
        if not rule.needs(scene):
            for key in rule.keys:
                unmet.setdefault(key, []).append(rule)
    return unmet


def _may_drop(scene: Scene, key: str, rule: Rule) -> bool:
    if overruled(scene, key, by=rule.decided_by):
        return True
    if scene.origin(key).rank is Rank.FLAG:
        return False
    is_default = getattr(scene, key) == settings_of(Scene)[key].default  # as `metaballs scene` prints them
    return is_default or rule.files_may_keep


def _after_round(scene: Scene, rules: Iterable[Rule]) -> Scene:
    kept = scene
    for key, unmet in _unmet(scene, rules).items():
        if not is_given(scene, key):
            continue
        if not any(_may_drop(scene, key, rule) for rule in unmet):
            raise NoEffect(key, str(scene.error(key, f"has no effect: {unmet[0].otherwise}")))
        kept = without(kept, key)
    return kept


def _check_written_balls(scene: Scene) -> None:
    binding = [rule for rule in BALL_RULES if not overruled(scene, "ball", by=rule.decided_by)]
    for index, ball in enumerate(scene.ball):
        for rule in binding:
            if getattr(ball, rule.key) is not None and not rule.needs(ball, scene):
                raise scene.error("ball", f"has no effect: it needs {rule.remedy}", index, rule.key)


def enforce(scene: Scene) -> Scene:
    """The scene without the settings that have no effect, or an error if the user meant one."""
    for rules in ROUNDS:
        scene = _after_round(scene, rules)
    _check_written_balls(scene)
    if not scene.style_traits.colors_balls and any(ball.color for ball in scene.ball):
        scene = scene.unchecked(ball=tuple(replace(ball, color=None) for ball in scene.ball))
    return scene


def idle_keys(scene: Scene) -> set[str]:
    """The settings that were not given, and would have no effect if they were."""
    idle = {key for rules in ROUNDS for key in _unmet(scene, rules)}
    return idle - scene.origins.keys()
