"""A user's SVG as a tree that is within the limits and refers to nothing outside itself."""

import base64
import gzip
import io
import re
import warnings
import zlib
from typing import NamedTuple
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from PIL import Image

from metaballs_cli import limits
from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid

SVG_NAMESPACE = "http://www.w3.org/2000/svg"
FOREIGN = "metadata"  # what the elements of an editor's own namespace become, since it is never drawn
UNDRAWN = (FOREIGN, "foreignObject", "script")
KEPT_ATTRIBUTES = {
    "http://www.w3.org/1999/xlink href": "href",
    "http://www.w3.org/XML/1998/namespace space": "xml:space",
}
IMAGE_TAGS = ("image", "feImage")
EMBEDDED_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
GZIP_MARK = b"\x1f\x8b"
ENTITY_REFERENCE = re.compile(r"&(?!#|amp;|lt;|gt;|quot;|apos;)")
LOCAL_URL = re.compile(r"""url\(\s*['"]?#([^)('"\s]+)""")
TOO_LARGE = f"is over the limit of {limits.SVG_BYTES:,} bytes for an SVG"
TOO_DEEP = f"is nested over the limit of {limits.SVG_DEPTH} levels"
TOO_MANY = f"is over the limit of {limits.SVG_ELEMENTS:,} elements, counting copies"


class Bulk(NamedTuple):
    """How much there is to draw, once every reference is followed."""

    elements: int
    depth: int


def _unzipped(data: bytes) -> bytes:
    if data.startswith(GZIP_MARK):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.SVG_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise Invalid(f"cannot be unzipped ({error})") from None
    if len(data) > limits.SVG_BYTES:
        raise Invalid(TOO_LARGE)
    return data


class _Reader:
    """Builds the tree without namespaces, and stops as soon as a limit is passed."""

    def __init__(self, data: bytes) -> None:
        self.builder = TreeBuilder()
        self.references = data.count(b"&")
        self.elements = 0
        self.open_tags: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = name.rpartition(" ")
        if namespace not in ("", SVG_NAMESPACE):
            tag = FOREIGN
        self.open_tags.append(tag)
        self.elements += 1
        if len(self.open_tags) > limits.SVG_DEPTH:
            raise Invalid(TOO_DEEP)
        if self.elements > limits.SVG_ELEMENTS:
            raise Invalid(TOO_MANY)
        renamed = {KEPT_ATTRIBUTES.get(key, key): value for key, value in attributes.items()}
        self.builder.start(tag, {key: value for key, value in renamed.items() if " " not in key})

    def end(self, _name: str) -> None:
        self.builder.end(self.open_tags.pop())

    def declare_entity(self, name: str, _is_parameter: bool, value: str | None, *_source: str | None) -> None:
        """Illustrator names its namespaces and styles with entities, so plain ones are allowed."""
        if value is None:
            raise Invalid(f"has an entity, {shown(name)}, that names another file; an SVG may not open one")
        if ENTITY_REFERENCE.search(value):
            raise Invalid(f"has an entity, {shown(name)}, that is made of other entities")
        if len(value) * self.references > limits.SVG_BYTES:
            raise Invalid(f"{TOO_LARGE}, with its entities written out")


def _parse(data: bytes) -> Element:
    reader = _Reader(data)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.specified_attributes = True  # a DOCTYPE's defaults would be copied into every element
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.builder.data
    parser.EntityDeclHandler = reader.declare_entity
    try:
        parser.Parse(data.lstrip(), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Invalid(f"is not well-formed SVG ({error})") from None
    return reader.builder.close()


def _embedded_image(address: str) -> tuple[str, int]:
    """The image labelled as what it really is, so that the renderer cannot take it for an SVG, and its pixels."""
    header, _, payload = address.partition(",")
    try:
        data = unquote_to_bytes(payload)
        if header.endswith("base64"):
            data = base64.b64decode(data + b"==")  # some writers leave out the padding
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=EMBEDDED_FORMATS) as image:
            labelled = f"data:image/{str(image.format).lower()};base64,{base64.b64encode(data).decode()}"
            return labelled, image.width * image.height
    except OSError, ValueError, Image.DecompressionBombError:
        raise Invalid("embeds an image that is not a readable PNG, JPEG, GIF or WebP") from None


def _seal(root: Element) -> None:
    """Leave only links within the file. The renderer follows `href` alone, never CSS's `url()` or `@import`."""
    pixels = 0
    for element in root.iter():
        element[:] = [child for child in element if child.tag not in UNDRAWN]
        address = element.attrib.pop("href", "").strip()
        if not address or element.tag == "a":
            continue
        if address.startswith("#") and element.tag != "image":
            element.set("href", address)
        elif address.startswith("data:") and element.tag in IMAGE_TAGS:
            labelled, more_pixels = _embedded_image(address)
            element.set("href", labelled)
            pixels += more_pixels
        else:
            raise Invalid(f"links to {shown(address)}, and an SVG may not open a file or an address; embed it")
    if pixels > limits.PIXELS:
        raise Invalid(f"embeds images over the limit of {limits.PIXELS:,} pixels")


def _referred_ids(element: Element) -> list[str]:
    ids = [found for value in element.attrib.values() for found in LOCAL_URL.findall(value)]
    address = element.get("href", "")
    if address.startswith("#"):
        ids.append(address[1:])
    return ids


def measure(root: Element) -> Bulk:
    """Refuses references that multiply past the limits, or that go round in a circle."""
    by_id: dict[str, list[Element]] = {}
    for element in root.iter():
        by_id.setdefault(element.get("id", ""), []).append(element)
    known: dict[Element, Bulk] = {}

    def bulk_of(element: Element, level: int) -> Bulk:
        if level > limits.SVG_DEPTH:
            raise Invalid(f"{TOO_DEEP}, or refers to itself")
        if element not in known:
            elements = 1
            depth = 0
            # Files pasted together repeat ids. Whichever of them the renderer picks, it is counted.
            referred = (target for name in _referred_ids(element) if name for target in by_id.get(name, ()))
            for parts in (element, referred):
                for part in parts:
                    bulk = bulk_of(part, level + 1)
                    elements += bulk.elements
                    depth = max(depth, bulk.depth)
                    if elements > limits.SVG_ELEMENTS:
                        raise Invalid(TOO_MANY)
            if depth >= limits.SVG_DEPTH:
                raise Invalid(TOO_DEEP)
            known[element] = Bulk(elements, depth + 1)
        return known[element]

    return bulk_of(root, level=1)


def read_tree(data: bytes) -> Element:
    """Its problems are worded to follow the file's name."""
    root = _parse(_unzipped(data))
    if root.tag != "svg":
        raise Invalid("is not an SVG: it does not start with <svg>")
    _seal(root)
    return root
