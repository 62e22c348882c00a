"""Logos in the styles that real ones have, each with the mask that a person would trace.

`python tests/logo_samples.py sheet.png` puts each beside its expected mask and its result.
"""

import base64
import gzip
import io
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import resvg_py
from PIL import Image, ImageDraw

from metaballs_cli.assets.logos import read_logo
from metaballs_cli.assets.logos.pages import fitted

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def svg(body, root='viewBox="0 0 200 200"'):
    return f"<svg {NAMESPACES} {root}>{body}</svg>"


def drawn(body, side):
    png = resvg_py.svg_to_bytes(svg(body), width=side, height=side, skip_system_fonts=True)
    return Image.open(io.BytesIO(bytes(png)))


def encoded(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def disc(fill, radius=90, x=100, y=100):
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'


def ring(stroke, radius, width):
    return f'<circle cx="100" cy="100" r="{radius}" fill="none" stroke="{stroke}" stroke-width="{width}"/>'


def panel(fill, inset=0, corner=0):
    side = 200 - 2 * inset
    return f'<rect x="{inset}" y="{inset}" width="{side}" height="{side}" rx="{corner}" fill="{fill}"/>'


def path(fill, outline):
    return f'<path fill="{fill}" d="{outline}"/>'


def word(stroke, x=45, y=80, scale=1):
    letters = "M0 0V40M0 20H22M22 0V40M58 0H36V40H58M36 20H54M72 0V40H92M106 -3V43"
    place = f"translate({x} {y}) scale({scale})"
    return f'<path transform="{place}" d="{letters}" fill="none" stroke="{stroke}" stroke-width="7"/>'


def gradient(*colors, kind="linear"):
    stops = "".join(f'<stop offset="{i / (len(colors) - 1)}" stop-color="{color}"/>' for i, color in enumerate(colors))
    return f'<{kind}Gradient id="g" x2="1" y2="1">{stops}</{kind}Gradient>'


def blurred(body):
    return f'<filter id="f"><feGaussianBlur stdDeviation="4"/></filter><g filter="url(#f)" opacity=".4">{body}</g>'


PLAY = "M70 50V150L150 100Z"
STAR = "M100 20L120 78H180L131 114L150 175L100 138L50 175L69 114L20 78H80Z"
LETTER_F = "M95 200V120H72V98H95V75Q95 45 140 50V72Q118 68 118 98H140V120H118V200Z"
GHOST = "M40 180V80A60 60 0 0 1 160 80V180L130 150L100 180L70 150Z"
LETTER_H = "M0 0H60V75H140V0H200V200H140V125H60V200H0Z"
ON = "#fff"
OFF = "#000"
SHADED = "url(#g)"
CLIPPED = f'<clipPath id="c">{disc(ON)}</clipPath><g clip-path="url(#c)">{{}}</g>'

# Each design is its drawing, and its expected mask in white on black.
DESIGNS = {
    "star": (path("crimson", STAR), path(ON, STAR)),
    "white-word": (word("white"), word(ON)),
    "badge": (disc("blue") + path("white", PLAY), disc(ON) + path(OFF, PLAY)),
    "dark-on-yellow": (panel("gold", 20, 20) + word("black"), panel(ON, 20, 20) + word(OFF)),
    "red-on-black": (disc("#111") + path("#e50914", PLAY), disc(ON) + path(OFF, PLAY)),
    "gradient-badge": (
        gradient("#fd5", "#e1306c", "#53d") + panel(SHADED, 10, 45) + ring("white", 45, 14),
        panel(ON, 10, 45) + ring(OFF, 45, 14),
    ),
    "mark-to-edge": (disc("#1877f2") + CLIPPED.format(path("white", LETTER_F)), disc(ON) + path(OFF, LETTER_F)),
    "roundel": (disc("navy") + disc("white", 60) + disc("red", 30), disc(ON) + disc(OFF, 60) + disc(ON, 30)),
    "seal": (disc("black") + disc("gold", 80) + word("black"), disc(ON) + disc(OFF, 80) + word(ON)),
    "two-discs": (disc("red", 55, 65) + disc("orange", 55, 135), disc(ON, 55, 65) + disc(ON, 55, 135)),
    "orb": (gradient("#9df", "#03a", kind="radial") + disc(SHADED), disc(ON)),
    "badge-white-word": (
        disc("teal", 50, y=60) + disc("white", 20, y=60) + word("white", y=135),
        disc(ON, 50, y=60) + disc(OFF, 20, y=60) + word(ON, y=135),
    ),
    "ghost": (
        path("white", GHOST) + disc("blue", 12, 78, 80) + disc("blue", 12, 122, 80),
        path(ON, GHOST) + disc(OFF, 12, 78, 80) + disc(OFF, 12, 122, 80),
    ),
    "card": (panel("white", 12, 14) + word("navy"), word(ON)),
    "card-shadow": (blurred(panel("black", 15)) + panel("white", 15, 8) + path("red", PLAY), path(ON, PLAY)),
    "card-on-grey": (panel("#bbb") + panel("white", 20, 10) + word("green"), word(ON)),
    "shadow": (blurred(disc("black", 70, 106, 108)) + disc("tomato", 70), disc(ON, 70)),
    "see-through": (disc("red", 45, 50) + disc("#00f8", 45, 150), disc(ON, 45, 50) + disc(ON, 45, 150)),
    "thin-ring": (ring("black", 95, 0.6) + path("black", PLAY), ring(ON, 95, 0.6) + path(ON, PLAY)),
    "small-word": (
        disc("black", 70, y=80) + word("#777", 85, 175, 0.25),
        disc(ON, 70, y=80) + word(ON, 85, 175, 0.25),
    ),
    "pale-and-dark": (
        panel("white") + disc("#cde", 40, y=55) + word("black", y=120),
        disc(ON, 40, y=55) + word(ON, y=120),
    ),
    "on-dark": (panel("#123") + word("#7fd"), word(ON)),
    "on-gradient": (gradient("#f60", "#c06") + panel(SHADED) + path("white", STAR), path(ON, STAR)),
    "tight-disc": (panel("white") + disc("green", 100), disc(ON, 100)),
    "tight-h": (panel("white") + path("black", LETTER_H), path(ON, LETTER_H)),
}
DOUBTFUL = ("tight-h",)


class Sample(NamedTuple):
    data: bytes
    mask: str


def on_white(design, side=600):
    return drawn(panel("white") + DESIGNS[design][0], side).convert("RGB")


def bordered(image, color):
    ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, image.height - 1), outline=color)
    return image


