"""Motions, paths, brushes and the buffer. It yields fields of heights, and knows no outputs."""
