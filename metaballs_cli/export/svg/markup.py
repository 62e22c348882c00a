"""What a still SVG and an animated one write alike."""

from metaballs_cli.arrays import Size
from metaballs_cli.export.metadata import as_xmp
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import to_hex
from metaballs_cli.scene.model import Scene
from metaballs_cli.vector.drawing import FULL_ALPHA

LINE_STYLE = 'fill="none" stroke-linejoin="round"'
UNMASKED = '<rect width="100%" height="100%" fill="#ffffff"/>'


def dimensions(size: Size, view: Size) -> str:
    return 'width="{}" height="{}" viewBox="0 0 {} {}"'.format(*size, *view)


def opening(scene: Scene, record: str, *, view: Size, mark: str = "") -> str:
    """The outermost tag and the record. `view` is the picture's size in the units of its shapes."""
    size = dimensions(scene.output_size, view)
    crisp = ' shape-rendering="crispEdges"' if scene.edges == "hard" or scene.is_pixel_art else ""
    root = f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd"{crisp}>{mark}'
    if not record:
        return root
    return f"{root}\n<metadata>{as_xmp(record)}</metadata>"


def hex_of(color: Color) -> str:
    return to_hex(color.with_alpha(FULL_ALPHA))


def opacity_of(color: Color) -> str:
    return f"{color.alpha / FULL_ALPHA:.3g}"
