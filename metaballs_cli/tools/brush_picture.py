"""A brush from above, beside its profile."""

import numpy as np
from PIL import Image, ImageDraw

from metaballs_cli.arrays import Floats
from metaballs_cli.engine.brushes import Body
from metaballs_cli.tools.canvas import CURVE_COLOR, FAINT, FONT, INK, PAPER, one_line

PANEL = 256  # the side of each of the two squares
MARGIN = 36
TITLE_LETTERS = 36  # as many as fit above a panel
PAST_THE_RIM = 1.001  # radii, so that a brush that ends in a step shows it

# The plot is drawn larger and then reduced, as Pillow draws lines without smoothing. These are in its own pixels.
OVERSAMPLING = 4
PLOT = PANEL * OVERSAMPLING
GRID_LINES = 5
GRID_WIDTH = OVERSAMPLING
CURVE_WIDTH = 2 * OVERSAMPLING


def _from_above(body: Body) -> Image.Image:
    pixel = 2 * max(body.extent()) / PANEL
    centres = (np.arange(PANEL, dtype=np.float32) + 0.5 - PANEL / 2) * pixel
    heights = body.heights(centres, centres[:, None])
    return Image.fromarray(np.rint(255 * heights).astype(np.uint8))


def _profile(body: Body) -> Floats:
    """The heights from rim to rim, along the body's length."""
    along = np.linspace(-PAST_THE_RIM, PAST_THE_RIM, PANEL, dtype=np.float32) * body.radius
    return body._replace(angle=0).heights(along, np.zeros_like(along))


def _plot(heights: Floats) -> Image.Image:
    """Every line keeps half its width from the edge, so that none is cut."""
    plot = Image.new("RGB", (PLOT, PLOT), PAPER)
    draw = ImageDraw.Draw(plot)
    last = PLOT - 1
    for place in np.linspace(GRID_WIDTH / 2, last - GRID_WIDTH / 2, GRID_LINES).tolist():
        draw.line([(place, 0), (place, PLOT)], FAINT, GRID_WIDTH)
        draw.line([(0, place), (PLOT, place)], FAINT, GRID_WIDTH)
    x = np.linspace(0, PLOT, len(heights))
    y = CURVE_WIDTH / 2 + (1 - heights) * (last - CURVE_WIDTH)
    draw.line(list(zip(x.tolist(), y.tolist(), strict=True)), CURVE_COLOR, CURVE_WIDTH, joint="curve")
    return plot.reduce(OVERSAMPLING)


def brush_picture(body: Body, name: str, peak: float) -> Image.Image:
    body = body._replace(radius=1)  # it fills its panel at any size, even none
    picture = Image.new("RGB", (2 * PANEL + 3 * MARGIN, PANEL + 2 * MARGIN), PAPER)
    plot_left = PANEL + 2 * MARGIN
    bottom = MARGIN + PANEL
    picture.paste(_from_above(body), (MARGIN, MARGIN))
    picture.paste(_plot(_profile(body)), (plot_left, MARGIN))
    draw = ImageDraw.Draw(picture)

    def label(text: str, x: float, y: float, *, anchor: str) -> None:
        draw.text((x, y), text, fill=INK, font=FONT, anchor=anchor)

    # Each a little way off the panels.
    above = MARGIN - 8
    beside = plot_left - 4
    below = bottom + 6
    label(one_line(name)[-TITLE_LETTERS:], MARGIN, above, anchor="ls")
    label("profile through the centre", plot_left, above, anchor="ls")
    label(f"{peak:.3g}", beside, MARGIN, anchor="rt")
    label("0", beside, bottom, anchor="rs")
    label("rim", plot_left, below, anchor="lt")
    label("centre", plot_left + PANEL / 2, below, anchor="mt")
    label("rim", plot_left + PANEL, below, anchor="rt")
    return picture
