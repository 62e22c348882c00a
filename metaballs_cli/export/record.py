"""Reading the record that a rendered file carries. `metadata` makes it.

Files are told apart by their first bytes, whatever they are called.
"""

import codecs
import json
import os
import re
import struct
import warnings
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO
lazy from html import unescape

lazy from PIL import GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin

from metaballs_cli import limits
from metaballs_cli.errors import InputError, RenderError
lazy from metaballs_cli import ffmpeg
lazy from metaballs_cli.export.lottie.reading import record_in

OPENING = '{"metaballs":'
PNG_KEY = "metaballs"
DOTLOTTIE_ANIMATION = PurePosixPath("animations/metaballs.json")
HEAD_BYTES = 12  # enough to tell the containers apart
BOX_HEADER = struct.Struct(">I4s")  # in AVIF: a length that counts the header, and a kind
LONG_BOX = 1  # as a length, says that the real one follows in 8 bytes
MOST_BOXES = 64  # at the top of a file; ours have 6
XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")  # the XMP standard's, for this family of containers

# Kinds of container. Video goes by ffmpeg's names.
IMAGE = "image"
AVIF = "avif"
XML = "xml"
JSON = "json"
GZIP = "gzip"
ZIP = "zip"
QUICKTIME = "mov"
MATROSKA = "matroska"
VIDEO_CONTAINERS = (QUICKTIME, MATROSKA)


def container_of(head: bytes) -> str | None:
    """The kind of rendered file that starts with these bytes."""
    if head.startswith((b"GIF8", b"\x89PNG", b"\xff\xd8\xff")):
        return IMAGE
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return IMAGE
    if head.startswith((b"<svg", b"<?xml")):
        return XML
    if head[4:12] in (b"ftypavif", b"ftypavis"):
        return AVIF
    if head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):  # TOML never does
        return JSON
    if head.startswith(b"\x1f\x8b"):
        return GZIP
    if head.startswith(b"PK\x03\x04"):
        return ZIP
    if head[4:8] == b"ftyp":
        return QUICKTIME
    if head.startswith(b"\x1a\x45\xdf\xa3"):
        return MATROSKA
    return None


def _from_xmp(xmp: bytes) -> str:
    _, _, rest = xmp.partition(b"<dc:source>")
    source, _, _ = rest.partition(b"</dc:source>")
    return unescape(source.decode("latin-1"))


def _from_image(stream: BinaryIO) -> str:
    with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=("GIF", "PNG", "JPEG", "WEBP")) as image:
        if isinstance(image, PngImagePlugin.PngImageFile):
            # Editors may move the chunk behind the pixels, which `text` reads through.
            return str(image.info.get(PNG_KEY) or image.text.get(PNG_KEY, ""))
        if isinstance(image, GifImagePlugin.GifImageFile):
            comment: bytes = image.info.get("comment", b"")
            return comment.decode("latin-1")
        if isinstance(image, JpegImagePlugin.JpegImageFile):
            return b"".join(data for kind, data in image.applist if kind == "COM").decode("latin-1")
        return _from_xmp(image.info.get("xmp", b""))


def _from_avif(stream: BinaryIO) -> str:
    end = stream.seek(0, os.SEEK_END)
    start = 0
    for _ in range(MOST_BOXES):
        if start == end:
            break
        stream.seek(start)
        header = stream.read(BOX_HEADER.size)
        if len(header) < BOX_HEADER.size:
            raise ValueError("it is cut short")
        length, kind = BOX_HEADER.unpack(header)
        if length == LONG_BOX:
            length = int.from_bytes(stream.read(8))
        if length == 0:  # the box runs to the end of the file
            length = end - start
        if start + length > end:
            raise ValueError("it is cut short")
        if kind == b"uuid" and stream.read(len(XMP_UUID)) == XMP_UUID:
            return _from_xmp(stream.read(min(length, 2 * limits.TEXT_FILE_BYTES)))  # with room for the escapes
        start += length
    return ""


def _from_video(file: Path, container: str) -> str:
    try:
        # Naming the container keeps ffmpeg from following a playlist to other files.
        tags = ffmpeg.run(["-f", container, "-i", ffmpeg.address(file), "-f", "ffmetadata", "pipe:1"])
    except ffmpeg.Failure:  # ffmpeg ran, so the fault is the file's
        raise ValueError("it is cut short, or cannot be read as a video") from None
    comment = re.search(r"^comment=(.*)$", tags.decode("latin-1"), re.IGNORECASE | re.MULTILINE)
    if not comment:
        return ""
    return re.sub(r"\\(.)", r"\1", comment[1])


def _text_in(stream: BinaryIO, container: str, name: str, file: Path | None) -> str:
    if container == IMAGE:
        return _from_image(stream)
    if container == AVIF:
        return _from_avif(stream)
    if container in (JSON, GZIP, ZIP):
        return record_in(stream, container)
    if container == XML:
        return _from_xmp(stream.read(2 * limits.TEXT_FILE_BYTES))  # with room for the escapes
    if file and os.path.isfile(file):
        return _from_video(file, container)
    raise InputError(f"{name}: a video's scene can only be read from a file, not from a pipe")


def _parsed(text: str) -> dict[str, Any]:
    if len(text) > limits.TEXT_FILE_BYTES:
        raise ValueError(f"its scene is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
    start = text.find(OPENING)  # other programs add comments of their own
    if start < 0:
        return {}
    document, _ = json.JSONDecoder().raw_decode(text, start)
    contents = document["metaballs"]
    return contents if isinstance(contents, dict) else {}


def read(stream: BinaryIO, container: str, name: str, file: Path | None) -> dict[str, Any]:
    """What a rendered file carries, which may be nothing."""
    try:
        return _parsed(_text_in(stream, container, name, file))
    except InputError, RenderError:
        raise
    except (OSError, ValueError, SyntaxError, RecursionError, Image.DecompressionBombError) as error:
        raise InputError(f"{name} is damaged: {error}") from None


def read_file(file: Path) -> dict[str, Any]:
    """What an image carries. Any other file carries nothing."""
    with file.open("rb") as stream:
        container = container_of(stream.read(HEAD_BYTES))
        if container is None or container in VIDEO_CONTAINERS:
            return {}
        stream.seek(0)
        return read(stream, container, name=str(file), file=file)
