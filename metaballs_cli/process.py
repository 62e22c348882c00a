"""What the system can do for a process that is all ours: a command, or a batch's worker."""

import ctypes
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

OBJECTS_BETWEEN_COLLECTIONS = 200_000  # start-up makes many objects and no garbage

# The numbers of glibc's settings, from malloc.h.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8
ALLOCATOR_SETTINGS = {
    M_TRIM_THRESHOLD: 256 << 20,  # bytes kept for reuse
    M_MMAP_THRESHOLD: 32 << 20,  # the largest block that is reused, which is as high as it goes
    M_ARENA_MAX: 1,  # a thread's own arena would give its memory back regardless
}
PR_SET_PDEATHSIG = 1  # from prctl.h
PIPE_BYTES = 1 << 20

_is_ours = False


def _keep_freed_memory() -> None:
    """glibc hands large blocks back, and the system clears them for each frame: a quarter of WebP's time."""
    if sys.platform != "linux":
        return
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)  # musl has none
    if mallopt:
        for setting, value in ALLOCATOR_SETTINGS.items():
            mallopt(setting, value)


@contextmanager
def tuned() -> Iterator[None]:
    """Around all that the process does, before it imports numpy. The Python API sets none of it."""
    global _is_ours
    _is_ours = True
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we need
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # and so would OpenCV's
    if hasattr(signal, "SIGCHLD"):  # if it was left ignored, we could not learn how ffmpeg or a copy had ended
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _keep_freed_memory()
    try:
        yield
    finally:
        _is_ours = False
        gc.freeze()  # spares the interpreter a search for garbage as it exits


def can_fork() -> bool:
    """Only Linux does it safely, and only while no other thread could hold a lock.

    The Python API never does, as the copies would hold its caller's own pipes open.
    """
    if not _is_ours or sys.platform != "linux":
        return False
    with suppress(OSError):
        return len(os.listdir("/proc/self/task")) == 1
    return False


def end_with(parent: int) -> None:
    """Linux is to kill this process as soon as its parent ends, however that happens."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        raise ProcessLookupError


def widen(pipe: IO[bytes]) -> None:
    """Where the system allows it. A wider pipe is only faster."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
