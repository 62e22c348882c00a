"""Seeds, and the random numbers that generated balls are made from.

A seed's balls must stay the same across releases, so chance comes only from `random.Random(seed).random()`, the one
stream that Python keeps stable.
"""

import base64
import binascii
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
lazy from random import Random, SystemRandom

from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.values import to_text

DRAW_STEPS = 2**53  # `random()` is a whole number of these...
DRAW_BYTES = 7  # ...which fits in this many bytes
LEAST_STORED_DRAWS = 112  # some to spare, so that another motion or shape of picture still gets the seed's own balls
RANDOM_SEEDS = 1_000_000  # few enough digits to note down
WHOLE_NUMBER = r"0|-?[1-9]\d{0,14}"  # spelled as Python would, and short enough for any JSON reader to keep exact


class PickedSeed(int):
    """What `seed = "random"` came to."""


@dataclass(frozen=True)
class Draws:
    """What a rendered file carries in place of a text seed, which may be a name or an address: its first numbers."""

    data: bytes

    def __str__(self) -> str:
        return "(stored)"


type Seed = int | str | Draws


def _numbers(seed: Seed) -> Iterator[float]:
    if isinstance(seed, Draws):
        for start in range(0, len(seed.data), DRAW_BYTES):
            steps = int.from_bytes(seed.data[start : start + DRAW_BYTES])
            yield steps % DRAW_STEPS / DRAW_STEPS
        generator = Random(seed.data)  # for when the stored numbers run out
    else:
        generator = Random(str(seed))
    while True:
        yield generator.random()


class Chance:
    """Each call gives the seed's next number, from 0 to 1."""

    def __init__(self, seed: Seed) -> None:
        self._seed = seed
        self._numbers = _numbers(seed)
        self._drawn = 0

    def __call__(self) -> float:
        self._drawn += 1
        return next(self._numbers)

    def anonymous_seed(self) -> Seed:
        """A seed that gives the numbers drawn so far, and holds no text."""
        if not isinstance(self._seed, str):
            return self._seed
        numbers = islice(_numbers(self._seed), max(self._drawn, LEAST_STORED_DRAWS))
        return Draws(b"".join(int(number * DRAW_STEPS).to_bytes(DRAW_BYTES) for number in numbers))


def _read_seed(value: object, context: ReadContext) -> Seed:
    if isinstance(value, Draws):
        return value
    if isinstance(value, Mapping) and value.keys() == {"draws"}:
        try:
            return Draws(base64.b64decode(str(value["draws"]), validate=True))
        except binascii.Error, ValueError:
            raise Invalid("is not base64", "draws") from None
    text = to_text(value).strip()
    if text.lower() == "random":
        return PickedSeed(SystemRandom().randrange(RANDOM_SEEDS))
    is_whole_number = re.fullmatch(WHOLE_NUMBER, text, re.ASCII)
    return int(text) if is_whole_number else text


def _write_seed(seed: Seed) -> object:
    if isinstance(seed, Draws):
        return {"draws": base64.b64encode(seed.data).decode()}
    return seed


SEED = ValueKind(read=_read_seed, write=_write_seed, schema={"type": ["number", "string", "object"]}, metavar="SEED")
