"""Which face a `font` and a `weight` mean, and which others fill in the letters that it lacks."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from metaballs_cli.assets.fontnames import FaceInFile, Font, UnreadableFont
from metaballs_cli.assets.text import library
from metaballs_cli.assets.text.faces import NORMAL_WIDTH, REGULAR, Face, Typeface, read_faces, typeface
from metaballs_cli.errors import nearest, shown

BUILT_IN_WEIGHT = 800
WEIGHT_STEP = 100  # between named weights: a smaller miss is not worth a note
MOST_NAMES_LISTED = 20
EMOJI = re.compile("[\U0001f000-\U0001faff\ufe0f\u20e3]")
KANA = re.compile("[\u3041-\u30ff]")
HANGUL = re.compile("[\uac00-\ud7a3]")
PLAIN_FAMILY = re.compile("sans|gothic|segoe|hei|pingfang|geeza|arial|nirmala", re.IGNORECASE)
# These draw a box for every letter, or are the system's private fonts.
PLACEHOLDER_FAMILY = re.compile(r"^\.|last ?resort|adobe (blank|notdef)", re.IGNORECASE)


def _key(name: str) -> str:
    """`Inter Semi Bold`, `inter-semibold` and `InterSemiBold` are one name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def _distance(face: Face, weight: float, is_italic: bool = False, width: float = NORMAL_WIDTH) -> tuple[float, ...]:
    """How far a face is from a style. Of two weights that are as near, the heavier wins."""
    reached = face.nearest_weight(weight)
    return face.is_italic != is_italic, abs(face.width - width), abs(reached - weight), -reached


def _in_family(family: list[Face], weight: float) -> Typeface:
    return typeface(min(family, key=lambda face: _distance(face, weight)), weight)


def _in_style(named: Face, faces: list[Face], weight: int | None) -> Typeface:
    """A weight overrides that of the style, which keeps its slant and its width."""
    if weight is None:
        return typeface(named, named.weight)
    family = [named, *(face for face in faces if face.family == named.family)]
    return typeface(min(family, key=lambda face: _distance(face, weight, named.is_italic, named.width)), weight)


def _by_name(name: str, faces: list[Face], weight: int | None) -> Typeface | None:
    key = _key(name)
    if not key:
        return None
    if family := [face for face in faces if _key(face.family) == key]:
        return _in_family(family, weight or REGULAR)
    named = [face for face in faces if _key(face.name) == key]
    named = named or [face for face in faces if key in map(_key, face.aliases)]
    if not named:
        return None
    return _in_style(min(named, key=lambda face: _distance(face, REGULAR)), faces, weight)


