"""What `palette` can be."""

from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.scene.values import choice

Palette = str
DEFAULT_PALETTE = "ember"
PALETTE = choice(PALETTES)
