"""Pillow lets other threads run only while it encodes to a real file."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO


def through_file(encode: Callable[[IO[bytes]], object], folder: Path) -> bytes:
    """What `encode` writes."""
    with tempfile.TemporaryFile(buffering=0, dir=folder) as file:
        encode(file)
        length = file.tell()
        file.write(b"\0")  # Pillow overlooks a write that a full disk cut short, but this one then fails
        file.seek(0)
        return file.read(length)