def deep_grey_with_clear_value():
    is_ink = np.asarray(drawn(path(ON, STAR), 600))[..., 3] > 127
    return encoded(Image.fromarray(np.where(is_ink, 30000, 30001).astype(np.uint16)), transparency=30001)


def as_editors_save():
    star = path("#333", STAR)
    pixels = base64.b64encode(encoded(drawn(star, 600))).decode()
    illustrator = f"""<?xml version="1.0" encoding="iso-8859-1"?><!-- Generator: Adobe Illustrator -->
        <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
        <!ENTITY ns_svg "http://www.w3.org/2000/svg"><!ENTITY ns_ai "urn:illustrator">]>
        <svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 200 200" xml:space="preserve">
        <style type="text/css"><![CDATA[.st0{{fill:#E30613;}} .st1{{fill:none;}}]]></style><switch>
        <foreignObject requiredExtensions="&ns_ai;"><i:pgfRef/></foreignObject>
        <g i:extraneous="self"><rect class="st1" width="200" height="200"/><path class="st0" d="{STAR}"/></g>
        </switch><i:pgf>eJzs</i:pgf></svg>"""
    inkscape = svg(
        f'<s:namedview pagecolor="#fff"/><g s:label="Layer 1" transform="translate(80 90) scale(.2)">{star}</g>',
        'xmlns:s="urn:sodipodi" width="210mm" height="297mm" viewBox="0 0 210 297"',
    )
    figma = svg(
        f'<g clip-path="url(#c)"><path d="{STAR}" fill="url(#p)"/></g><defs><clipPath id="c">{panel(ON)}</clipPath>'
        '<pattern id="p" width="200" height="200" patternUnits="userSpaceOnUse"><use xlink:href="#i"/></pattern>'
        f'<image id="i" width="200" height="200" xlink:href="data:image/png;base64,{pixels}"/></defs>',
        'width="200" height="200" viewBox="0 0 200 200" fill="none"',
    )
    texts = {
        "illustrator": illustrator,
        "inkscape-a4": inkscape,
        "figma-image": figma,
        "millimetres": svg(star, 'width="53mm" height="53mm"'),
        "no-size": f"<svg>{star}</svg>",
        "current-color": svg(path("currentColor", STAR), 'width="1em" height="1em" viewBox="0 0 200 200"'),
        "background": svg('<rect width="100%" height="100%" fill="ivory"/>' + star, 'width="900" height="500"'),
        "moved-view": svg(f'<g transform="translate(-500 300)">{star}</g>', 'viewBox="-500,300,200,200"'),
    }
    files = {f"{name}.svg": text.encode() for name, text in texts.items()}
    return files | {"zipped.svgz": gzip.compress(svg(star).encode()), "utf-16.svg": svg(star).encode("utf-16")}


