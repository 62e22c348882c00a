"""The names of a sequence's files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from metaballs_cli.errors import InputError

# A bare %d that begins a word is text, as in 50%done.png.
NUMBER = re.compile(r"%%|%(?P<digits>0\d{1,2})d|%d(?![^\W\d_])")
LEAST_DIGITS = 4


def names_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or (os.path.isdir(output) and not Path(output).suffix)


class Pattern(NamedTuple):
    folder: Path
    before: str
    digits: int
    after: str
    given: bool  # written out by the user, not chosen for a bare folder

    @staticmethod
    def of(output: str, frames: int, suffix: str) -> Pattern | None:
        """The pattern that an output stands for, if it is a folder or has a number in its file name."""
        if names_folder(output):
            digits = max(LEAST_DIGITS, len(str(frames - 1)))
            return Pattern(folder=Path(output), before="", digits=digits, after=suffix, given=False)
        name = Path(output).name
        places = [found for found in NUMBER.finditer(name) if found.group() != "%%"]
        if not places:
            return None
        if len(places) > 1:
            raise InputError(f"{output} has more than one place for the frame number; write %% for a plain %")
        place = places[0]
        return Pattern(
            folder=Path(output).parent,
            before=name[: place.start()].replace("%%", "%"),
            digits=int(place["digits"] or 0),
            after=name[place.end() :].replace("%%", "%"),
            given=True,
        )

    def name(self, number: int) -> str:
        return f"{self.before}{number:0{self.digits}d}{self.after}"

    def existing(self) -> dict[str, int]:
        """The files in the folder that match, with their numbers."""
        if not os.path.isdir(self.folder):
            return {}
        shape = re.compile(f"{re.escape(self.before)}([0-9]+){re.escape(self.after)}", re.IGNORECASE)
        found = {}
        for listed in os.listdir(self.folder):
            match = shape.fullmatch(listed)
            if not match or not self._pads_like(match[1]):
                continue
            name = f"{self.before}{match[1]}{self.after}"
            if os.path.lexists(self.folder / name):  # on some disks 0001.PNG is 0001.png
                found[name] = int(match[1])
        return found

    def _pads_like(self, digits: str) -> bool:
        if self.given:
            return digits == str(int(digits)).zfill(self.digits)
        # A bare folder's padding depends on the clip, so a longer clip's files match too.
        return len(digits) >= LEAST_DIGITS
