"""The exceptions that this package raises, and help with wording them."""

from collections.abc import Iterable

LEAST_LIKENESS = 0.75  # two letters swapped in a word of four


class MetaballsError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(MetaballsError, ValueError):
    """A bad setting, scene or output name. Nothing was written."""


class NoEffect(InputError):
    """A setting that the other settings make pointless."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(key, message)
        self.key = key

    def __str__(self) -> str:
        return str(self.args[1])


class RenderError(MetaballsError):
    """A failure while running. Any previous output is as it was."""


class ReaderLeft(RenderError):
    """Whatever was reading our pipe has closed it."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` looks like a slip for, if there is one."""
    from difflib import get_close_matches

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
    return text if len(text) <= 60 else f"{text[:57]}..."
