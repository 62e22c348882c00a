"""Settings in, a checked and frozen `Scene` out. Importing this package does not import numpy."""

from metaballs_cli import limits as limits
