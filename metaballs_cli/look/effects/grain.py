"""Film grain over the finished picture. It stands still, so only what moves is stored again."""

from functools import lru_cache
from random import Random
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Box, Colors, Indices, look_up, resized
from metaballs_cli.look.frames import FAINTEST, PACKED, ColorFrame, Frame
from metaballs_cli.look.imaging import brightened, colors_in, copy_where
from metaballs_cli.look.stages import Effect
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.seeds import Chance

MOST_GRAINS = 1080  # along the shorter side; a larger picture has larger grains
FULL_SPREAD = 24  # the standard deviation at full strength, in levels
GREY = 0x010101  # one level of red, green and blue, packed
BELL = np.array([NormalDist().inv_cdf((rank + 0.5) / 256) for rank in range(256)])  # turns even chances into normal


def _ranks(scene: Scene) -> Indices:
    """How light each pixel's grain is, as an index into BELL."""
    shrink = min(1, MOST_GRAINS / min(scene.size))
    width, height = (round(side * shrink) for side in scene.size)
    noise = Random(Chance(scene.seed)()).randbytes(width * height)
    ranks = np.frombuffer(noise, np.uint8).reshape(height, width)
    if shrink == 1:
        return ranks
    around = 2  # grains that resampling reads beyond a side
    tiled = np.pad(ranks, around, mode="wrap")
    larger = resized(tiled, scene.size, (around, around, around + width, around + height))
    return (larger + 0.5).clip(0, 255).astype(np.uint8)


class Grains(NamedTuple):
    """The levels that each pixel gains and loses, packed, with none for alpha.

    Film's noise grows as the square root of the light, which is very nearly the same number of sRGB levels everywhere.
    """

    gains: Colors
    losses: Colors

    def add(self, pixels: Colors, box: Box, *, out: Colors) -> None:
        """`pixels` and `out` cover `box`. Levels stop at black and white, and clear pixels stay as they are."""
        brightened(pixels, gains=self.gains[box.slices], losses=self.losses[box.slices], out=out)
        if pixels.min() < FAINTEST:
            copy_where(pixels < FAINTEST, pixels, out)


class Grain(Effect):
    true_color = True
    flat = False

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._ranks = _ranks(scene)
        # Unless a curve changes them, these are made once.
        self._grains = lru_cache(maxsize=1)(self._new_grains)
        self._ground = lru_cache(maxsize=1)(self._new_ground)

    def _new_grains(self, strength: float) -> Grains:
        changes = np.rint(BELL * strength * FULL_SPREAD)
        gains = changes.clip(min=0).astype(PACKED) * GREY
        losses = (-changes).clip(min=0).astype(PACKED) * GREY
        return Grains(look_up(gains, self._ranks), look_up(losses, self._ranks))

    def _new_ground(self, strength: float, color: int) -> Colors:
        shape = self._ranks.shape
        ground = np.empty(shape, PACKED)
        self._grains(strength).add(np.full(shape, color, PACKED), Box(0, 0, *self._scene.size), out=ground)
        return ground

    def develop(self, frame: Frame, number: int) -> Frame:
        strength = self._scene.grain.at(self._scene.moment(number))
        if frame.has_clear_ground or frame.box == frame.whole:
            box = frame.box
            pixels = np.empty(box.shape, PACKED)
        else:
            box = frame.whole
            pixels = self._ground(strength, frame.background).copy()
        if frame.box:
            self._grains(strength).add(colors_in(frame, frame.box), frame.box, out=pixels[frame.box.within(box)])
        return ColorFrame(frame.size, box, pixels, frame.background)
