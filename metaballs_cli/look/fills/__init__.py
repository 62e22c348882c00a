"""Fills: the colours of a blob. Each is a style in catalog/styles.py."""
