"""Files for Pillow to encode into. It lets other threads run only while it writes to a real one."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO


class ScratchFiles:
    """Each worker borrows one for a frame. They are made when they are first needed, so a fork makes its own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._idle: SimpleQueue[IO[bytes]] = SimpleQueue()

    def _borrowed(self) -> IO[bytes]:
        try:
            return self._idle.get_nowait()
        except Empty:
            return tempfile.TemporaryFile(buffering=0, dir=self._folder)

    def written_by(self, encode: Callable[[IO[bytes]], object]) -> bytes:
        file = self._borrowed()
        try:
            file.seek(0)
            encode(file)
            length = file.tell()
            file.write(b"\0")  # Pillow overlooks a write that a full disk cut short, but this one then fails
            file.seek(0)
            return file.read(length)
        finally:
            self._idle.put(file)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
