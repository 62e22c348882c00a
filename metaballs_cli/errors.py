"""The exceptions that this package raises, and help with wording them."""

from collections.abc import Iterable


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


def suggest(name: str, known: Iterable[str]) -> str:
    """The nearest valid name, or all of them when none is near."""
    from difflib import get_close_matches

    names = list(known)
    if nearest := get_close_matches(name.lower(), names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from {', '.join(names)}."


def shown(value: object) -> str:
    """A user's value, short enough to quote."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
