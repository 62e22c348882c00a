"""Safe writing. Files are made in a hidden folder beside the target, and moved into place once all are whole."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from metaballs_cli.errors import InputError, ReaderLeft, RenderError
from metaballs_cli.signals import uninterrupted

STDOUT = "-"


def is_pipe(output: str) -> bool:
    """Whether the output is a pipe or device, which is written directly and never replaced."""
    if output == STDOUT or os.path.abspath(output).startswith(("/dev/stdout", "/dev/fd/", "/proc/self/fd/")):
        return True
    return os.path.exists(output) and not (os.path.isfile(output) or os.path.isdir(output))


def refuse_inputs(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    protected = {(stat.st_dev, stat.st_ino) for stat in (os.stat(file) for file in inputs if os.path.isfile(file))}
    for target in targets if protected else ():
        if os.path.isfile(target) and ((stat := target.stat()).st_dev, stat.st_ino) in protected:
            raise InputError(f"{target} is one of the inputs, and would be replaced; choose another name")


class Outlet:
    """Where a writer puts its bytes: `write()` or `path` for the output itself, and `folder` for more files."""

    def __init__(self, output: str, scratch: Path, name: str, pipe: BinaryIO | None) -> None:
        self.output, self.scratch, self.folder = output, scratch, scratch / "ready"
        self.path = self.folder / name
        self.pipe, self.streaming = pipe, False
        self.bytes = self.files = 0
        self.stale: list[Path] = []  # removed once the new files are in place

    def write(self, pieces: Iterable[bytes | memoryview]) -> None:
        if self.pipe and self.streaming:
            self.bytes += _send(pieces, self.pipe)
        else:
            with self.path.open("wb") as file:
                file.writelines(pieces)

    def _moves(self, folder: Path) -> Iterator[tuple[Path, Path]]:
        """Each finished file and its target, one at a time, as a sequence may have millions."""
        with os.scandir(self.folder) as entries:
            yield from ((Path(entry.path), Path(os.path.realpath(folder / entry.name))) for entry in entries)

    def commit(self, folder: Path) -> None:
        for ready, target in self._moves(folder):
            self.files, self.bytes = self.files + 1, self.bytes + ready.stat().st_size
            if self.pipe:
                _copy(ready, self.pipe)
            elif target.is_dir():
                raise InputError(f"{target} is a folder, and the output needs that name")
        if self.pipe:
            return
        with uninterrupted():
            for ready, target in self._moves(folder):
                # A link among a sequence's names may lead to a device, or to another disk.
                if is_pipe(str(target)) or target.parent.stat().st_dev != ready.parent.stat().st_dev:
                    with target.open("wb") as file:
                        _copy(ready, file)
                else:
                    os.replace(ready, target)
            for leftover in self.stale:
                leftover.unlink(missing_ok=True)


def _send(pieces: Iterable[bytes | memoryview], pipe: BinaryIO) -> int:
    sent = 0
    for piece in pieces:
        rest = memoryview(piece).cast("B")
        sent += len(rest)
        while rest:
            rest = rest[os.write(pipe.fileno(), rest) :]
    return sent


def _copy(source: Path, pipe: BinaryIO) -> None:
    with source.open("rb") as file:
        _send(iter(lambda: file.read(1 << 20), b""), pipe)


@contextmanager
def _pipe_to(output: str) -> Iterator[BinaryIO]:
    """Nothing is ever buffered in it, so closing cannot block on a stalled reader or fail on a departed one."""
    with open(os.dup(1), "wb") if output == STDOUT else open(output, "ab") as pipe:
        if pipe.isatty():
            raise InputError("the output is a terminal; pipe it into a program, or redirect it to a file")
        yield pipe


def _prepare(output: str, target: Path, scratch: Path) -> None:
    try:
        if target.is_dir():
            raise InputError(f"{output} is a folder; give a file name")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{output} is read-only")
        (scratch / "ready").mkdir(parents=True)
        (scratch / "ready" / target.name).touch()  # finds a name that is too long now, not after the render
        (scratch / "ready" / target.name).unlink()
    except OSError as error:
        kind = RenderError if error.errno in (errno.ENOSPC, errno.EDQUOT) else InputError
        raise kind(f"cannot write {output}: {error.strerror}") from None


@contextmanager
def writing(output: str, inputs: Iterable[Path] = (), among_many: bool = False) -> Iterator[Outlet]:
    """An outlet whose files replace the real ones only if the block ends well.

    `among_many` says that the output is one file of several in its folder, so that a link there does not move the rest.
    """
    if not output or "\0" in output:
        raise InputError("the output needs a file name")
    piped = is_pipe(output) and not among_many
    target = Path(output).absolute() if among_many else Path(os.path.realpath(output))
    if piped:
        target = Path(tempfile.gettempdir(), "output")
    scratch = target.parent / f".metaballs-{os.urandom(6).hex()}"
    try:
        if piped:
            with _pipe_to(output) as pipe:
                _prepare(output, scratch / target.name, scratch)
                yield (outlet := Outlet(output, scratch, target.name, pipe))
                outlet.commit(target.parent)
        else:
            refuse_inputs([target], inputs)
            _prepare(output, target, scratch)
            yield (outlet := Outlet(output, scratch, target.name, None))
            outlet.commit(target.parent)
    except OSError as error:
        if piped and error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a dead pipe as EINVAL
            raise ReaderLeft(f"the reader of {output} has gone") from None
        raise RenderError(f"cannot write {output}: {error.strerror or error}") from None
    finally:
        with uninterrupted():
            shutil.rmtree(scratch, ignore_errors=True)
