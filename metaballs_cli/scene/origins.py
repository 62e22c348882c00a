"""Where a setting was given, which decides what wins and how a message names it."""

from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    """Where a value came from. A higher rank wins."""

    DEFAULT = 0
    PRESET = 1
    STORED = 2  # the scene inside a rendered file
    FILE = 3
    FLAG = 4


class Origin(NamedTuple):
    """Where a setting was given."""

    rank: Rank = Rank.DEFAULT
    source: str = ""  # "lamp.toml" or "preset lava"; empty for a flag

    def as_written(self, key: str, *within: str | int) -> str:
        """The setting as the user wrote it, for messages. `within` leads to a part of it. Lists count from 1.

        >>> Origin(Rank.FILE, "lamp.toml").as_written("ball", 0, "radius")
        'lamp.toml: ball[1].radius'
        >>> Origin(Rank.FLAG).as_written("color", 1)
        '--color, value 2'
        """
        if self.source:
            return f"{self.source}: {_as_key(key, within)}"
        return _as_flag(key, within)


def _as_key(key: str, within: tuple[str | int, ...]) -> str:
    steps = [f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in within]
    return key + "".join(steps)


def _as_flag(key: str, within: tuple[str | int, ...]) -> str:
    match key, within:
        case "pose", (int(index), str(part)):  # there is no --pose: its parts are flags
            return f"--{part} of pose {index + 1}"
    flag = "--" + key.replace("_", "-")
    steps = [f"value {step + 1}" if isinstance(step, int) else step for step in within]
    return ", ".join([flag, *steps]).removesuffix(", value 1")  # which may well be the only one
