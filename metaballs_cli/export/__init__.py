"""Frames in, files out. A format is one function, and one line in `formats.FORMATS`."""
