"""The exceptions that this package raises, and help with wording them."""

from collections.abc import Iterable
lazy from difflib import get_close_matches

LEAST_LIKENESS = 0.75  # two letters swapped in a word of four
LONGEST_QUOTE = 60  # characters
ELLIPSIS = "..."


class MetaballsError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(MetaballsError, ValueError):
    """A bad setting, scene or output name. Nothing was written."""


class NoEffect(InputError):
    """A setting that the other settings make pointless."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(key, message)  # both, so that it can be pickled
        self.key = key
        self.message = message

    def __str__(self) -> str:
        return self.message


class RenderError(MetaballsError):
    """A failure while running. Any previous output is as it was."""


class ReaderLeft(RenderError):
    """Whatever was reading our pipe has closed it."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` looks like a slip for, if there is one."""
    matches = get_close_matches(name.lower(), list(known), n=1, cutoff=LEAST_LIKENESS)
    return matches[0] if matches else None


def suggest(name: str, known: Iterable[str]) -> str:
    """The nearest valid name, or all of them when none is near."""
    names = list(known)
    if meant := nearest(name, names):
        return f"Did you mean {meant!r}?"
    return f"Choose from {', '.join(names)}."


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def shown(value: object) -> str:
    """A user's value, short enough to quote."""
    text = repr(value)
    if len(text) <= LONGEST_QUOTE:
        return text
    return text[: LONGEST_QUOTE - len(ELLIPSIS)] + ELLIPSIS
