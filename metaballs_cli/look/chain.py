"""A scene's look: the stages that turn a field into a frame."""

from metaballs_cli.engine.fields import Field
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.coverage import EDGE_STEPS
from metaballs_cli.look.frames import Frame
from metaballs_cli.look.style import style_of
from metaballs_cli.scene.bands import Bands, alphas


class Look:
    def __init__(self, layout: Layout, edge_steps: int = EDGE_STEPS) -> None:
        scene = layout.scene
        self._style = style_of(layout, edge_steps)
        self.needs = self._style.needs
        self.transparent = alphas(scene) != {255}
        self.true_color = self._style.true_color or scene.glow
        self.flat = self._style.flat and not scene.glow
        self._glow = None
        if scene.glow:
            from metaballs_cli.look.glow import Glow

            self._glow = Glow(scene)

    @property
    def channels(self) -> int:
        return 4 if self.transparent else 3

    @property
    def one_palette(self) -> bool:
        return not self.true_color and self._style.fixed_palette

    def bands(self, number: int) -> Bands:
        return self._style.inks(number)

    def shade(self, field: Field) -> Frame:
        frame = self._style.shade(field)
        return self._glow.behind(frame, self._style.background(field.number)) if self._glow else frame
