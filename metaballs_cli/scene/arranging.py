"""Giving a set of colours their places: the background, then from the outside of a blob to its core."""

import math
from collections.abc import Sequence

from metaballs_cli.scene.color import BLACK, WHITE, Color, lightness, to_oklab

MOST_KEPT_WHOLE = 8  # with more, bands are too thin to tell apart
CHOSEN_BANDS = 5

# Lightness and distances are Oklab's, where black to white is 1.
LIGHTEST_DARK_GROUND = 0.45
DARKEST_LIGHT_GROUND = 0.88
CLEAR_EDGE = 0.12  # the distance from the background at which a blob's edge reads well
FAINTEST_EDGE = 0.05  # and that at which it shows at all
MADE_GROUND_LIGHTNESS = 0.2

# What a band of a long palette is chosen for, against being at its even step of lightness.
VIVIDNESS_WEIGHT = 0.8
HARMONY_WEIGHT = 0.35


def _distance(one: Color, other: Color) -> float:
    return math.dist(to_oklab(one), to_oklab(other))


def _shade_of(color: Color) -> Color:
    return color.blend(BLACK, 1 - MADE_GROUND_LIGHTNESS / lightness(color)).with_alpha(255)


def _background(colors: Sequence[Color]) -> Color:
    """The darkest, on which the rest glow. Pastels lie on their lightest, and mid-tones on a shade made for them."""
    darkest = min(colors, key=lightness)
    lightest = max(colors, key=lightness)
    has_dark = lightness(darkest) <= LIGHTEST_DARK_GROUND
    if len(colors) == 1:
        return WHITE if has_dark else _shade_of(darkest)
    if has_dark:
        return darkest
    if lightness(lightest) >= DARKEST_LIGHT_GROUND:
        return lightest
    return _shade_of(darkest)


def _merit(color: Color, *, wanted_lightness: float, beside: Color) -> float:
    lightness, *tint = to_oklab(color)
    vividness = math.hypot(*tint)
    clash = math.dist(tint, to_oklab(beside)[1:])
    return VIVIDNESS_WEIGHT * vividness - HARMONY_WEIGHT * clash - abs(lightness - wanted_lightness)


def _chosen(colors: list[Color], background: Color) -> list[Color]:
    """A run of vivid colours in even steps of lightness, each near in hue to the last. `colors` are in order."""
    candidates = [color for color in colors if _distance(color, background) >= CLEAR_EDGE]
    if len(candidates) < CHOSEN_BANDS:
        candidates = colors[-CHOSEN_BANDS:]
    first = lightness(candidates[0])
    last = lightness(candidates[-1])
    run = [background]
    for band in range(CHOSEN_BANDS):
        wanted = first + (last - first) * (band + 0.5) / CHOSEN_BANDS
        merits = {color: _merit(color, wanted_lightness=wanted, beside=run[-1]) for color in candidates}
        best = max(merits, key=merits.__getitem__)
        candidates.remove(best)
        run.append(best)
    return sorted(run[1:], key=colors.index)


def _with_clear_edge(colors: list[Color], background: Color) -> list[Color]:
    """The first colour that stands out from the background goes outermost."""
    edge = next((color for color in colors if _distance(color, background) >= FAINTEST_EDGE), colors[0])
    return [edge, *(color for color in colors if color != edge)]


def arranged(colors: Sequence[Color]) -> tuple[Color, list[Color]]:
    """The background and the bands, whatever order these different colours came in."""
    background = _background(colors)
    bands = [color for color in colors if color != background]
    bands.sort(key=lambda color: abs(lightness(color) - lightness(background)))
    if len(colors) > MOST_KEPT_WHOLE:
        bands = _chosen(bands, background)
    return background, _with_clear_edge(bands, background)
