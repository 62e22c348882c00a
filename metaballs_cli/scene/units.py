"""Values that have a unit: lengths and sizes in the picture, times and rates, and counts of bytes."""

import re
from collections.abc import Callable
from fractions import Fraction

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.times import MILLISECONDS, to_seconds
from metaballs_cli.scene.values import NUMBER_OR_TEXT, plain, row, to_number, to_whole, without_unit

type Size = tuple[int, int]  # width and height, in pixels
type Point = tuple[float, float]  # x and y, as shares of the picture
type Rectangle = tuple[float, float, float, float]  # x, y, width and height, as shares of the picture

NAMED_SIZES = {"4k": (3840, 2160), "8k": (7680, 4320)}
WIDTH_BY_HEIGHT = r"(?P<width>\d+) ?(?:px)?(?:\s*[x,\N{MULTIPLICATION SIGN}]\s*(?P<height>\d+) ?(?:px)?)?"
THOUSANDS = r"\d,\d{3}"  # 1,080 is hardly a picture one pixel wide
VIDEO_ROWS = r"(?P<rows>\d+)p"
VIDEO_RATIO = 16 / 9
RATIO = r"(?P<across>[\d.]+) ?: ?(?P<down>[\d.]+)"
RATIO_SHORTER_SIDE = 1080
SMALLEST_RATIO_TERM = 0.01
LARGEST_RATIO_TERM = 100  # 1280:720 may well mean pixels, as it does to ffmpeg
SIZE_FORMS = "WxH, one number for a square, a name such as 480p, 1080p, 4k or 8k, or a ratio such as 9:16"
PIXELS_ADVICE = '. It is a share of the picture; for pixels write "16px", or give a path units = "pixels"'
THINNEST_BOX = 0.001
ROUNDING_SLACK = 1e-9  # shares that add up to 1 on paper may be just over it as floats

LOWEST_RATE = 0.01
LARGEST_RATE_TERM = 10**9  # above or below the stroke in 30000/1001
LARGEST_DENOMINATOR = 100_000  # in the fraction that a decimal is taken to mean

BYTE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
MOST_BYTES = 10**12


class HalfLife(float):
    """A decay given as the seconds that a trail takes to halve."""


def _width(size: Size) -> int:
    return size[0]


def _height(size: Size) -> int:
    return size[1]


def length(low: float, high: float, *, side: Callable[[Size], int] = min) -> ValueKind:
    """A share of one side of the picture, by default the shorter. It may be written as "16px" or "25%"."""

    def read(value: object, context: ReadContext) -> float:
        percent = without_unit(value, "%")
        if percent is not None:
            return to_number(percent, low * 100, high * 100) / 100
        pixels = without_unit(value, "px")
        if pixels is not None:
            value = pixels
        elif not context.in_pixels:
            return to_number(value, low, high, advice=PIXELS_ADVICE)
        full = side(context.picture_size)
        return to_number(value, low * full, high * full, advice=" (in pixels)") / full

    return ValueKind(read=read, write=plain, schema=NUMBER_OR_TEXT, metavar="SHARE", limits=(low, high))


ACROSS = length(-limits.COORDINATE, limits.COORDINATE, side=_width)
DOWN = length(-limits.COORDINATE, limits.COORDINATE, side=_height)
POINT = row("X,Y", (ACROSS, DOWN))
_ANY_RECTANGLE = row("X,Y,W,H", (ACROSS, DOWN, ACROSS, DOWN))


def _read_rectangle(value: object, context: ReadContext) -> Rectangle:
    x, y, width, height = _ANY_RECTANGLE.read(value, context)
    is_inside = min(x, y) >= 0 and max(x + width, y + height) <= 1 + ROUNDING_SLACK
    if not is_inside or min(width, height) < THINNEST_BOX:
        raise Invalid(f"must be a box inside the picture, such as 0.5,0,0.5,1 for the right half; not {shown(value)}")
    return x, y, width, height


def _even(side: float) -> int:
    """The nearest even number, which video needs."""
    return 2 * round(side / 2)


