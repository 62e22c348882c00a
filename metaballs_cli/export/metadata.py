"""Making the record that a rendered file carries: its scene, and which frame or which piece of a video it is.

It is one line of ASCII JSON, so that no container can take users' text for anything but text. `record` reads it.
"""

import json
from pathlib import Path
from typing import Any
lazy import hashlib
lazy from html import escape

from metaballs_cli import limits
from metaballs_cli.assets.fontnames import font_file
from metaballs_cli.engine.layout import Layout
from metaballs_cli.errors import InputError
from metaballs_cli.export.record import OPENING
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.dump import to_stored

IDENTITY_DIGITS = 32


def _member(key: str, value: object) -> str:
    compact = json.dumps(value, separators=(",", ":"))
    return f'"{key}":{compact}'


def _enclosed(members: list[str]) -> str:
    if not members:
        return ""
    return OPENING + "{" + ",".join(members) + "}}"


class Record:
    def __init__(self, scene: dict[str, Any] | None, piece: dict[str, Any] | None = None) -> None:
        self._has_scene = bool(scene)
        self._members: list[str] = []  # made once, since a sequence repeats them in every frame
        if scene:
            self._members.append(_member("scene", scene))
        if piece:
            self._members.append(_member("piece", piece))
        self.text = _enclosed(self._members)  # empty if there is nothing to carry
        if len(self.text) > limits.TEXT_FILE_BYTES:
            problem = f"the scene is too large to store in the file ({len(self.text):,} bytes)"
            raise InputError(f"{problem}; add --no-metadata")

    def text_of_still(self, number: int, frames: int) -> str:
        """The text for a file that shows frame `number` of a clip's `frames`."""
        if not self._has_scene:
            return self.text
        return _enclosed([*self._members, _member("frame", [number, frames])])


def stored_scene(layout: Layout) -> dict[str, Any]:
    return to_stored(layout.scene, layout.chance.anonymous_seed())


def identity_of(clip: Clip) -> str:
    """A hash of all that decides a clip's frames, which tells its parts from those of any other."""
    scene = clip.scene
    settings = stored_scene(clip.renderer.layout) | {"frames": scene.frames, "duration": None, "quality": scene.quality}
    identity = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    pose_files = [file for pose in scene.poses for file in (pose.shape, font_file(pose.font))]
    for file in (
        *dict.fromkeys(pose_files),
        scene.matcap,
    ):
        if file:
            identity.update(file.read_bytes())
    for source in (scene.audio, *(media.source for media in scene.media.values())):
        if isinstance(source, Path):
            with source.open("rb") as stream:  # it may be too large to hold
                identity.update(hashlib.file_digest(stream, "sha256").digest())
        elif source:
            identity.update(source.read_bytes())
    return identity.hexdigest()[:IDENTITY_DIGITS]


def as_xmp(text: str) -> str:
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:source>{escape(text, quote=False)}</dc:source>"
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    )
