"""What every reader starts from: a file's text, or a picture's bytes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid


@dataclass(frozen=True)
class HeldPicture:
    """An image that came from Python, not from a file. It is read like a `Path`."""

    png: bytes = field(repr=False)
    name = "the image"

    def read_bytes(self) -> bytes:
        return self.png


Picture = Path | HeldPicture


def read_text(stream: BinaryIO) -> str:
    data = stream.read(limits.TEXT_FILE_BYTES + 1)
    if len(data) > limits.TEXT_FILE_BYTES:
        raise Invalid(f"is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid(f"is not UTF-8 text (at byte {error.start}); save it as UTF-8") from None
