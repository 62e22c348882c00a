"""Text as letters, each with its font, its script and its direction."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb
from unicode_segmentation_rs import graphemes
lazy from bidi import get_display

from metaballs_cli.assets.text.choosing import FontChain
from metaballs_cli.assets.text.faces import Typeface
from metaballs_cli.invalid import Invalid

# In other scripts a word keeps to one font, as its letters join, or a font has a few of them only as symbols.
FILLED_LETTER_BY_LETTER = (None, "Latn", "Cyrl", "Hani")
RIGHT_TO_LEFT_CLASSES = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


class Letter(NamedTuple):
    """What a reader takes for one character, with its accents."""

    text: str
    font: Typeface
    script: str | None  # None for spaces, digits and signs, which every script shares
    level: int  # in Unicode's bidirectional algorithm: odd levels run from right to left


def paragraphs(text: str) -> list[str]:
    """The typed lines, with accents joined to their letters, and tabs as spaces."""
    return unicodedata.normalize("NFC", text).replace("\t", " ").splitlines()


def _script(letter: str) -> str | None:
    buffer = hb.Buffer()
    buffer.add_str(letter)
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return script


def _levels(letters: list[str]) -> list[int]:
    paragraph = "".join(letters)
    if RIGHT_TO_LEFT_CLASSES.isdisjoint(map(unicodedata.bidirectional, paragraph)):
        return [0] * len(letters)
    # The library gives its levels only in this report, which has one for each byte of UTF-8.
    report = str(get_display(paragraph, debug=True))
    listing = report.rpartition("levels: [")[2].partition("]")[0]
    by_byte = [int(level) for level in re.findall(r"\d+", listing)]
    levels = []
    offset = 0
    for letter in letters:
        levels.append(by_byte[offset])
        offset += len(letter.encode())
    return levels


def _font_for(letter: str, fonts: FontChain) -> Typeface:
    if found := fonts.having(letter):
        return found
    missing = next((part for part in letter if not fonts.having(part)), letter)
    codes = " ".join(f"U+{ord(part):04X}" for part in missing)
    raise Invalid(f"no installed font has {missing!r} ({codes}); remove it, or give a --font that has it")


def letters_of(paragraph: str, fonts: FontChain) -> list[Letter]:
    texts = graphemes(paragraph, True)
    levels = iter(_levels(texts))
    letters = []
    for script, group in groupby(texts, _script):
        word = list(group)
        shared_font = None if script in FILLED_LETTER_BY_LETTER else fonts.having("".join(word))
        for text in word:
            letters.append(Letter(text, shared_font or _font_for(text, fonts), script, next(levels)))
    return letters
