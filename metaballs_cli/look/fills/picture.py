"""A gradient, a picture or a video that shows through the blobs."""

import numpy as np

from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import Coverage
from metaballs_cli.look.fills import Fill
from metaballs_cli.look.fills.bands import BandsFill
from metaballs_cli.look.fills.outline import OutlineFill
from metaballs_cli.look.frames import ALPHA_SHIFT, OPAQUE, ColorFrame, Frame, unpack
from metaballs_cli.look.scenery import pictures_of
from metaballs_cli.scene.backgrounds import Scenery
from metaballs_cli.scene.bands import Bands
from metaballs_cli.scene.color import WHITE

SHADES_OF_AN_EDGE = 32  # no palette limits them


class Silhouette(Fill):
    """Whatever the style would cover, in white on a clear ground."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout, SHADES_OF_AN_EDGE)
        self._draws_lines = self.scene.style_traits.draws_lines
        self._fill = (OutlineFill if self._draws_lines else BandsFill)(layout, SHADES_OF_AN_EDGE)
        self.margin = self._fill.margin

    def draw(self, coverage: Coverage, bands: Bands) -> Frame:
        is_covered = bands.levels[0] == 0 and not self._draws_lines and not self.scene.motion_traits.floods
        whites = Bands(bands.levels, (WHITE,) * len(bands.levels), WHITE.with_alpha(255 if is_covered else 0))
        return self._fill.draw(coverage if self._draws_lines else coverage.outermost(), whites)


class PictureFill(Silhouette):
    needs_alpha = True
    true_color = True
    flat = False

    def __init__(self, layout: Layout, scenery: Scenery) -> None:
        super().__init__(layout)
        self._pictures = pictures_of(self.scene, scenery, key="fill")
        self.reads_video = self._pictures.is_video
        self._has_alpha = scenery.alphas != {255}

    def draw(self, coverage: Coverage, bands: Bands) -> Frame:
        picture = self._pictures.picture(coverage.field.number)
        silhouette = super().draw(coverage, bands)
        box = silhouette.box if silhouette.has_clear_ground else silhouette.whole
        whites = silhouette.colors(box)
        behind = picture[box.slices]
        pixels = behind & whites  # white keeps every bit of a colour, and opaque every bit of an alpha
        if self._has_alpha:
            unpack(pixels)[..., 3] = (behind >> ALPHA_SHIFT) * (whites >> ALPHA_SHIFT) // 255
        np.copyto(pixels, 0, where=(pixels & OPAQUE) == 0)
        return ColorFrame(coverage.size, box, pixels, outside=0)

    def close(self) -> None:
        self._pictures.close()
