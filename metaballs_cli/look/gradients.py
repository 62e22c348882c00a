"""Drawing a CSS gradient, as browsers do."""

import math
from itertools import pairwise

import numpy as np
lazy import coloraide

from metaballs_cli.arrays import ONE, Colors, Floats, Size, strips
from metaballs_cli.look import bayer
from metaballs_cli.look.frames import PACKED, TINY_ALPHA, unpack
from metaballs_cli.scene.clock import Moment
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.gradients import Gradient, Linear, Radial
from metaballs_cli.scene.model import Scene

SHADES = 1 << 14  # along the gradient: several to a pixel
STEPS_A_LEG = 64  # straight pieces that stand for a curved way from one colour to the next
SHORTEST = 1e-3  # pixels, for a radius or a repeat of none


def _pixel_centers(size: Size) -> tuple[Floats, Floats]:
    width, height = size
    return np.arange(width, dtype=np.float32) + 0.5, np.arange(height, dtype=np.float32)[:, None] + 0.5


def _along_line(line: Linear, size: Size, moment: Moment) -> tuple[Floats, float]:
    """How many pixels along the gradient each pixel lies, and the gradient's length."""
    width, height = size
    angle = math.radians(line.angle.at(moment))
    if line.to_corner:  # the middle colour joins the other two corners
        angle = math.atan2(math.sin(angle) * height, math.cos(angle) * width)
    rightward = math.sin(angle)
    downward = -math.cos(angle)
    length = abs(width * rightward) + abs(height * downward)
    x, y = _pixel_centers(size)
    return (x - width / 2) * rightward + ((y - height / 2) * downward + length / 2), length


def _radii(rings: Radial, size: Size, center: list[float]) -> list[float]:
    if rings.radii:
        given = [rings.radii[0], rings.radii[-1]]
        return [radius.in_pixels(along=side, shorter=min(size)) for radius, side in zip(given, size, strict=True)]
    choose = min if rings.reach.startswith("closest") else max
    to_sides = [choose(abs(place), abs(side - place)) for place, side in zip(center, size, strict=True)]
    to_corner = rings.reach.endswith("corner")
    if rings.is_circle:
        return [math.hypot(*to_sides) if to_corner else choose(to_sides)] * 2
    return [distance * math.sqrt(2) for distance in to_sides] if to_corner else to_sides


def _along_ray(rings: Radial, size: Size) -> tuple[Floats, float]:
    """The same, along the ray that runs from the centre to the right."""
    center = [place.in_pixels(along=side, shorter=min(size)) for place, side in zip(rings.center, size, strict=True)]
    across, down = (max(radius, SHORTEST) for radius in _radii(rings, size, center))
    x, y = _pixel_centers(size)
    return np.hypot(x - center[0], (y - center[1]) * (across / down)), across


def _positions(gradient: Gradient, *, length: float, shorter: int) -> list[float]:
    """Each stop's, in pixels. None lies before an earlier one, and colours that have none are spread evenly."""
    stops = gradient.stops
    known = {0: 0.0, len(stops) - 1: length}
    for index, stop in enumerate(stops):
        if stop.position is not None:
            known[index] = stop.position.in_pixels(along=length, shorter=shorter)
    indices = sorted(known)
    rising = np.maximum.accumulate([known[index] for index in indices])
    return [float(position) for position in np.interp(range(len(stops)), indices, rising)]


def _leg(start: Color, end: Color, gradient: Gradient) -> Floats:
    """Even steps from one colour to the next, as sRGB and alpha from 0 to 1."""
    ends: Floats = np.array([start, end]) / 255
    if gradient.space == "srgb":
        return ends
    colors = [coloraide.Color("srgb", channels[:3], channels[3]) for channels in ends.tolist()]
    between = coloraide.Color.interpolate(colors, space=gradient.space, hue=gradient.hue, out_space="srgb")
    steps = [between(step / STEPS_A_LEG) for step in range(STEPS_A_LEG + 1)]
    return np.array([[*step.coords(nans=False), step.alpha()] for step in steps]).clip(0, 1)


def _along_leg(steps: Floats, shares: Floats) -> Floats:
    """Mixed by their alphas, so that a clear colour lends none of its own."""
    weights = steps[:, 3] + TINY_ALPHA
    knots = np.linspace(0, 1, len(steps))
    weight = np.interp(shares, knots, weights)
    channels = [np.interp(shares, knots, steps[:, channel] * weights) / weight for channel in range(3)]
    return np.stack([*channels, weight - TINY_ALPHA], axis=-1)


def _shades(gradient: Gradient, positions: list[float], places: Floats, moment: Moment) -> Floats:
    """The colour at each place."""
    colors = {index: stop.color.at(moment) for index, stop in enumerate(gradient.stops) if stop.color}
    shades: Floats = np.tile(np.array(colors[0]) / 255, (len(places), 1))
    for before, after in pairwise(colors):
        start = positions[before]
        span = max(positions[after] - start, SHORTEST)
        within = (places >= start) & (places < positions[after])
        shares = (places[within] - start) / span
        if after - before > 1:  # a stop between them moves the halfway point
            halfway = min(max((positions[before + 1] - start) / span, SHORTEST), 1 - SHORTEST)
            shares **= math.log(0.5, halfway)
        shades[within] = _along_leg(_leg(colors[before], colors[after], gradient), shares)
        shades[places >= positions[after]] = np.array(colors[after]) / 255
    return shades


def _dithered(shades: Floats, entries: Floats) -> Colors:
    """Each pixel's shade. Whole levels alone would show as bands in a dark or gentle gradient."""
    # A shade's four channels are one 64-bit number, so that one look-up and one sum serve them all.
    fine = np.rint(shades * 255 * ONE).astype("<u2").view("<u8")[:, 0]
    height, width = entries.shape
    tile = (bayer.thresholds() * ONE).astype("<u2")
    band = np.tile(tile, (1, width // len(tile) + 1))[:, :width].repeat(4, axis=1).view("<u8")
    picture = np.empty(entries.shape, PACKED)
    for rows in strips(entries.shape):
        sums = fine.take(entries[rows].astype(np.intp), mode="clip")
        sums += band[np.arange(height)[rows] % len(tile)]
        unpack(picture)[rows] = (sums.view("<u2") // ONE).reshape(-1, width, 4)
    return picture


def drawn(gradient: Gradient, scene: Scene, number: int) -> Colors:
    """The whole picture at one frame, only to be read."""
    moment = scene.moment(number)
    shape = gradient.shape
    along, length = (
        _along_line(shape, scene.size, moment) if isinstance(shape, Linear) else _along_ray(shape, scene.size)
    )
    positions = _positions(gradient, length=length, shorter=min(scene.size))
    if gradient.repeats:
        along = (along - positions[0]) % max(positions[-1] - positions[0], SHORTEST) + positions[0]
    lowest = max(float(along.min()), positions[0] - 1)
    highest = max(min(float(along.max()), positions[-1] + 1), lowest + SHORTEST)
    shades = _shades(gradient, positions, np.linspace(lowest, highest, SHADES), moment)
    along -= lowest
    along *= (SHADES - 1) / (highest - lowest)
    along += 0.5
    picture = _dithered(shades, along.clip(0, SHADES - 1, out=along))
    picture.flags.writeable = False
    return picture
