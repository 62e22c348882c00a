"""Another name for `color_syntax`."""

from metaballs_cli.scene.color_syntax import parse_color, to_hex

__all__ = ["parse_color", "to_hex"]
