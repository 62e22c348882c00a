"""What lies behind everything."""

from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np

from metaballs_cli.arrays import Colors
from metaballs_cli.look.frames import PACKED, packed
from metaballs_cli.look.stages import Stage
from metaballs_cli.scene.bands import Bands, alphas, background_alphas, bands_of, blob_alphas, cuts, cutting_alphas
from metaballs_cli.scene.color import CLEAR, Color
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.look.scenery import pictures_of


class Backdrop(Stage):
    """A colour or a picture behind everything.

    The fill usually draws straight onto a colour, which keeps a palette frame as it is. If the drawing is kept `apart`,
    the fill draws on a clear ground and the backdrop is put behind it at the end. `fixed_color` replaces the scene's.
    """

    def __init__(self, scene: Scene, *, fixed_color: Color | None, apart: bool) -> None:
        self._scene = scene
        self._curves = bands_of(scene)
        self._fixed_color = fixed_color
        self._pictures: Callable[[int], Colors] | None = None
        self._scenery = None
        if scene.scenery:
            self._scenery = pictures_of(scene, scene.scenery, key="background")
            self._pictures = self._scenery.picture
            self.reads_video = self._scenery.is_video

        can_show = background_alphas(scene) != {0}
        has_sheer_colors = can_show and not scene.cutout and bool(blob_alphas(scene) - {0, 255})
        # The colours that balls carry are not in the bands, so they cannot be laid over the background beforehand.
        self.apart = apart or bool(scene.scenery) or (has_sheer_colors and scene.style_traits.colors_balls)
        self._blends_beforehand = has_sheer_colors and not self.apart
        self._cutting = [cuts(color, scene) for color in self._curves.colors]
        self.has_holes = self.apart and can_show and bool(cutting_alphas(scene) - {255})
        self.true_color = self.apart
        self.flat = not scene.scenery
        self.see_through = alphas(scene) != {255}

    def color(self, number: int) -> Color:
        """Where there is a picture, this only stands for it."""
        if self._fixed_color:
            return self._fixed_color
        moment = self._scene.moment(number)
        color = self._curves.background.at(moment)
        if color.alpha:
            return color
        # A clear background takes the edge's colour, or players that subsample colour would draw a dark fringe.
        return self._curves.at(moment).colors[0].with_alpha(0)

    def picture(self, number: int) -> Colors | None:
        """The whole picture, only to be read, if the backdrop is more than one colour."""
        return self._pictures(number) if self._pictures else None

    def changed(self, change: Callable[[Colors], Colors], number: int) -> Backdrop:
        """A backdrop for that one frame, whose picture is what `change` makes of this one's."""
        picture = self.picture(number)
        if picture is None:
            width, height = self._scene.size
            picture = np.full((height, width), packed(self.color(number)), PACKED)
        changed = change(picture)
        other = copy(self)
        other._pictures = lambda _: changed
        return other

    def read_ahead(self, number: int) -> None:
        """Takes a video's frame as a thread begins on it, while the threads are still nearly in order."""
        if self._scenery:
            self._scenery.picture(number)

    def close(self) -> None:
        if self._scenery:
            self._scenery.close()

    def bands(self, number: int) -> Bands:
        """The levels and colours that the fill draws one frame with, and the ground that it draws on."""
        return self._constant_bands or self._bands_at(number)

    @cached_property
    def _constant_bands(self) -> Bands | None:
        return self._bands_at(0) if self._curves.are_constant else None

    def _bands_at(self, number: int) -> Bands:
        if not self._blends_beforehand:
            return self._on_ground(self._curves.at(self._scene.moment(number)), number)
        background = self.color(number)
        return self._recolored(lambda color, cuts: color if cuts else color.over(background), number)

    def hiding_bands(self, number: int) -> Bands:
        """The same, with each colour as opaque as it is to the backdrop: one that cuts lets none of it through."""
        return self._recolored(lambda color, cuts: color.with_alpha(255) if cuts else color, number)

    def _recolored(self, change: Callable[[Color, bool], Color], number: int) -> Bands:
        """`change` is given each colour, and whether it cuts."""
        moment = self._scene.moment(number)
        pairs = zip(self._curves.colors, self._cutting, strict=True)
        colors = tuple(constant(change(color.at(moment), cuts)) for color, cuts in pairs)
        return self._on_ground(self._curves._replace(colors=colors).at(moment), number)

    def _on_ground(self, bands: Bands, number: int) -> Bands:
        return bands._replace(background=self._ground(bands, number))

    def _ground(self, bands: Bands, number: int) -> Color:
        """The colour that the fill draws on."""
        traits = self._scene.style_traits
        # A flood begins and ends empty, so there a threshold of 0 is only the liquid's very edge.
        reached_everywhere = 0 if self._scene.motion_traits.floods else bands.levels.count(0)
        if reached_everywhere and traits.takes_colors and not traits.draws_lines:
            return bands.colors[reached_everywhere - 1]
        return CLEAR if self.apart else self.color(number)
