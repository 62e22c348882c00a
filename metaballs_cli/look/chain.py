"""A scene's look: the stages that turn a field into a frame."""

from functools import partial

from metaballs_cli.engine.fields import Field, Needs
from metaballs_cli.engine.layout import Layout
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.coverage import EDGE_STEPS, Contours, Coverage
from metaballs_cli.look.cutout import as_layer, cutter_of, with_holes
from metaballs_cli.look.fills import Fill
from metaballs_cli.look.frames import Frame
from metaballs_cli.look.stages import Effect, Layers
from metaballs_cli.scene.bands import Bands, bands_of
from metaballs_cli.scene.model import Scene
lazy from metaballs_cli.look.compose import blobs_of, composed
lazy from metaballs_cli.look.effects.blur import Blur
lazy from metaballs_cli.look.effects.glow import Glow
lazy from metaballs_cli.look.effects.grain import Grain
lazy from metaballs_cli.look.effects.shadow import Shadow
lazy from metaballs_cli.look.fills.dither import DitherFill
lazy from metaballs_cli.look.fills.picture import PictureFill


def _fill_of(layout: Layout, edge_steps: int) -> Fill:
    scene = layout.scene
    if scene.fill:
        return PictureFill(layout, scene.fill)
    if scene.dithers:
        return DitherFill(layout, edge_steps)
    return scene.style_traits.load()(layout, edge_steps)


def _effects_of(scene: Scene) -> list[Effect]:
    """In the order that they apply. Each is imported only when a scene asks for it."""
    effects: list[Effect] = []
    if "shadow" in scene.effects:
        effects.append(Shadow(scene))
    if "glow" in scene.effects:
        effects.append(Glow(scene))
    if "blur" in scene.effects:
        effects.append(Blur(scene))
    if "grain" in scene.effects:
        effects.append(Grain(scene))
    return effects


class Look:
    def __init__(self, layout: Layout, edge_steps: int = EDGE_STEPS) -> None:
        self._scene = layout.scene
        self._curves = bands_of(self._scene)
        self._contours = Contours(layout)
        self._fill = _fill_of(layout, edge_steps)
        self._finish = self._fill.finish()
        self._effects = _effects_of(self._scene)
        in_front = [self._contours, self._fill, self._finish, *self._effects]
        self._backdrop = Backdrop(
            self._scene,
            fixed_color=self._fill.own_background,
            apart=any(stage.needs_alpha for stage in in_front),
        )
        self._cutter = cutter_of(layout, self._fill) if self._backdrop.has_holes else None

        stages = [*in_front, self._backdrop]
        self.needs = Needs(
            margin=sum(stage.margin for stage in stages),
            thresholds=self._curves.levels if self._scene.style_traits.takes_colors else (),
            height=any(stage.needs_height for stage in stages),
            tints=next((stage.tints for stage in stages if stage.tints), None),
        )
        self.transparent = any(stage.see_through for stage in stages)
        self.true_color = any(stage.true_color for stage in stages)
        self.reads_video = any(stage.reads_video for stage in stages)
        self.flat = all(stage.flat for stage in stages)

    @property
    def channels(self) -> int:
        return 4 if self.transparent else 3

    @property
    def one_palette(self) -> bool:
        """Whether every frame is a palette frame, and has the same palette."""
        return not self.true_color and self._fill.fixed_palette

    def bands(self, number: int) -> Bands:
        """The levels and colours that the fill draws one frame with, and the ground that it draws on."""
        return self._backdrop.bands(number)

    def close(self) -> None:
        self._fill.close()
        self._backdrop.close()

    def _composed(self, layers: Layers, coverage: Coverage) -> Frame:
        number = coverage.field.number
        if not self._cutter:
            return composed(layers, self._backdrop, number)
        hiding = Layers(as_layer(self._cutter.draw(coverage, self._backdrop.hiding_bands(number))))
        for effect in self._effects:  # a blur softens the holes too
            hiding = effect.apply(hiding, number)
        cut = partial(with_holes, drawing=blobs_of(layers), hiding=blobs_of(hiding))
        return composed(layers, self._backdrop.changed(cut, number), number)

    def shade(self, field: Field) -> Frame:
        self._backdrop.read_ahead(field.number)
        bands = self.bands(field.number)
        coverage = self._contours.measure(field, bands.levels)
        drawing = self._fill.draw(coverage, bands)
        if self._backdrop.apart:
            drawing = as_layer(drawing)
        layers = Layers(self._finish.light(drawing, coverage, self._backdrop))
        for effect in self._effects:
            layers = effect.apply(layers, field.number)
        frame = self._composed(layers, coverage) if self._backdrop.apart else layers.drawing
        for effect in self._effects:
            frame = effect.develop(frame, field.number)
        return frame
