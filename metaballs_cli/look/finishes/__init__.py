"""Finishes: light on what a fill has drawn. Each is a `Finish`."""
