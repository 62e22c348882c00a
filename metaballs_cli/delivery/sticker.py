"""Suiting a scene to a messenger's rules for stickers. What the user chose stands, or is refused with the rule."""

from fractions import Fraction
from typing import Any

from metaballs_cli.export.formats import StickerRules
from metaballs_cli.export.job import FOR_EVER
from metaballs_cli.scene.bands import background_alphas, blob_alphas, cutting_alphas
from metaballs_cli.scene.checks import checked
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.origins import Origin, Rank

OPAQUE = 255
KILOBYTE = 1000
KIBIBYTE = 1024
WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)
CLEAR = Color(0, 0, 0, 0)


def _is_chosen(scene: Scene, key: str) -> bool:
    return scene.origin(key).rank > Rank.STORED


def _refuse_chosen(scene: Scene, key: str, rule: str) -> None:
    if _is_chosen(scene, key):
        raise scene.error(key, rule)


def _square(scene: Scene, rules: StickerRules) -> dict[str, Any]:
    if scene.output_size == (rules.side, rules.side):
        return {}
    rule = f"{rules.name} is {rules.side}x{rules.side}"
    _refuse_chosen(scene, "size", rule)
    if rules.side % scene.scale:
        _refuse_chosen(scene, "scale", f"{rule}, which {scene.scale} does not divide")
    scale = max(divisor for divisor in range(1, scene.scale + 1) if rules.side % divisor == 0)
    return {"size": (rules.side // scale,) * 2, "scale": scale}


def _timing(scene: Scene, rules: StickerRules) -> dict[str, Any]:
    """The clip keeps its seconds where it may, and a number of frames that the user chose."""
    if scene.fps != rules.fps:
        _refuse_chosen(scene, "fps", f"{rules.name} plays at {rules.fps} fps")
    frames = max(1, round(scene.frames * rules.fps / scene.fps))
    if scene.duration is not None:
        frames = max(1, round(scene.duration * rules.fps))
    elif _is_chosen(scene, "frames"):
        frames = scene.frames
    most = rules.fps * rules.most_seconds
    if frames > most:
        rule = f"{rules.name} lasts at most {rules.most_seconds} seconds, which is {most} frames"
        _refuse_chosen(scene, "frames" if scene.duration is None else "duration", rule)
    return {"fps": Fraction(rules.fps), "frames": min(frames, most), "duration": None}


def _looping(scene: Scene, rules: StickerRules) -> dict[str, Any]:
    rule = f"{rules.name} loops for ever"
    if not scene.loop:
        _refuse_chosen(scene, "loop", rule)
    if scene.plays not in (None, FOR_EVER):
        _refuse_chosen(scene, "plays", rule)
    return {"loop": True, "plays": None}


def _bytes(scene: Scene, rules: StickerRules) -> dict[str, Any]:
    """Either reading of a kilobyte may be asked for, and the smaller is kept to."""
    most = rules.most_kilobytes * KILOBYTE
    if scene.max_size is None:
        return {"max_size": most}
    if scene.max_size > rules.most_kilobytes * KIBIBYTE:
        _refuse_chosen(scene, "max_size", rules.size_rule)
    return {"max_size": min(scene.max_size, most)}


def _inside(scene: Scene) -> dict[str, Any]:
    """Nothing may leave the picture. Balls that the user placed go where they were told."""
    is_placed = scene.region or scene.ball or scene.path or scene.has_artwork
    if is_placed or scene.tile or scene.motion_traits.floods:
        return {}
    return {"region": WHOLE_PICTURE}


def as_sticker(scene: Scene, rules: StickerRules, notes: list[str]) -> Scene:
    changes = _square(scene, rules) | _timing(scene, rules) | _looping(scene, rules) | _bytes(scene, rules)
    changes |= _inside(scene)
    if scene.origin("background").rank < Rank.STORED:  # it lies on the chat's own wallpaper
        changes["background"] = constant(CLEAR)
    # With an origin, these are not worked out again.
    settled = {
        key: Origin(Rank.PRESET, rules.name) for key in ("frames", "loop", "background", "region") if key in changes
    }
    sticker = checked(scene.unchecked(origins=settled | dict(scene.origins), **changes))
    has_own_length = scene.audio or len(scene.poses) > 1 or scene.origin("frames").rank is Rank.STORED
    if has_own_length and not _is_chosen(scene, "frames") and scene.seconds > rules.most_seconds:
        notes.append(f"{rules.name} lasts at most {rules.most_seconds} seconds, so the clip is shortened")
    return sticker


def refuse_masks(scene: Scene, rules: StickerRules) -> None:
    """A see-through line can only be cut out of what is under it with a mask."""
    behind = background_alphas(scene)
    line_alphas = cutting_alphas(scene) if behind == {OPAQUE} else blob_alphas(scene)
    has_lines = scene.style_traits.draws_lines and not scene.is_pixel_art
    has_fill_under = behind != {0} or scene.motion_traits.floods
    if has_lines and has_fill_under and line_alphas - {OPAQUE}:
        problem = f"{rules.name} may use no masks, and a see-through line needs one to cut through what is under it"
        raise scene.error("color", f"{problem}; use opaque colours")
