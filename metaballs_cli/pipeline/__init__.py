"""Frames or fields for a range, in order, on every core."""
