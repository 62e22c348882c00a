"""Reading font files: which faces they hold, and a face at one weight, ready to set type in."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb
lazy from fontTools.ttLib import TTFont

from metaballs_cli import limits
from metaballs_cli.assets.fontnames import UnreadableFont
from metaballs_cli.assets.text.wholeness import is_cut_short

THIN = 100
REGULAR = 400
NORMAL_WIDTH = 100
UNITS = 4096  # to an em. HarfBuzz rounds positions to whole units
MOST_FACES = 256  # in one collection; the largest real ones hold under 200
FILES_KEPT = 4
ADVICE = "use a TrueType, OpenType or WOFF file"
PLAIN_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO", b"ttcf")
WEB_SIGNATURES = (b"wOFF", b"wOF2")
WEB_UNPACKED_SIZE = slice(16, 20)  # in the header
DRAWING_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}
Name = hb.OTNameIdPredefined


class Face(NamedTuple):
    """One style of a family."""

    source: hb.Face
    family: str
    style: str
    aliases: tuple[str, ...]  # other names for this very style, such as Inter-Bold
    weight: float
    weights: tuple[float, float]  # the least and the most that it can be set in
    width: float
    is_italic: bool
    coordinates: tuple[float, ...] = ()  # of a variable font's named style

    @property
    def name(self) -> str:
        return f"{self.family} {self.style}".strip()

    def nearest_weight(self, wanted: float) -> float:
        least, most = self.weights
        return min(max(wanted, least), most)


@dataclass(frozen=True, eq=False)
class Typeface:
    """A face at one weight, measured in UNITS."""

    face: Face
    weight: float
    font: hb.Font

    def has(self, letters: str) -> bool:
        """Whether it can draw them all. Shaping decides, since it builds accents and hides joiners."""
        buffer = hb.Buffer()
        buffer.add_str(letters)
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer)
        return all(glyph.codepoint for glyph in buffer.glyph_infos)


def _font_at(source: hb.Face, coordinates: tuple[float, ...]) -> hb.Font:
    font = hb.Font(source)
    font.scale = (UNITS, UNITS)
    if coordinates:
        font.set_var_coords_design(list(coordinates))
    return font


def typeface(face: Face, weight: float) -> Typeface:
    """The face, as near to `weight` as it goes."""
    weight = face.nearest_weight(weight)
    font = _font_at(face.source, face.coordinates)
    axes = face.source.axis_infos
    if axes:
        values = face.coordinates or [axis.default_value for axis in axes]
        variations = {axis.tag: value for axis, value in zip(axes, values, strict=False)}
        if face.weights[0] < face.weights[1]:
            variations["wght"] = weight
        font.set_variations(variations)
    return Typeface(face, weight, font)


def _name(source: hb.Face, *choices: int) -> str:
    """The first of these names that the font gives, safe to print."""
    for choice in choices:
        if name := source.get_name(choice):
            return "".join(filter(str.isprintable, name))
    return ""


def _described(source: hb.Face, style: str, aliases: tuple[str, ...], coordinates: tuple[float, ...] = ()) -> Face:
    font = _font_at(source, coordinates)
    weight = font.get_style_value(hb.StyleTag.WEIGHT)
    weights = (weight, weight)
    for axis in source.axis_infos:
        # Some older fonts measure weight on a scale of their own, about 1.
        if axis.tag == "wght" and axis.max_value >= THIN:
            weights = (axis.min_value, axis.max_value)
    return Face(
        source=source,
        family=_name(source, Name.TYPOGRAPHIC_FAMILY, Name.FONT_FAMILY),
        style=style,
        aliases=aliases,
        weight=weight,
        weights=weights,
        width=font.get_style_value(hb.StyleTag.WIDTH),
        is_italic=bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE)),
        coordinates=coordinates,
    )


def _styles(source: hb.Face) -> list[Face]:
    """The face as it stands, and then a variable font's named styles."""
    style = _name(source, Name.TYPOGRAPHIC_SUBFAMILY, Name.FONT_SUBFAMILY)
    aliases = tuple(_name(source, name) for name in (Name.FULL_NAME, Name.POSTSCRIPT_NAME, Name.FONT_FAMILY))
    styles = [_described(source, style, aliases)]
    for instance in source.named_instances:
        style = _name(source, instance.subfamily_name_id)
        styles.append(_described(source, style, aliases=(), coordinates=tuple(instance.design_coords)))
    return styles


def _faces_in(blob: hb.Blob) -> list[Face]:
    faces = []
    for index in range(min(hb.Face(blob).count, MOST_FACES)):
        source = hb.Face(blob, index)
        try:
            if source.glyph_count and DRAWING_TABLES.intersection(source.table_tags):
                faces += _styles(source)
        except UnicodeError:  # a table's or an axis's tag is damaged
            continue
    return faces


def installed_faces(file: Path) -> list[Face]:
    """The faces in a file that is mapped, not read. One that cannot be opened has none."""
    try:
        return _faces_in(hb.Blob.from_file_path(file))
    except hb.HarfBuzzError, UnicodeError:
        return []


def _unpacked(web_font: bytes, file: Path) -> bytes:
    if int.from_bytes(web_font[WEB_UNPACKED_SIZE]) > limits.IMAGE_FILE_BYTES:
        raise UnreadableFont(f"{file} unpacks to over the limit of {limits.IMAGE_FILE_BYTES:,} bytes")
    plain = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(web_font), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(plain)
    except Exception:  # fontTools raises whatever a damaged table leads to
        raise UnreadableFont(f"cannot read {file} (it is damaged); {ADVICE}") from None
    return plain.getvalue()


@lru_cache(FILES_KEPT)
def _read_faces(file: Path, _version: tuple[int, int]) -> list[Face]:
    data = file.read_bytes()
    if data.startswith(WEB_SIGNATURES):
        data = _unpacked(data, file)
    faces = _faces_in(hb.Blob(data))
    if faces and data.startswith(PLAIN_SIGNATURES) and is_cut_short(data, most_faces=MOST_FACES):
        raise UnreadableFont(f"cannot read {file} (it is cut short); copy or download it again")
    return faces


def read_faces(file: Path) -> list[Face]:
    """The faces in a user's file, which is read again only if it has changed."""
    try:
        status = file.stat()
        faces = _read_faces(file, (status.st_mtime_ns, status.st_size))
    except OSError as error:
        raise UnreadableFont(f"cannot read {file} ({error.strerror})") from None
    if not faces:
        raise UnreadableFont(f"cannot read {file} (it is damaged, or is not a font); {ADVICE}")
    return faces