def _size_in_ratio(across: str, down: str) -> Size:
    advice = f" in a ratio; for pixels write {across}x{down}"
    width, height = (to_number(term, SMALLEST_RATIO_TERM, LARGEST_RATIO_TERM, advice) for term in (across, down))
    scale = RATIO_SHORTER_SIDE / min(width, height)
    return _even(width * scale), _even(height * scale)


def _written_size(value: object) -> Size:
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip().lower()
    if text in NAMED_SIZES:
        return NAMED_SIZES[text]
    if found := re.fullmatch(VIDEO_ROWS, text):
        rows = to_whole(found["rows"], 2, limits.SIDE)
        return _even(rows * VIDEO_RATIO), _even(rows)
    if found := re.fullmatch(RATIO, text):
        return _size_in_ratio(found["across"], found["down"])
    if re.fullmatch(THOUSANDS, text):
        raise Invalid(f"write {text.replace(',', '')} for a square, or {text.replace(',', 'x')} for a strip")
    if found := re.fullmatch(WIDTH_BY_HEIGHT, text):
        width = to_whole(found["width"], 1, limits.SIDE)
        return width, to_whole(found["height"] or width, 1, limits.SIDE)
    raise Invalid(f"expected {SIZE_FORMS}; not {shown(value)}")


def to_size(value: object) -> Size:
    width, height = _written_size(value)
    if max(width, height) > limits.SIDE:
        raise Invalid(f"{width}x{height} is over the limit of {limits.SIDE:,} pixels a side")
    if width * height > limits.PIXELS:
        raise Invalid(f"{width}x{height} is over the limit of {limits.PIXELS:,} pixels")
    return width, height


def _write_size(size: Size) -> str:
    width, height = size
    return f"{width}x{height}"


def to_fraction(number: float) -> Fraction:
    """The fraction that was meant: 1/10 for 0.1."""
    return Fraction(number).limit_denominator(LARGEST_DENOMINATOR)


def _read_rate(value: object, _: ReadContext) -> Fraction:
    if isinstance(value, str) and "/" in value:
        frames, seconds = value.split("/", 1)
        value = to_whole(frames, 1, LARGEST_RATE_TERM) / to_whole(seconds, 1, LARGEST_RATE_TERM)
    return to_fraction(to_number(value, LOWEST_RATE, limits.FPS))


def _write_rate(rate: Fraction) -> float | str:
    """12.5 where three decimals are exact, and otherwise 30000/1001."""
    if round(rate, 3) == rate:
        return plain(float(rate))
    return str(rate)


def _read_seconds(value: object, _: ReadContext) -> float:
    return to_seconds(value, low=1 / MILLISECONDS)


def _read_decay(value: object, context: ReadContext) -> float:
    if without_unit(value, "s") is not None:
        return HalfLife(_read_seconds(value, context))
    return to_number(value, 0, limits.DECAY, advice="; a half-life needs its unit, as in 0.1s")


def _write_decay(decay: float) -> float | str:
    return f"{plain(decay)}s" if isinstance(decay, HalfLife) else plain(decay)


def _read_byte_count(value: object, _: ReadContext) -> int:
    found = re.fullmatch(r"(?P<amount>[\d.]+)\s*(?P<unit>[kmg]i?|)b?", str(value).strip().lower())
    if not found:
        raise Invalid(f"expected a size such as 256KB, 256KiB or 10MB, not {shown(value)}")
    count = to_number(found["amount"]) * BYTE_UNITS[found["unit"]]
    count = round(count, 3)  # or a rounding error just below a whole number would cost a byte
    return int(to_number(count, 1, MOST_BYTES))


RECTANGLE = _ANY_RECTANGLE._replace(read=_read_rectangle)
SIZE = ValueKind(
    read=lambda value, _: to_size(value), write=_write_size, schema={"type": ["string", "integer"]}, metavar="WxH"
)
RATE = ValueKind(read=_read_rate, write=_write_rate, schema=NUMBER_OR_TEXT, metavar="RATE")
SECONDS = ValueKind(read=_read_seconds, write=plain, schema=NUMBER_OR_TEXT, metavar="SECONDS")
DECAY = ValueKind(read=_read_decay, write=_write_decay, schema=NUMBER_OR_TEXT, metavar="SHARE")
BYTE_COUNT = ValueKind(read=_read_byte_count, schema=NUMBER_OR_TEXT, metavar="BYTES")
