"""What every reader starts from: a file's text, or a picture's bytes."""

from pathlib import Path
from typing import BinaryIO, NamedTuple

from metaballs_cli import limits
from metaballs_cli.invalid import Invalid


class HeldPicture(NamedTuple):
    """An image that came from Python, not from a file. It is read like a `Path`."""

    png: bytes

    @property
    def name(self) -> str:
        return "the image"

    def read_bytes(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return "HeldPicture()"


type Picture = Path | HeldPicture


def is_image(value: object) -> bool:
    """Whether it is a Pillow image or a numpy array. Asking imports neither."""
    return hasattr(type(value), "__array_interface__")


def read_text(stream: BinaryIO) -> str:
    data = stream.read(limits.TEXT_FILE_BYTES + 1)
    if len(data) > limits.TEXT_FILE_BYTES:
        raise Invalid(f"is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid(f"is not UTF-8 text (at byte {error.start}); save it as UTF-8") from None
