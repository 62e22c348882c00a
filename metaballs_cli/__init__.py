"""Seamless 2D metaball animations: `load_scene`, then `frames` or `render`."""

from typing import TYPE_CHECKING

from metaballs_cli.errors import InputError, MetaballsError, RenderError

if TYPE_CHECKING:
    from metaballs_cli.api import Result, Scene, frames, load_scene, render
    from metaballs_cli.batching import batch

__version__ = "0.1.0"
__all__ = ["InputError", "MetaballsError", "RenderError", "Result", "Scene", "batch", "frames", "load_scene", "render"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` and shell completion start without numpy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "batch":
        from metaballs_cli.batching import batch

        return batch
    from metaballs_cli import api

    return getattr(api, name)
