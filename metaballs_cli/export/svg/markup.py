"""What a still SVG and an animated one write alike."""

from metaballs_cli.arrays import Size
from metaballs_cli.export.metadata import as_xmp
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import to_hex
from metaballs_cli.scene.model import Scene
from metaballs_cli.vector.drawing import FULL_ALPHA

CLOSING = "</svg>\n</svg>\n"
LINE_STYLE = 'fill="none" stroke-linejoin="round"'
UNMASKED = '<rect width="100%" height="100%" fill="#ffffff"/>'


def _size(size: Size, view: Size) -> str:
    return 'width="{}" height="{}" viewBox="0 0 {} {}"'.format(*size, *view)


def opening(scene: Scene, record: str, *, mark: str = "", units: int = 1) -> str:
    """All that comes before the shapes, whose places are given in `units` to a pixel."""
    size = _size(scene.output_size, view=scene.size)
    crisp = ' shape-rendering="crispEdges"' if scene.edges == "hard" or scene.is_pixel_art else ""
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd"{crisp}>{mark}']
    if record:
        lines.append(f"<metadata>{as_xmp(record)}</metadata>")
    width, height = scene.size
    # The inner <svg> clips to the picture when a page gives it another shape.
    lines.append(f"<svg {_size(scene.size, view=(width * units, height * units))}>\n")
    return "\n".join(lines)


def hex_of(color: Color) -> str:
    return to_hex(color.with_alpha(FULL_ALPHA))


def opacity_of(color: Color) -> str:
    return f"{color.alpha / FULL_ALPHA:.3g}"
