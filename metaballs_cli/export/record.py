"""The record that a rendered file carries: its scene, and which frame or which piece of a video it is.

It is one line of ASCII JSON, so that no container can take users' text for anything but text.
"""

import json
import os
import re
import warnings
from pathlib import Path
from typing import Any, BinaryIO

from metaballs_cli import limits
from metaballs_cli.engine.layout import Layout
from metaballs_cli.errors import InputError, RenderError
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.dump import to_stored

PNG_KEY = "metaballs"
HEAD_BYTES = 12
_START = '{"metaballs":'


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


class Record:
    def __init__(self, scene: dict[str, Any] | None, piece: dict[str, Any] | None = None) -> None:
        self._has_scene = bool(scene)
        # Made once, since a sequence repeats it in every frame.
        self._members = [f'"{key}":{_as_json(value)}' for key, value in (("scene", scene), ("piece", piece)) if value]
        if (length := len(self.text())) > limits.TEXT_FILE_BYTES:
            raise InputError(f"the scene is too large to store in the file ({length:,} bytes); add --no-metadata")

    def text(self, frame: tuple[int, int] | None = None) -> str:
        """Empty if there is nothing to carry. A still gives its `frame`: the number, and how many the clip has."""
        members = self._members
        if frame and self._has_scene:
            members = [*members, f'"frame":{_as_json(frame)}']
        return _START + "{" + ",".join(members) + "}}" if members else ""


def stored_scene(layout: Layout) -> dict[str, Any]:
    return to_stored(layout.scene, layout.chance.anonymous_seed())


def identity_of(clip: Clip) -> str:
    """A hash of all that decides a clip's frames, which tells its parts from those of any other."""
    import hashlib

    scene = clip.scene
    settings = stored_scene(clip.renderer.layout) | {"frames": scene.frames, "duration": None, "quality": scene.quality}
    identity = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for file in (scene.shape, scene.font):
        if file:
            identity.update(file.read_bytes())
    return identity.hexdigest()[:32]


def as_xmp(record: str) -> str:
    from html import escape

    rdf = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    description = f'<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:source>{escape(record, False)}'
    ends = "</dc:source></rdf:Description></rdf:RDF></x:xmpmeta>"
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {rdf}>{description}{ends}'


def _from_xmp(xmp: bytes) -> str:
    from html import unescape

    return unescape(xmp.partition(b"<dc:source>")[2].partition(b"</dc:source>")[0].decode("latin-1"))


def container_of(head: bytes) -> str | None:
    """The kind of rendered file that starts with these bytes, by ffmpeg's name for it if it is video."""
    if head.startswith((b"GIF8", b"\x89PNG")) or (head[:4], head[8:12]) == (b"RIFF", b"WEBP"):
        return "image"
    if head.startswith((b"<svg", b"<?xml")):
        return "svg"
    return "mov" if head[4:8] == b"ftyp" else "matroska" if head.startswith(b"\x1a\x45\xdf\xa3") else None


def _from_image(stream: BinaryIO) -> str:
    from PIL import Image, PngImagePlugin

    with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=("GIF", "PNG", "WEBP")) as image:
        if isinstance(image, PngImagePlugin.PngImageFile):
            # Editors may move the chunk behind the pixels, which `text` reads through.
            return str(image.info.get(PNG_KEY) or image.text.get(PNG_KEY, ""))
        if image.format == "GIF":
            return str(image.info.get("comment", b"").decode("latin-1"))
        return _from_xmp(image.info.get("xmp", b""))


def _from_video(file: Path, container: str) -> str:
    from metaballs_cli.export import ffmpeg

    # Naming the container keeps ffmpeg from following a playlist to other files.
    tags = ffmpeg.run(["-f", container, "-i", ffmpeg.address(file), "-f", "ffmetadata", "pipe:1"]).decode("latin-1")
    found = re.search(r"^comment=(.*)$", tags, re.IGNORECASE | re.MULTILINE)
    return re.sub(r"\\(.)", r"\1", found[1]) if found else ""


def read(stream: BinaryIO, container: str, name: str, file: Path | None) -> dict[str, Any]:
    """What a rendered file carries, which may be nothing."""
    from PIL.Image import DecompressionBombError

    try:
        if container == "image":
            text = _from_image(stream)
        elif container == "svg":
            text = _from_xmp(stream.read(2 * limits.TEXT_FILE_BYTES))
        elif file and os.path.isfile(file):
            text = _from_video(file, container)
        else:
            raise InputError(f"{name}: a video's scene can only be read from a file, not from a pipe")
        if len(text) > limits.TEXT_FILE_BYTES:
            raise ValueError(f"its scene is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
        start = text.find(_START)  # other programs add comments of their own
        contents = json.JSONDecoder().raw_decode(text, start)[0]["metaballs"] if start >= 0 else {}
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, RecursionError, DecompressionBombError, RenderError) as error:
        if isinstance(error, RenderError) and not str(error).startswith("ffmpeg"):
            raise
        raise InputError(f"{name} is damaged: {error}") from None
    return contents if isinstance(contents, dict) else {}


def read_file(file: Path) -> dict[str, Any]:
    """What an image carries. Any other file carries nothing."""
    with file.open("rb") as stream:
        container = container_of(stream.read(HEAD_BYTES))
        stream.seek(0)
        return read(stream, container, str(file), file) if container in ("image", "svg") else {}
