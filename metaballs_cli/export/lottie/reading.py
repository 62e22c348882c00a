"""Finding the record in a Lottie file. It comes before the layers, so only the beginning is ever unpacked."""

import gzip
import re
import zipfile
import zlib
from typing import BinaryIO

from metaballs_cli import limits
from metaballs_cli.export.record import DOTLOTTIE_ANIMATION, GZIP, OPENING, ZIP

MOST_BYTES = 2 * limits.TEXT_FILE_BYTES  # with room for the spaces that an editor adds
_SPACED_OPENING = re.compile(r'\{\s*"metaballs"\s*:')


def _from_archive(stream: BinaryIO) -> bytes:
    with zipfile.ZipFile(stream) as archive:
        if str(DOTLOTTIE_ANIMATION) not in archive.namelist():
            return b""
        entry = archive.getinfo(str(DOTLOTTIE_ANIMATION))
        if entry.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):  # zipfile bounds no other method
            raise ValueError("it is not compressed as a dotLottie is")
        with archive.open(entry) as animation:
            return animation.read(MOST_BYTES)


def _beginning(stream: BinaryIO, container: str) -> bytes:
    if container == ZIP:
        return _from_archive(stream)
    if container == GZIP:
        with gzip.GzipFile(fileobj=stream, mode="rb") as animation:
            return animation.read(MOST_BYTES)
    return stream.read(MOST_BYTES)


def record_in(stream: BinaryIO, container: str) -> str:
    """Text that begins with the record, or nothing."""
    try:
        text = _beginning(stream, container).decode(errors="replace")  # the cut may fall inside a letter
    except (EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:  # the last is for an encrypted archive
        raise ValueError(str(error) or "it ends too soon") from None
    opening = _SPACED_OPENING.search(text)
    if not opening:
        return ""
    return (OPENING + text[opening.end() :])[: limits.TEXT_FILE_BYTES]
