"""A user's picture or video, at the size and rate of a scene."""

import threading
import weakref
from collections import Counter
from collections.abc import Generator

from metaballs_cli.arrays import Bytes, Colors
from metaballs_cli.invalid import Invalid
from metaballs_cli.look.frames import OPAQUE, pack
from metaballs_cli.scene.backgrounds import Media
from metaballs_cli.scene.model import Scene

KEPT_BYTES = 32 << 20  # of recent frames, for threads that ask out of order and for short loops
FEWEST_KEPT = 3
LONGEST_SKIP_SECONDS = 2  # to a frame further ahead, it is quicker to start again there


class Reel:
    """Any thread may ask for any frame. It is quick while they come nearly in order."""

    def __init__(self, scene: Scene, media: Media, *, key: str) -> None:
        """`key` is the setting that gave `media`."""
        self._scene = scene
        self._footage = media.footage
        self._key = key
        self._count = media.footage.frame_count(scene.fps)
        self.is_video = self._count > 1
        width, height = scene.size
        self._most_kept = max(FEWEST_KEPT, KEPT_BYTES // (4 * width * height))
        self._kept: dict[int, Colors] = {}  # the oldest first
        self._awaited: Counter[int] = Counter()
        self._awaited_lock = threading.Lock()
        self._reading_lock = threading.Lock()
        self._frames: Generator[Bytes] | None = None
        self._stop: weakref.finalize[[], Reel] | None = None
        self._next = 0
        self._last_asked = threading.local()  # several stages ask for one frame, however far others have read on

    def picture(self, number: int) -> Colors:
        """Only to be read. Past its end, it begins again in a loop, and otherwise holds."""
        index = number % self._count if self._scene.loop else min(number, self._count - 1)
        if getattr(self._last_asked, "index", None) != index:
            self._last_asked.picture = self._awaiting(index)
            self._last_asked.index = index
        picture: Colors = self._last_asked.picture
        return picture

    def close(self) -> None:
        """Stops the decoder. Asking for a frame starts it again."""
        if self._stop:
            self._stop()
        self._frames = None

    def _awaiting(self, index: int) -> Colors:
        with self._awaited_lock:
            self._awaited[index] += 1
        try:
            with self._reading_lock:
                if index not in self._kept:
                    self._read_up_to(index)
                return self._kept[index]
        except Invalid as error:
            raise self._scene.error(self._key, error.problem) from None
        finally:
            with self._awaited_lock:
                self._awaited -= Counter([index])

    def _start_at(self, index: int) -> Generator[Bytes]:
        self.close()
        self._next = index
        frames = self._footage.frames(self._scene.size, self._scene.fps, first=index)
        self._stop = weakref.finalize(self, frames.close)  # for a reel that is dropped, or is left at exit
        return frames

    def _read_up_to(self, index: int) -> None:
        frames = self._frames
        if frames is None or not 0 <= index - self._next <= LONGEST_SKIP_SECONDS * self._scene.fps:
            frames = self._start_at(index)
        self._frames = None  # a decoder that fails is not asked again
        while self._next <= index:
            picture = pack(next(frames))
            self._keep(self._next, picture if self._footage.see_through else picture | OPAQUE)
            self._next += 1
        self._frames = frames
        if self._next == self._count:
            self.close()

    def _keep(self, index: int, picture: Colors) -> None:
        picture.flags.writeable = False
        self._kept[index] = picture
        with self._awaited_lock:
            while len(self._kept) > self._most_kept + len(self._awaited):
                del self._kept[next(old for old in self._kept if old not in self._awaited)]
