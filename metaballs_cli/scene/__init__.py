"""Settings in, a checked and frozen `Scene` out. Importing this package does not import numpy."""
