"""What `font` can be."""

from pathlib import Path

from metaballs_cli.scene.files import ARTWORK_FILE

Font = Path
FONT = ARTWORK_FILE