def samples():
    found = {}
    for name, (body, mask) in DESIGNS.items():
        found[f"{name}.svg"] = Sample(svg(body).encode(), mask)
        found[f"{name}.png"] = Sample(encoded(drawn(body, 600), compress_level=1), mask)
    for name in ("badge", "dark-on-yellow", "gradient-badge", "small-word", "on-dark", "two-discs"):
        found[f"{name}.jpg"] = Sample(encoded(on_white(name), "JPEG", quality=70), DESIGNS[name][1])
    found["border.png"] = Sample(encoded(bordered(on_white("star", 1000), "black")), path(ON, STAR))
    found["border-dark.png"] = Sample(encoded(bordered(on_white("on-dark"), "white")), word(ON))
    found["deep-clear.png"] = Sample(deep_grey_with_clear_value(), path(ON, STAR))
    return found | {name: Sample(data, path(ON, STAR)) for name, data in as_editors_save().items()}


def expected_mask(sample, side):
    """Cropped to its ink, with that longer side."""
    mask = drawn(panel(OFF) + sample.mask, 800).convert("L")
    mask = mask.crop(mask.point(lambda level: level > 64).getbbox())
    return mask.resize(fitted(*mask.size, side), Image.Resampling.BOX)


def sheet(folder, side=96, across=6):
    """Each logo, its expected mask, its coverage, and its colours."""
    every = samples()
    width = 4 * side + 12
    height = side + 18
    page = Image.new("RGB", (across * width, -(-len(every) // across) * height), "#89a")
    for index, (name, sample) in enumerate(every.items()):
        file = folder / name
        file.write_bytes(sample.data)
        logo = read_logo(file)
        size = fitted(logo.extent.width, logo.extent.height, side - 4)
        source = logo.drawing.render(logo.page, (side, side)) if ".svg" in name else logo.image.resize((side, side))
        left = index % across * width
        top = index // across * height + 14
        page.paste(source, (left, top), source)
        page.paste(expected_mask(sample, side - 4), (left + side, top))
        page.paste(Image.fromarray(logo.coverage(size) * 255).convert("L"), (left + 2 * side, top))
        page.paste(Image.fromarray(logo.colors(size)), (left + 3 * side, top))
        ImageDraw.Draw(page).text((left, top - 13), name + " (note)" * bool(logo.notes), "black")
    return page


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sheet(Path(scratch)).save(sys.argv[1])
