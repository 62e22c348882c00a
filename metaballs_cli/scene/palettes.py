"""What `palette` can be: a name, a file, an image, a coolors.co address, a list, or a table of its colours."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from metaballs_cli import limits
from metaballs_cli.assets.files import Picture, is_image
from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.arranging import arranged
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_lists import as_name, color_names, split_colors
from metaballs_cli.scene.color_syntax import COLOR, HEX, parse_color, to_hex
from metaballs_cli.scene.declare import REQUIRED, ReadContext, ValueKind, record_kind, setting
from metaballs_cli.scene.files import read_picture
from metaballs_cli.scene.values import several, to_name
lazy from metaballs_cli.assets.palettes import SUFFIXES, read_entries
lazy from metaballs_cli.assets.swatches import image_colors

DEFAULT_PALETTE = "ember"
MOST_COLORS = 4096  # to choose from

ADDRESS = r"\w+://|(www\.)?coolors\.co/"
COOLORS = r"(https?://)?(www\.)?coolors\.co/([a-z-]+/)*(?P<colors>[0-9a-f]{6}(-[0-9a-f]{6})+)/?([?#].*)?"
FILE_NAME = r"(?<!\.)\.[a-z]\w{1,4}$|^[^(]*[/\\]"  # a suffix, or a slash that is not in rgb(0 0 0 / 50%)
UNREAD_SUFFIXES = (".ase", ".aco", ".act", ".css", ".json", ".kpl", ".swatches")  # of other programs' palettes


@dataclass(frozen=True)
class OwnPalette:
    """Colours in their places. This is what a scene keeps of a file, an address or a list."""

    background: Color = setting(COLOR, default=REQUIRED, help="The colour behind the blobs.")
    colors: tuple[Color, ...] = setting(
        several(COLOR, most=limits.BANDS), default=REQUIRED, help="From the outside of a blob to its core."
    )


type Palette = str | OwnPalette
_TABLE = record_kind(OwnPalette)


def colors_of(palette: Palette) -> OwnPalette:
    return palette if isinstance(palette, OwnPalette) else _named(palette)


@cache
def _named(name: str) -> OwnPalette:
    background, *colors = map(parse_color, PALETTES[name].split())
    return OwnPalette(background, tuple(colors))


def _placed(colors: list[Color], source: str, context: ReadContext) -> OwnPalette:
    different = list(dict.fromkeys(color for color in colors if color.alpha))
    if not different:
        raise Invalid(f"{source} has no colours")
    if len(different) > MOST_COLORS:
        raise Invalid(f"{source} has {len(different):,} colours, and the limit is {MOST_COLORS:,}")
    background, bands = arranged(different)
    if set(different) - {background, *bands}:
        chosen = f"{' '.join(map(to_hex, bands))} on {to_hex(background)}"
        context.notes.append(f"{source} has more colours than a blob can show, so these were chosen: {chosen}")
    return OwnPalette(background, tuple(bands))


def _colors_in_file(file: Path) -> list[Color]:
    colors: list[Color] = []
    for entry in read_entries(file):
        try:
            colors += map(parse_color, split_colors(entry.text))
        except Invalid as error:
            raise Invalid(f"line {entry.number}: {error.problem}") from None
    return colors


def _colors_in(source: Picture) -> list[Color]:
    suffix = Path(source.name).suffix.lower()
    if suffix in UNREAD_SUFFIXES:
        raise Invalid(f"cannot read a {suffix} palette; export it as {', '.join(SUFFIXES)} or an image")
    if isinstance(source, Path) and suffix in SUFFIXES:
        try:
            return _colors_in_file(source)
        except Invalid as error:
            raise Invalid(f"{source.name}: {error.problem}") from None

    return [Color(*levels) for levels in image_colors(source)]


def _read_file(value: object, context: ReadContext) -> OwnPalette:
    source = read_picture(value, context)

    def read() -> OwnPalette:
        return _placed(_colors_in(source), source.name, context)

    return context.read_once(source, "palette", read) if isinstance(source, Path) else read()


def _list_in_address(address: str) -> str:
    found = re.fullmatch(COOLORS, address, re.IGNORECASE)
    if not found:
        raise Invalid(
            f"an address is never opened, and {shown(address)} does not spell out its colours as "
            "coolors.co/264653-2a9d8f-e9c46a does; download the palette and give the file"
        )
    return found["colors"]


def _is_a_name(text: str) -> bool:
    """A palette's name, or one word that is no colour and so may be a slip for one."""
    if text.lower() in PALETTES:
        return True
    is_color = re.fullmatch(HEX, text.lower()) or as_name(text) in color_names()
    return text.isalpha() and not is_color


def _read_text(text: str, context: ReadContext) -> Palette:
    if _is_a_name(text):
        return to_name(text, PALETTES)
    if re.match(ADDRESS, text, re.IGNORECASE):
        text = _list_in_address(text)
    elif re.search(FILE_NAME, text, re.IGNORECASE):
        return _read_file(text, context)
    return _placed([parse_color(item) for item in split_colors(text)], "the palette", context)


def _read_palette(value: object, context: ReadContext) -> Palette:
    if isinstance(value, str):
        return _read_text(value.strip(), context)
    if isinstance(value, os.PathLike) or is_image(value):
        return _read_file(value, context)
    if isinstance(value, list | tuple):
        return _placed([parse_color(item) for item in value], "the palette", context)
    if isinstance(value, OwnPalette):
        value = _TABLE.write(value)
    if not isinstance(value, Mapping):
        raise Invalid(f"expected a name, a file or a list of colours, not {shown(value)}")
    palette: OwnPalette = _TABLE.read(value, context)
    return palette


def _write_palette(palette: Palette) -> object:
    return palette if isinstance(palette, str) else _TABLE.write(palette)


PALETTE = ValueKind(
    read=_read_palette,
    write=_write_palette,
    schema={"anyOf": [{"enum": list(PALETTES)}, {"type": ["string", "array"]}, _TABLE.schema]},
    metavar="PALETTE",
    choices=tuple(PALETTES),
)
