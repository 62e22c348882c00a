"""The materials, each as a lit sphere. Their numbers were tuned by eye, and mean nothing outside their function.

Directions are as `facing` takes them: a tilt away from the viewer, and a turn from the light's side, in degrees.
"""

import math
from functools import cache

import numpy as np

from metaballs_cli.arrays import Floats, smoothstep
from metaballs_cli.look.finishes.shading import Shading
from metaballs_cli.look.finishes.sphere import facing

KEY_TILT = 48  # of the main light
FAR_SIDE = 180
CHANNEL_SPLITS = np.array([1, 0, -1], np.float32)[:, None, None]  # which way red, green and blue are moved
FAINTEST_LIGHT = 1e-6  # to divide by
FILM_COLORS = ((1, 0.93, 0.9), (1, 0.74, 0.88), (0.8, 0.74, 1), (0.62, 0.88, 1), (0.76, 1, 0.93), (1, 0.96, 0.8))
PEARL_SHADE = np.array([1, 1, 0.65], np.float32)[:, None, None]  # what shade takes of each channel: it is lilac


def _rim() -> Floats:
    """0 in the middle, and 1 at the edge."""
    return 1 - facing(0)


def _spot(tilt: float, around: float = 0, *, width: float) -> Floats:
    """A soft highlight, which falls to about a third `width` degrees from its middle."""
    exponent = (facing(tilt, around) - 1) * (2 / math.radians(width) ** 2)
    spot: Floats = np.exp(exponent.clip(-30, 0))  # any fainter, and multiplying would be slow
    return spot


def _key_light(depth: float) -> Floats:
    """Light that wraps all the way round. It is 1 where the surface faces the viewer, and `depth` less opposite."""
    wrapped = ((facing(KEY_TILT) + 1) / 2) ** 2
    head_on = ((math.cos(math.radians(KEY_TILT)) + 1) / 2) ** 2
    light: Floats = 1 + depth * (wrapped / head_on - 1)
    return light


def _bounce() -> Floats:
    """What comes back from the floor, near the rim that is away from the light."""
    bounce: Floats = smoothstep(0.15, 0.8, _rim()) * smoothstep(0.1, 1, facing(90, FAR_SIDE))
    return bounce


def _softbox() -> Floats:
    """The main light's mirror image: a rounded window that curves with the surface."""
    along = facing(90) - 0.56
    across = facing(90, 90)
    along += 0.55 * across * across
    distance = np.cbrt(np.abs(along / 0.135) ** 3 + np.abs(across / 0.29) ** 3)
    window: Floats = smoothstep(1.25, 0.7, distance) * (0.86 + along).clip(0, 1)
    return window


@cache
def _goo() -> Shading:
    body = Shading.diffuse(_key_light(depth=0.62) + 0.5 * _bounce())
    sky = smoothstep(0.35, 1, _rim()) * (0.2 + 0.16 * facing(90))
    floor = 0.2 * smoothstep(0.86, 0.96, facing(62, FAR_SIDE)) * smoothstep(0.3, 0.5, _rim())
    return body.under(sky).under(floor).under(0.22 * _spot(32, width=26)).under(_softbox())


def _mirrored(tilt: float, around: float) -> Floats:
    """The cosine of the angle between a direction and what the surface mirrors."""
    return 2 * facing(0) * facing(tilt, around) - math.cos(math.radians(tilt))


@cache
def _chrome() -> Shading:
    """It mirrors a studio: a bright wall over a dark horizon, and lights whose edges split into colours."""
    across = _mirrored(90, 115)
    height = _mirrored(76, 25) + 0.06 * np.sin(4 * across + 0.6)
    wall = smoothstep(-0.24, -0.12, height) * (0.98 - 0.8 * smoothstep(-0.15, 0.95, height))
    floor = 0.85 * smoothstep(-0.3, -1.05, height)
    light = 0.04 + wall + floor
    light += (0.3 - light) * 0.8 * smoothstep(0.3, 0.6, _rim())
    body = Shading.diffuse(light)

    split = height + 0.02 * CHANNEL_SPLITS
    haze = 0.85 * smoothstep(-0.24, -0.12, split) * smoothstep(0.5, -0.2, split)
    strip = 0.8 * smoothstep(-0.62, -0.5, split) * smoothstep(-0.38, -0.5, split) * smoothstep(-0.7, 0.5, across)
    rim_light = smoothstep(0.45, 0.85, _rim()) * (0.5 + 0.4 * facing(90) ** 2)
    lights = 1 - (1 - haze) * (1 - strip) * (1 - rim_light)
    brightest = lights.max(axis=0)
    window = smoothstep(0.1, 0.7, _softbox())
    return body.under(brightest, lights / (brightest + FAINTEST_LIGHT)).under(window)


def gloss(metal: float) -> Shading:
    return _goo().toward(_chrome(), metal) if metal else _goo()


def clay() -> Shading:
    light = _key_light(depth=0.5) + 0.14 * _bounce() - 0.08 * _rim() ** 2
    return Shading.diffuse(light).under(0.17 * _spot(KEY_TILT, width=30))


def _film(turns: Floats) -> Floats:
    """Planes of red, green and blue, going round FILM_COLORS."""
    stops = np.arange(len(FILM_COLORS)) / len(FILM_COLORS)
    return np.array([np.interp(turns, stops, levels, period=1) for levels in np.transpose(FILM_COLORS)], np.float32)


def pearl() -> Shading:
    """A satin mirror, under a thin film whose colour turns as the surface does."""
    rim = _rim()
    height = _mirrored(70, 10)
    film = _film(0.95 * np.sqrt(rim) + 0.3 * facing(90, 60) - 0.1 * height)
    dark_ring = smoothstep(0.4, -0.25, height) * smoothstep(-1.05, -0.35, height)
    shade = (1 - _key_light(depth=0.2) + 0.42 * dark_ring - 0.16 * _bounce()).clip(0, 1)
    body = Shading.diffuse(_key_light(depth=0.4) - 0.35 * dark_ring + 0.3 * _bounce())
    lustre = body.under(0.72 * smoothstep(-0.25, 0.25, rim), film * (1 - shade * PEARL_SHADE))
    halo = 0.5 * _spot(32, width=20)
    return lustre.under(0.4 * _bounce()).under(0.35 * smoothstep(0.6, 0.95, rim)).under(halo).under(0.9 * _softbox())


def glass(tinting: float) -> tuple[Shading, Floats]:
    """Its shading and its opacity. It is thickest to look through near the rim, and gathers light on the far side.

    `tinting` is how much of its colour it has, from 0 to 1. The reflections do not depend on that.
    """
    rim = _rim()
    toward_light = facing(90)
    gathered = _spot(52, FAR_SIDE, width=26)
    dark_ring = smoothstep(0.2, 0.55, rim) * (0.55 + 0.45 * toward_light).clip(0, 1)
    tint = tinting * (0.13 + 0.45 * smoothstep(0.05, 0.75, rim) + 0.25 * gathered)
    body = Shading.diffuse(1 - 0.5 * dark_ring + 0.5 * gathered)

    bright_rim = smoothstep(0.55, 0.8, rim) * (0.3 + 0.65 * toward_light**2).clip(0, 1)
    reflections = (bright_rim, _softbox(), 0.1 * _spot(35, width=28), 0.22 * gathered, 0.6 * _spot(44, 170, width=6))
    clear: Floats = np.prod([1 - reflection for reflection in reflections], axis=0)
    opacity = 1 - clear * (1 - tint)
    return body.under((1 - clear) / opacity), opacity
