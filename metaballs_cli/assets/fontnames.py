"""How a font is asked for. This imports nothing heavy, as every scene needs it."""

from pathlib import Path
from typing import NamedTuple

from metaballs_cli.invalid import Invalid


class UnreadableFont(Invalid):
    """The fault is in the font, not in the text."""


class FaceInFile(NamedTuple):
    """One of the faces in a collection, or one of a variable font's styles."""

    file: Path
    name: str

    def __str__(self) -> str:
        return f"{self.file}#{self.name}"


type Font = str | Path | FaceInFile  # a string is an installed family, perhaps with a style


def font_file(font: Font | None) -> Path | None:
    """The file that the user named, if any."""
    if isinstance(font, FaceInFile):
        return font.file
    return font if isinstance(font, Path) else None
