"""Reading CSS's gradients. Each colour, and the angle, may also be a curve."""

import re

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.color_lists import split_outside_brackets
from metaballs_cli.scene.color_syntax import AROUND_A_COLOR, COLOR, to_degrees
from metaballs_cli.scene.curve_syntax import curve_of
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.gradients import Gradient, Length, Linear, Radial, Stop
from metaballs_cli.scene.values import NUMBER, to_name, to_number

START = re.compile(r"[\s'\"]*(background(-image)?\s*:\s*)?[a-z-]+-gradient\s*\(", re.IGNORECASE)
FUNCTION = (
    r"(?:background(?:-image)? ?: ?)?(?P<repeating>repeating-)?(?P<kind>linear|radial)-gradient ?\((?P<list>.*)\)"
)
LENGTH = re.compile(rf"(?P<amount>{NUMBER.pattern})(?P<unit>%|vmin)|0")
PIXELS = re.compile(rf"(?<=[ ,(])(?P<amount>{NUMBER.pattern})px\b")
ANGLE = re.compile(r"[\d.](deg|grad|rad|turn)\b")
MIXING = re.compile(r"\bin (?P<space>[a-z0-9-]+)(?: (?P<hue>shorter|longer|increasing|decreasing) hue)?")
NEWER_COLOR = re.compile(r"\b(lab|lch|oklab|oklch|color) ?\(")  # with one of these, CSS mixes in Oklab
SPACES = ("srgb", "srgb-linear", "display-p3", "oklab", "oklch", "lab", "lch", "hsl", "hwb")
REACHES = ("farthest-corner", "farthest-side", "closest-corner", "closest-side")
OPENING_WORDS = ("to", "at", "in", "circle", "ellipse", *REACHES)
SIDE_ANGLES = {"top": 0, "right": 90, "bottom": 180, "left": 270}
CORNER_ANGLES = {"right top": 45, "bottom right": 135, "bottom left": 225, "left top": 315}  # each in a-z order
PLACES = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}
ACROSS = ("left", "right")
DOWN = ("top", "bottom")
LARGEST_PERCENT = 1_000_000
EXAMPLE = "linear-gradient(to right, navy, teal 60%, gold) or radial-gradient(circle at top, teal, navy)"

COLOR_CURVE = curve_of(COLOR)
ANGLE_CURVE = curve_of(ValueKind(read=lambda value, _: to_degrees(value), schema={}))


def _length(word: str) -> Length:
    found = LENGTH.fullmatch(word)
    if not found:
        raise Invalid(f"expected a length such as 40% or 120px, not {shown(word)}")
    amount = to_number(found["amount"] or 0, -LARGEST_PERCENT, LARGEST_PERCENT) / 100
    return Length(share=amount) if found["unit"] == "%" else Length(sides=amount)


def _linear(words: list[str], context: ReadContext) -> Linear:
    if not words:
        return Linear(constant(float(SIDE_ANGLES["bottom"])))
    if words[0] != "to":
        return Linear(ANGLE_CURVE.read(" ".join(words), context))
    target = " ".join(sorted(words[1:]))
    angles = SIDE_ANGLES | CORNER_ANGLES
    if target not in angles:
        raise Invalid(f"expected a side or a corner, as in `to right` or `to top left`, not {shown(' '.join(words))}")
    return Linear(constant(float(angles[target])), to_corner=target in CORNER_ANGLES)


def _place(words: list[str]) -> Length:
    """Along one axis: `left`, `30%`, or `right 10%`."""
    if words[0] not in PLACES:
        return _length(words[0])
    side = PLACES[words[0]]
    inset = _length(words[1]) if words[1:] else Length()
    inwards = -1 if side else 1
    return Length(side + inwards * inset.share, inwards * inset.sides)


