"""Any part of a user's SVG, drawn at any size."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring

import resvg_py
from PIL import Image, PngImagePlugin

from metaballs_cli import limits
from metaballs_cli.arrays import Size
from metaballs_cli.assets import svg_process
from metaballs_cli.assets.artwork import Extent
from metaballs_cli.assets.svg_source import SVG_NAMESPACE, Bulk, measure, read_tree
from metaballs_cli.invalid import Invalid
lazy from metaballs_cli.assets.text.library import BUILT_IN_FILES

DPI = 96  # CSS's
PIXELS_IN = {"": 1, "px": 1, "pt": DPI / 72, "pc": DPI / 6, "mm": DPI / 25.4, "cm": DPI / 2.54, "in": DPI, "em": 16}
NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,2})?"
LENGTH = re.compile(rf"({NUMBER})\s*([a-z]*)")
SHORTEST_SIDE = 1e-4  # of a page; the renderer works in single precision
LONGEST_SIDE = 1e9
UNSIZED_PAGE = Extent(0, 0, 1000, 1000)  # what percentages refer to when the file gives no size
UNSIZED_REACH = Extent(-4096, -4096, 4096, 4096)  # where its drawing is looked for
FALLBACK_FAMILY = "Inter"  # the plainer of the built-in fonts
PIXELS_PER_TIME_LIMIT = 4_000_000

# A few small shapes take a moment to draw. Anything else may take any time or memory, and gets its own process.
PLAIN_BULK = Bulk(elements=500, depth=12)
PLAIN_CHARACTERS = 100_000
COSTLY = re.compile(r"<(filter|pattern|mask|marker|image|text)\b|filter\s*[:=]|dasharray(?!\W+none)")
HUGE_NUMBER = re.compile(r"[\d.][eE]\+?\d|(?<![\d.])\d{6}")  # which can make the renderer panic
NAMES_AND_COLORS = re.compile(r'#[\w-]+|\bid="[^"]*"')


def _length(text: str) -> float:
    """In pixels, or 0 for a percentage or nothing."""
    match = LENGTH.fullmatch(text.strip())
    return float(match[1]) * PIXELS_IN.get(match[2], 0) if match else 0


def _page_size(root: Element) -> tuple[float, float] | None:
    view_box = [float(number) for number in re.findall(NUMBER, root.get("viewBox", ""))]
    if len(view_box) == 4:
        _, _, width, height = view_box
    else:
        width = _length(root.get("width", ""))
        height = _length(root.get("height", ""))
        if not width or not height:
            return None
    if min(width, height) < SHORTEST_SIDE or max(width, height) > LONGEST_SIDE:
        raise Invalid(f"has a page of {width:g} by {height:g}, which cannot be drawn")
    return width, height


def _is_plain(markup: str, bulk: Bulk) -> bool:
    if len(markup) > PLAIN_CHARACTERS or bulk.elements > PLAIN_BULK.elements or bulk.depth > PLAIN_BULK.depth:
        return False
    clips_may_nest = markup.count("<clipPath") > 1
    has_huge_number = HUGE_NUMBER.search(NAMES_AND_COLORS.sub("", markup))
    return not (clips_may_nest or has_huge_number or COSTLY.search(markup))


def _font_options() -> dict[str, Any]:
    """The renderer falls back on its serif family, and silently draws nothing where that is not installed."""
    families = dict.fromkeys(("font_family", "serif_family", "sans_serif_family"), FALLBACK_FAMILY)
    return {"font_files": [str(file) for file in BUILT_IN_FILES], **families}


class Drawing:
    """An SVG whose page runs from (0, 0), in its own units."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        try:
            root = read_tree(data)
            bulk = measure(root)
            size = _page_size(root)
        except Invalid as error:
            raise Invalid(f"{name} {error.problem}") from None
        viewport = Extent(0, 0, *size) if size else UNSIZED_PAGE
        self.page = viewport if size else UNSIZED_REACH
        self.has_text = any("".join(text.itertext()).strip() for text in root.iter("text"))
        root.attrib.update(x="0", y="0", width=str(viewport.width), height=str(viewport.height), overflow="visible")
        self._markup = tostring(root, encoding="unicode")
        self._is_plain = _is_plain(self._markup, bulk)

    def render(self, part: Extent, size: Size) -> Image.Image:
        """RGBA, with the part stretched to exactly `size`."""
        width, height = size
        window = f'viewBox="{part.left} {part.top} {part.width} {part.height}" preserveAspectRatio="none"'
        markup = f'<svg xmlns="{SVG_NAMESPACE}" width="{width}" height="{height}" {window}>{self._markup}</svg>'
        options = {
            "svg_string": markup,
            "dpi": DPI,
            "skip_system_fonts": not self.has_text,
            "resources_dir": os.devnull,  # a "#name" that matches nothing is tried as a file in this folder
        }
        if self.has_text:
            options |= _font_options()
        png = self._draw_here(options) if self._is_plain else self._draw_apart(options, pixels=width * height)
        return PngImagePlugin.PngImageFile(io.BytesIO(png))  # Image.open would warn of a large picture

    def _draw_here(self, options: dict[str, Any]) -> bytes:
        try:
            return bytes(resvg_py.svg_to_bytes(**options))
        except BaseException as error:
            is_panic = type(error).__name__ == "PanicException"  # which cannot be imported
            if is_panic or isinstance(error, ValueError):
                raise Invalid(f"{self.name} cannot be drawn ({error})") from None
            raise

    def _draw_apart(self, options: dict[str, Any], pixels: int) -> bytes:
        seconds = limits.SVG_SECONDS * (1 + pixels // PIXELS_PER_TIME_LIMIT)
        renderer_folder = Path(resvg_py.__file__).parent.parent
        command = [sys.executable, "-P", "-S", svg_process.__file__]  # with nothing else on its path, it starts fast
        try:
            done = subprocess.run(
                command,
                input=json.dumps(options).encode(),
                env=os.environ | {"PYTHONPATH": str(renderer_folder)},
                capture_output=True,
                timeout=seconds,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise Invalid(f"{self.name} takes over the limit of {seconds} s to draw; export it as a PNG") from None
        except subprocess.CalledProcessError:
            raise Invalid(f"{self.name} is too large or too tangled to draw; export it as a PNG") from None
        return done.stdout
