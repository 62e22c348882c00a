"""Paths, brushes and the buffer. It yields fields of heights, and knows no colours and no outputs."""
