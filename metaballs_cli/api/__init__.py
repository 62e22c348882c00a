"""The Python interface, which the commands use too. It never prints or exits."""

from metaballs_cli.api.loading import load_scene
from metaballs_cli.api.rendering import Result, digest, frames, render
from metaballs_cli.scene.model import Scene

__all__ = ["Result", "Scene", "digest", "frames", "load_scene", "render"]
