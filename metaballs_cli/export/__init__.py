"""Frames in, files out. A format is one module or package, and one entry in `formats`."""
