"""What the stages of a look declare, and what they hand to each other.

A stage is made once for a scene. It then runs on several workers at once, so it changes neither itself nor its input.
"""

from typing import TYPE_CHECKING

from metaballs_cli.look.frames import Frame

if TYPE_CHECKING:
    from metaballs_cli.engine.tints import Tints
    from metaballs_cli.look.backdrop import Backdrop
    from metaballs_cli.look.coverage import Coverage
    from metaballs_cli.look.effects.blurring import Samples
    from metaballs_cli.look.wash import Wash


class Stage:
    """A stage overrides what is true of it, and `Look` adds that up for the engine and the encoders."""

    # What it needs from the engine.
    margin = 0  # pixels of field beyond the picture's sides, on top of the other stages' margins
    needs_height = False  # a smooth field with no upper limit, for lighting
    tints: Tints | None = None  # the colours that the balls carry

    # What it does with alpha.
    needs_alpha = False  # the fill must draw on a clear ground, so that the drawing's alpha says where the blobs are
    see_through = False  # it leaves part of the finished picture less than opaque

    # What it does to the frames.
    true_color = False  # it makes more colours than a palette holds
    flat = True  # it leaves mostly runs of one colour, which encoders treat differently

    reads_video = False  # which every process would have to decode for itself

    def close(self) -> None:
        """Stops any program that it reads from. It can still be used afterwards."""


class Finish(Stage):
    """Lights a drawing. This one is the flat finish, which leaves it as it is."""

    def light(self, drawing: Frame, coverage: Coverage, backdrop: Backdrop) -> Frame:
        return drawing


class Layers:
    """A drawing, and the washes that lie between it and the backdrop, the lowest first.

    Once the drawing is `blurred`, it is blank, and the last wash stands for it.
    """

    def __init__(self, drawing: Frame, washes: tuple[Wash, ...] = (), *, blurred: bool = False) -> None:
        self.drawing = drawing
        self.washes = washes
        self.blurred = blurred
        self.samples: dict[int, Samples] = {}  # of the drawing, by their cell, for effects to share

    def with_wash(self, wash: Wash) -> Layers:
        layers = Layers(self.drawing, (*self.washes, wash))
        layers.samples = self.samples
        return layers


class Effect(Stage):
    """Changes the drawing, adds a wash behind it, or changes the finished picture."""

    def apply(self, layers: Layers, number: int) -> Layers:
        """`number` is the frame's."""
        return layers

    def develop(self, frame: Frame, number: int) -> Frame:
        """The last step, once everything lies on the backdrop."""
        return frame
