"""The names of a sequence's files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from metaballs_cli.errors import InputError

# A bare %d that begins a word is text, as in 50%done.png.
NUMBER = re.compile(r"%%|%(0\d{1,2})d|%d(?![^\W\d_])")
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
    def of(output: str, frames: int, suffix: str) -> "Pattern | None":
        """The pattern that an output stands for, if it is a folder or has a number in its file name."""
        if names_folder(output):
            return Pattern(Path(output), "", max(LEAST_DIGITS, len(str(frames - 1))), suffix, given=False)
        name = Path(output).name
        numbers = [found for found in NUMBER.finditer(name) if found[0] != "%%"]
        if len(numbers) > 1:
            raise InputError(f"{output} has more than one place for the frame number; write %% for a plain %")
        if not numbers:
            return None
        before, after = (part.replace("%%", "%") for part in (name[: numbers[0].start()], name[numbers[0].end() :]))
        return Pattern(Path(output).parent, before, int(numbers[0][1] or 0), after, given=True)

    def name(self, number: int) -> str:
        return f"{self.before}{number:0{self.digits}d}{self.after}"

    def existing(self) -> dict[str, int]:
        """The files in the folder that match, with their numbers."""
        shape = re.compile(f"{re.escape(self.before)}([0-9]+){re.escape(self.after)}", re.IGNORECASE)
        found = {}
        for listed in os.listdir(self.folder) if os.path.isdir(self.folder) else []:
            if not (match := shape.fullmatch(listed)):
                continue
            digits = match[1]
            name = f"{self.before}{digits}{self.after}"
            # A bare folder's padding depends on the clip, so a longer clip's files match too.
            fits = name == self.name(int(digits)) if self.given else len(digits) >= LEAST_DIGITS
            if fits and os.path.lexists(self.folder / name):  # on some disks 0001.PNG is 0001.png
                found[name] = int(digits)
        return found