def _listed(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    ending = ", ..." if len(distinct) > MOST_NAMES_LISTED else ""
    return ", ".join(distinct[:MOST_NAMES_LISTED]) + ending


def _not_installed(name: str, faces: list[Face]) -> UnreadableFont:
    problem = f"no font called {shown(name)} is installed"
    names = {known.lower(): known for face in faces for known in (face.family, face.name)}
    if meant := nearest(name, names):
        problem += f". Did you mean {names[meant]!r}?"
    else:
        problem += "; install it, or give its file"
    begun = [face.family for face in faces if face.family and _key(name).startswith(_key(face.family))]
    if begun:
        family = max(begun, key=len)
        problem += f" ({family} has {_listed([face.style for face in faces if face.family == family])})"
    return UnreadableFont(problem)


def _from_library(name: str, weight: int | None) -> Typeface:
    faces = [*library.installed(), *(face for family in library.built_in() for face in family)]
    if found := _by_name(name, faces, weight):
        return found
    raise _not_installed(name, faces)


def _from_named_face(font: FaceInFile, weight: int | None) -> Typeface:
    faces = read_faces(font.file)
    for name in (font.name, f"{faces[0].family} {font.name}"):
        if found := _by_name(name, faces, weight):
            return found
    names = _listed([face.name for face in faces])
    raise UnreadableFont(f"{font.file.name} has no face called {shown(font.name)}; it has {names}")


def _from_file(file: Path, weight: int | None) -> Typeface:
    """The first face, but no thinner than regular if the file has the choice."""
    faces = read_faces(file)
    return _in_style(faces[0], faces, weight or max(round(faces[0].weight), REGULAR))


def _chosen(font: Font | None, weight: int | None) -> Typeface:
    if font is None:
        return _in_family(library.built_in()[0], weight or BUILT_IN_WEIGHT)
    if isinstance(font, FaceInFile):
        return _from_named_face(font, weight)
    if isinstance(font, Path):
        return _from_file(font, weight)
    return _from_library(font, weight)


def _han_region(text: str) -> str:
    """Whose forms of the Chinese characters suit the text, as the names of fonts abbreviate it."""
    if KANA.search(text):
        return "JP"
    return "KR" if HANGUL.search(text) else "SC"


class FontChain:
    """The chosen font, then the built-in ones, and only then those that are installed."""

    def __init__(self, font: Font | None, weight: int | None, text: str) -> None:
        self.chosen = _chosen(font, weight)
        self._font = font
        self._weight = weight
        self._region = _han_region(text)
        self._built_in = [_in_family(family, self.chosen.weight) for family in library.built_in()]
        self._borrowed: list[Typeface] = []  # the installed fonts that are in use
        self._found: dict[str, Typeface | None] = {}

    def _rank(self, face: Face) -> tuple[object, ...]:
        """Plain sans-serifs first, in the nearest style. The name settles ties, so the folders' order does not."""
        return (
            not PLAIN_FAMILY.search(face.family),
            _distance(face, self.chosen.weight),
            not face.family.startswith("Noto"),
            "Mono" in face.family,
            not face.family.endswith(self._region),
            len(face.family),
            face.name,
        )

    @cached_property
    def _spares(self) -> list[Typeface]:
        faces = [face for face in library.installed() if not PLACEHOLDER_FAMILY.search(face.family)]
        best_of_family: dict[str, Face] = {}
        for face in sorted(faces, key=self._rank):
            best_of_family.setdefault(face.family, face)
        return [typeface(face, self.chosen.weight) for face in best_of_family.values()]

    def _candidates(self, letters: str) -> Iterator[Typeface]:
        yield self.chosen
        yield from self._built_in
        if EMOJI.search(letters):  # only these join flags, families and skin tones
            yield from (spare for spare in self._spares if "Emoji" in spare.face.family)
        yield from self._borrowed
        yield from self._spares

    def having(self, letters: str) -> Typeface | None:
        """The first font that has all of these letters."""
        if letters not in self._found:
            found = next((each for each in self._candidates(letters) if each.has(letters)), None)
            if found and found not in (self.chosen, *self._built_in, *self._borrowed):
                self._borrowed.append(found)
            self._found[letters] = found
        return self._found[letters]

    def notes(self, letters_by_font: dict[Typeface, str]) -> tuple[str, ...]:
        """What differs from what was asked for."""
        notes = []
        name = self.chosen.face.family or "the font"
        if self._weight and abs(self.chosen.weight - self._weight) >= WEIGHT_STEP:
            notes.append(f"{name} has no weight {self._weight}, so the text is set in {self.chosen.weight:g}")
        if isinstance(self._font, Path):
            names = [face.name for face in read_faces(self._font) if not face.coordinates]
            if len(names) > 1:
                used = f"the text is set in {self.chosen.face.name}"
                notes.append(f"{used}; for another face, add #NAME to the font's file name: {_listed(names)}")
        expected = [self.chosen]
        if self._font is None:
            expected += self._built_in
            name = "the built-in font"
        for font, letters in letters_by_font.items():
            if font not in expected:
                notes.append(f"{shown(letters)} is set in {font.face.family}, to fill in for {name}")
        return tuple(notes)
