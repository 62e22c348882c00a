"""Breaking long lines, so that the type is as large as its box allows."""

from itertools import accumulate
from typing import NamedTuple

from unicode_segmentation_rs import line_break_units

from metaballs_cli.assets.text.letters import Letter
from metaballs_cli.assets.text.shaping import shape_line

# In ems, of which a letter takes about a half.
LINE_PITCH = 1.15
SHORT_TEXT = 12  # is never wrapped
SHORT_TYPED_LINE = 30  # nor is a line this short, among others that were typed
LONGEST_WORD = 20  # a longer one may break anywhere
NARROWEST_MEASURE = 3

MEASURE_STEP = 0.97  # from one width that is tried to the next
LINE_COST = 0.15  # twice the lines must make the type 2 ** LINE_COST as large, which is a tenth larger
SOFT_HYPHEN = "\xad"  # no break is made there, as no hyphen would be drawn


class Piece(NamedTuple):
    """Letters that stay on one line, with the spaces after them."""

    letters: list[Letter]
    width: float
    width_at_end: float  # of a line, where the spaces are dropped


def _trimmed(letters: list[Letter]) -> list[Letter]:
    end = len(letters)
    while end and letters[end - 1].text.isspace():
        end -= 1
    return letters[:end]


def _piece(letters: list[Letter]) -> Piece:
    return Piece(letters, shape_line(letters).width, shape_line(_trimmed(letters)).width)


def _words(paragraph: list[Letter]) -> list[list[Letter]]:
    """Split wherever Unicode allows a line to break."""
    units = line_break_units("".join(letter.text for letter in paragraph))
    breaks = set(accumulate(map(len, units)))
    words: list[list[Letter]] = [[]]
    position = 0
    for letter in paragraph:
        if position in breaks and words[-1][-1].text != SOFT_HYPHEN:
            words.append([])
        words[-1].append(letter)
        position += len(letter.text)
    return words


def _pieces(paragraph: list[Letter], longest_whole: float) -> list[Piece]:
    whole = _piece(paragraph)
    if whole.width_at_end <= longest_whole:
        return [whole]
    pieces = []
    for word in map(_piece, _words(paragraph)):
        if word.width_at_end > LONGEST_WORD:
            pieces += [_piece([letter]) for letter in word.letters]
        else:
            pieces.append(word)
    return pieces


def _filled(pieces: list[Piece], measure: float) -> list[Piece]:
    """Lines that each take as many pieces as fit."""
    lines = pieces[:1]
    for piece in pieces[1:]:
        line = lines[-1]
        if line.width + piece.width_at_end <= measure:
            lines[-1] = Piece(line.letters + piece.letters, line.width + piece.width, line.width + piece.width_at_end)
        else:
            lines.append(piece)
    return lines


def _merit(lines: list[Piece], aspect: float) -> float:
    """The size of the type in a box of height 1, less a little for each line."""
    widest = max(line.width_at_end for line in lines)
    size = 1 / max(widest / aspect, len(lines) * LINE_PITCH)
    return float(size / len(lines) ** LINE_COST)


def wrapped(paragraphs: list[list[Letter]], aspect: float) -> list[list[Letter]]:
    """The lines that best fill a box that is `aspect` times as wide as it is high."""
    longest_whole = SHORT_TEXT if len(paragraphs) == 1 else SHORT_TYPED_LINE
    pieces = [_pieces(paragraph, longest_whole) for paragraph in paragraphs]
    measure = max(sum(piece.width for piece in paragraph) for paragraph in pieces) + 1
    choices: list[list[Piece]] = []
    while not choices or measure >= NARROWEST_MEASURE:
        choices.append([line for paragraph in pieces for line in _filled(paragraph, measure)])
        measure *= MEASURE_STEP
    best = max(reversed(choices), key=lambda lines: _merit(lines, aspect))  # of equals, the narrowest is the most even
    return [_trimmed(line.letters) for line in best]