def _center(words: list[str]) -> tuple[Length, Length]:
    problem = Invalid(f"expected a place, as in `at top left` or `at 30% 70%`, not {shown(' '.join(words))}")
    match words:
        case [only]:
            across, down = [only], ["center"]
        case [first, second]:
            across, down = [first], [second]
        case [first, _, second, _] if first in PLACES and second in PLACES:
            across, down = words[:2], words[2:]
        case _:
            raise problem
    if across[0] in DOWN or down[0] in ACROSS:
        across, down = down, across
    if across[0] in DOWN or down[0] in ACROSS:
        raise problem
    return _place(across), _place(down)


def _radial(words: list[str]) -> Radial:
    place = ["center"]
    if "at" in words:
        place = words[words.index("at") + 1 :]
        words = words[: words.index("at")]
    reach = next((word for word in words if word in REACHES), REACHES[0])
    radii = tuple(_length(word) for word in words if word not in ("circle", "ellipse", reach))
    is_circle = "circle" in words or (len(radii) == 1 and "ellipse" not in words)
    if radii and len(radii) != (1 if is_circle else 2):
        raise Invalid("a circle takes one radius, and an ellipse two")
    if is_circle and radii and radii[0].share:
        raise Invalid("a circle's radius is a length such as 200px or 40vmin, not a percentage")
    if any(min(radius) < 0 for radius in radii):
        raise Invalid("a radius cannot be negative")
    return Radial(is_circle=is_circle, reach=reach, radii=radii, center=_center(place))


def _stops(item: str, context: ReadContext) -> list[Stop]:
    """A colour with two positions is two stops."""
    words = item.split()
    if not words:
        raise Invalid(f"a colour is missing; expected {EXAMPLE}")
    positions: list[Length] = []
    while words and len(positions) < 2 and LENGTH.fullmatch(words[-1]):
        positions.insert(0, _length(words.pop()))
    color = COLOR_CURVE.read(" ".join(words), context) if words else None
    return [Stop(color, position) for position in positions] or [Stop(color, None)]


def _check_stops(stops: list[Stop]) -> None:
    colored = "".join("c" if stop.color else " " for stop in stops)
    if not stops or colored != colored.strip() or "  " in colored:
        raise Invalid(f"a gradient begins and ends with a colour, as in {EXAMPLE}")


def _is_opening(item: str) -> bool:
    """Whether the first item says how the gradient lies, and is not a colour."""
    first = item.partition(" ")[0]
    is_angle = ANGLE.search(item.partition("(")[0])  # and not a colour's hue
    return bool(first in OPENING_WORDS or LENGTH.fullmatch(first) or is_angle)


def _without_pixels(text: str, context: ReadContext) -> str:
    """Pixels would mean more or less at another size."""
    shorter = min(context.picture_size)
    return PIXELS.sub(lambda found: f"{100 * to_number(found['amount']) / shorter:.10g}vmin", text)


def read_gradient(value: str, context: ReadContext) -> Gradient:
    if len(value) > limits.GRADIENT_LENGTH:
        raise Invalid(f"a gradient takes at most {limits.GRADIENT_LENGTH:,} characters")
    text = _without_pixels(" ".join(value.strip(AROUND_A_COLOR).lower().split()), context)
    found = re.fullmatch(FUNCTION, text)
    if not found or "gradient" in found["list"]:
        raise Invalid(f"expected one gradient, such as {EXAMPLE}; not {shown(value)}")
    items = [item.strip() for item in split_outside_brackets(found["list"], ",")]
    opening = items.pop(0) if items and _is_opening(items[0]) else ""
    mixing = MIXING.search(opening)
    usual_space = "oklab" if NEWER_COLOR.search(text) else "srgb"
    words = MIXING.sub("", opening).split()
    stops = [stop for item in items for stop in _stops(item, context)]
    _check_stops(stops)
    return Gradient(
        written=text,
        shape=_linear(words, context) if found["kind"] == "linear" else _radial(words),
        stops=tuple(stops),
        space=to_name(mixing["space"], SPACES) if mixing else usual_space,
        hue=(mixing and mixing["hue"]) or "shorter",
        repeats=bool(found["repeating"]),
    )
