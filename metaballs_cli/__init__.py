"""Seamless 2D metaball animations: `load_scene`, then `frames` or `render`."""

from metaballs_cli.errors import InputError, MetaballsError, RenderError
lazy from metaballs_cli.api import Result, Scene, frames, load_scene, render  # so that `--help` starts without numpy
lazy from metaballs_cli.batching import batch

__version__ = "0.1.0"
__all__ = ["InputError", "MetaballsError", "RenderError", "Result", "Scene", "batch", "frames", "load_scene", "render"]
