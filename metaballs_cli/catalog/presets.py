"""The ready-made scenes."""

from pathlib import Path

PRESET_FOLDER = Path(__file__).parent.parent / "scene" / "presets"


def presets() -> dict[str, str]:
    """Each preset's description, which is the first line of its file."""
    descriptions = {}
    for file in sorted(PRESET_FOLDER.glob("*.toml")):
        first_line = file.read_text(encoding="utf-8").partition("\n")[0]
        descriptions[file.stem] = first_line.removeprefix("# ")
    return descriptions
