"""Where fonts are: the built-in ones, and those in the system's folders."""

import os
import sys
from functools import cache
from pathlib import Path

import fontpkg_inter
import fontpkg_nunito

from metaballs_cli.assets.text.faces import Face, installed_faces

# Nunito is round and bold. Inter adds Greek, rarer accents, arrows and signs.
BUILT_IN_FILES = (
    fontpkg_nunito.ROOT / "files" / "Nunito[wght].ttf",
    fontpkg_inter.ROOT / "files" / "Inter[opsz,wght].ttf",
)
SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")


def font_folders(platform: str) -> list[Path]:
    """The user's own come first."""
    home = Path(os.path.expanduser("~"))
    if platform == "win32":
        local = Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local")
        return [local / "Microsoft/Windows/Fonts", Path(os.environ.get("WINDIR") or "C:/Windows") / "Fonts"]
    if platform == "darwin":
        downloaded = sorted(Path("/System/Library/AssetsV2").glob("com_apple_MobileAsset_Font*"))
        return [home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts"), *downloaded]
    own = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [own / "fonts", home / ".fonts", *(Path(folder, "fonts") for folder in shared.split(":") if folder)]


def _font_files(folders: tuple[Path, ...]) -> list[Path]:
    files = []
    visited = set()
    for top in folders:
        for folder, inner_folders, names in os.walk(top, followlinks=True):
            real_folder = os.path.realpath(folder)
            if real_folder in visited:  # links can form a ring
                inner_folders.clear()
                continue
            visited.add(real_folder)
            inner_folders.sort()
            files += [Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES)]
    return [file for file in files if os.path.isfile(file)]


@cache
def _faces_under(folders: tuple[Path, ...]) -> list[Face]:
    return [face for file in _font_files(folders) for face in installed_faces(file)]


def installed() -> list[Face]:
    """Every installed face. The folders are searched once, when this is first called."""
    return _faces_under(tuple(font_folders(sys.platform)))


@cache
def built_in() -> list[list[Face]]:
    """The faces of each built-in family."""
    return [installed_faces(file) for file in BUILT_IN_FILES]
